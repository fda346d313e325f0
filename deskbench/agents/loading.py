"""Finding an agent by the name that `--agent` takes."""

from deskbench.agents.base import Agent
from deskbench.agents.builtin import BuiltinAgent
from deskbench.agents.custom import CustomAgent, describe_exception
from deskbench.agents.user_modules import import_users_module
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import baseline_names


def load_agent(name: str) -> Agent:
    """A built-in, or `package.module:callable`. The second runs code, so never pass a name that came over a network."""
    if ":" in name:
        return _import_agent(name)
    valid = baseline_names()
    for baseline in valid:
        if baseline.replace("-", "_") == name.replace("-", "_").lower():
            return BuiltinAgent(baseline)
    message = f"Unknown agent {quoted(name)}. Valid: {', '.join(valid)}, or package.module:callable."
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
