"""Finding an agent by the name that `--agent` takes."""

from collections.abc import Mapping

from deskbench.agents.base import Agent
from deskbench.agents.builtin import BuiltinAgent
from deskbench.agents.custom import CustomAgent, describe_exception
from deskbench.agents.http_agent import HttpAgent
from deskbench.agents.model import DEFAULT_TIMEOUT
from deskbench.agents.user_modules import import_users_module
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import baseline_names


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def load_agent(name: str, headers: Mapping[str, str] | None = None, timeout: float = DEFAULT_TIMEOUT) -> Agent:
    """A built-in, `package.module:callable`, or a URL, for which `headers` and `timeout` are.

    The second runs code and the third calls any host, so never pass a name that came over a network.
    """
    if is_url(name):
        return HttpAgent(name, headers, timeout)
    if ":" in name:
        return _import_agent(name)
    valid = baseline_names()
    for baseline in valid:
        if baseline.replace("-", "_") == name.replace("-", "_").lower():
            return BuiltinAgent(baseline)
    message = f"Unknown agent {quoted(name)}. Valid: {', '.join(valid)}, package.module:callable, or a URL."
    raise InvalidRequest(message, "agent")


def _import_agent(name: str) -> Agent:
    module_name, _, path = name.partition(":")
    try:
        target: object = import_users_module(module_name)
    except (Exception, SystemExit) as error:
        message = f"Cannot import {quoted(module_name)} for package.module:callable. {describe_exception(error)}"
        raise InvalidRequest(message, "agent") from error
    for attribute in path.split("."):
        target = getattr(target, attribute, None)
    if isinstance(target, Agent):
        return target
    if not callable(target):
        raise InvalidRequest(f"The module {quoted(module_name)} has no callable {quoted(path)}.", "agent")
    return CustomAgent(name, target)
