"""The flags that set up a model, which `eval`, `submit` and `inference.py` share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from deskbench.agents.base import Agent
from deskbench.agents.endpoint import Endpoint
from deskbench.agents.headers import read_headers
from deskbench.agents.loading import is_url, load_agent
from deskbench.agents.model import DEFAULT_TIMEOUT, ModelAgent, Sampling
from deskbench.agents.setup import MAX_PROMPT_CHARS, TOOL_MODES, Setup
from deskbench.agents.toolbox import tool_mode
from deskbench.client.urls import public_url
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest
from deskbench.text import decode_text
from deskbench.wire import loads

SAMPLING = ("temperature", "top_p", "max_tokens", "reasoning_effort")
FOR_MODELS = (*SAMPLING, "system_prompt", "extra_body", "tools")


def add_model_flags(add: Callable[..., Any]) -> None:
    """`add` is a parser's `add_argument`. A flag that is not given is None."""
    add("--temperature", type=float, help="Default: the provider's.")
    add("--top-p", type=float, help="Default: the provider's.")
    add(
        "--max-tokens", type=int, metavar="N", help=f"For one reply, thoughts included. Default: {Sampling.max_tokens}."
    )
    add("--reasoning-effort", metavar="LEVEL", help="Such as low or high. Default: the provider's.")
    add("--system-prompt", type=Path, metavar="FILE", help="Text to add to the desk's instructions.")
    add("--extra-body", metavar="JSON", help="More fields for every request to the model.")
    add("--header", action="append", metavar="'NAME: VALUE'", help="For a model or an HTTP agent; repeatable.")
    add("--tools", choices=TOOL_MODES, help="How actions are offered. Default: native if the task declares tools.")


def read_setup(options: Mapping[str, Any]) -> Setup:
    path, body = options["system_prompt"], options["extra_body"]
    try:
        extra_body = {} if body is None else loads(body)
    except InvalidRequest as error:
        raise InvalidRequest(f"""--extra-body takes JSON, such as '{{"top_k": 20}}'. {error}""") from None
    return Setup(read_prompt(Path(path)) if path else "", extra_body, options["tools"] or "")


def read_prompt(path: Path) -> str:
    text = read_text_file(path, 4 * MAX_PROMPT_CHARS, "system_prompt").replace("\r\n", "\n").strip()
    if not text:
        raise InvalidRequest(f"The system prompt {path} is empty.", "system_prompt")
    return text


def read_text_file(path: Path, most_bytes: int, setting: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise InvalidRequest(f"Cannot read {path}: {getattr(error, 'strerror', error)}.", setting) from None
    if len(data) > most_bytes:
        raise InvalidRequest(f"{path} is larger than {most_bytes:,} bytes.", setting)
    if (text := decode_text(data)) is None or "\x00" in text:
        raise InvalidRequest(f"{path} is not a text file. Save it as UTF-8.", setting)
    return text


def agent_from_flags(options: Mapping[str, Any], model: Callable[[Endpoint], str]) -> Agent:
    """The agent that `--agent` names, or else the model that `model` chooses for the environment's endpoint."""
    headers = read_headers(options["header"] or [])
    timeout = DEFAULT_TIMEOUT if options["timeout"] is None else options["timeout"]
    if options["agent"] is not None:
        return load_agent(options["agent"], headers, timeout)
    sampling = Sampling(**{name: options[name] for name in SAMPLING if options[name] is not None})
    endpoint = replace(Endpoint.from_environment(), headers=headers)
    return ModelAgent(model(endpoint), endpoint, sampling, timeout=timeout, setup=read_setup(options))


def ignored_settings(agent: str, given: Sequence[str]) -> Iterator[str]:
    """A warning, if this agent, which is no model, has no use for some of the settings that were `given`."""
    used = ("header", "headers", "timeout", "price") if is_url(agent) else ("timeout", "price") if ":" in agent else ()
    if ignored := [name for name in given if name not in used]:
        shown = public_url(agent) if is_url(agent) else agent
        yield f"Warning: {shown} is not a model, so it ignores {', '.join(ignored)}."


def flag_warnings(options: Mapping[str, Any], tasks: Sequence[tuple[Desk[Any], str]]) -> Iterator[str]:
    """For a command that plays one agent, and sets no time limit on Python code."""
    if (agent := options["agent"]) is None:
        yield from without_tools(options["tools"] or "", tasks)
        return
    given = [name for name in (*FOR_MODELS, "header") if options[name] is not None]
    yield from ignored_settings(agent, given)
    if options["timeout"] is not None and not is_url(agent):
        yield f"Warning: timeout limits a call over HTTP, so {agent} ignores it."


def without_tools(asked: str, tasks: Sequence[tuple[Desk[Any], str]]) -> Iterator[str]:
    if asked == "native" and (spoken := [id for desk, id in tasks if tool_mode(desk, id, asked) != asked]):
        yield f"Warning: there are no tools in {', '.join(spoken)}, so the model answers there in text."


def describe_agent(agent: Agent, tasks: Sequence[tuple[Desk[Any], str]]) -> Json:
    """A model's settings without their secrets; nothing for another agent."""
    if not isinstance(agent, ModelAgent):
        return {}
    used = {id: tool_mode(desk, id, agent.setup.tools) for desk, id in tasks}
    headers = {"headers": sorted(agent.endpoint.headers)} if agent.endpoint.headers else {}
    return agent.sampling.as_json() | agent.setup.as_json() | headers | {"tools_used": used}
