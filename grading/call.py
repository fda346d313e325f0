"""One call to the judge's endpoint."""

import asyncio
import json
import os
from typing import TYPE_CHECKING, Any, NamedTuple

from deskbench.agents import FatalAgentError
from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.desk import Json
from deskbench.errors import InvalidRequest

if TYPE_CHECKING:
    from openai import AsyncOpenAI

MAX_RESPONSE_BYTES = 1024 * 1024
_MAX_TOKENS = 10**8


class Answer(NamedTuple):
    text: str
    problem: str = ""
    """Why `text` cannot be a verdict, whatever it says."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


def judge_endpoint() -> Endpoint:
    base_url, api_key = os.environ.get("JUDGE_BASE_URL"), os.environ.get("JUDGE_API_KEY")
    try:
        return Endpoint.from_environment(base_url=base_url, api_key=api_key)
    except FatalAgentError as error:
        raise InvalidRequest(f"{error} The judge's own settings are JUDGE_BASE_URL and JUDGE_API_KEY.") from None


async def ask(endpoint: Endpoint, client: "AsyncOpenAI", request: Json, timeout: float) -> Answer | Failure:
    try:
        # The client's own timeout is for each read, which an endpoint that trickles never reaches.
        body = await asyncio.wait_for(_post(client, request), timeout)
    except Exception as error:
        return endpoint.classify(error)
    answer = read_completion(body)
    return answer._replace(text=endpoint.redact(answer.text))


async def _post(client: "AsyncOpenAI", request: Json) -> bytes:
    body = bytearray()
    async with client.chat.completions.with_streaming_response.create(**request) as response:
        async for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_RESPONSE_BYTES:
                break
    return bytes(body)


def read_completion(body: bytes) -> Answer:
    """Compatible endpoints leave out or mistype any field, so none is trusted."""
    whole = body.decode(errors="replace")
    if len(body) > MAX_RESPONSE_BYTES:
        return Answer(whole, "the response is larger than 1 MB")
    try:
        completion = json.loads(whole)
    except (ValueError, RecursionError):
        return Answer(whole, "the response is not JSON")
    tokens = _count(completion, "prompt_tokens"), _count(completion, "completion_tokens")
    choices = _field(completion, "choices")
    if not isinstance(choices, list) or not choices:
        return Answer(whole, "the response has no choices", *tokens)
    content = _field(choices[0], "message", "content")
    if isinstance(content, list):
        content = "".join(str(_field(part, "text")) for part in content if _field(part, "type") == "text")
    if _field(choices[0], "finish_reason") in ("length", "content_filter"):
        problem = f"the answer is cut off (finish_reason: {choices[0]['finish_reason']})"
        return Answer(content if isinstance(content, str) else whole, problem, *tokens)
    if not isinstance(content, str):
        return Answer(whole, "the answer's content is null or missing", *tokens)
    return Answer(content, "", *tokens)


def _field(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _count(completion: Any, name: str) -> int | None:
    count = _field(completion, "usage", name)
    return count if type(count) is int and 0 <= count <= _MAX_TOKENS else None
