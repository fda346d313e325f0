"""One call to the judge's endpoint."""

import asyncio
import os
from typing import TYPE_CHECKING, NamedTuple

from deskbench.agents import FatalAgentError
from deskbench.agents.completion import NotACompletion, parse_completion
from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.desk import Json
from deskbench.errors import InvalidRequest

if TYPE_CHECKING:
    from openai import AsyncOpenAI

MAX_RESPONSE_BYTES = 1024 * 1024


class JudgeAnswer(NamedTuple):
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


async def ask(endpoint: Endpoint, client: "AsyncOpenAI", request: Json, timeout: float) -> JudgeAnswer | Failure:
    try:
        # The client's own timeout is for each read, which an endpoint that trickles never reaches.
        body = await asyncio.wait_for(_post(client, request), timeout)
    except Exception as error:
        return endpoint.classify(error)
    answer = read_answer(body)
    return answer._replace(text=endpoint.redact(answer.text))


async def _post(client: "AsyncOpenAI", request: Json) -> bytes:
    body = bytearray()
    async with client.chat.completions.with_streaming_response.create(**request) as response:
        async for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_RESPONSE_BYTES:
                break
    return bytes(body)


def read_answer(body: bytes) -> JudgeAnswer:
    """A response with no usable text is kept whole, so that an operator can see what came."""
    whole = body.decode(errors="replace")
    if len(body) > MAX_RESPONSE_BYTES:
        return JudgeAnswer(whole, "the response is larger than 1 MB")
    try:
        completion = parse_completion(body)
    except NotACompletion as cause:
        return JudgeAnswer(whole, str(cause))
    text = completion.text or completion.misfiled_json
    problem = "" if text else "the answer's content is null or empty"
    if completion.is_cut_off or completion.is_filtered:
        problem = f"the answer is cut off (finish_reason: {completion.finish_reason})"
    tokens = completion.prompt_tokens or None, completion.completion_tokens or None
    return JudgeAnswer(text or whole, problem, *tokens)
