"""A model's side of an episode: how it is offered the tools, and how a reply, with all its calls, is played."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from deskbench.adapters._graded_env import GradedEnv
from deskbench.agents import extract_action
from deskbench.agents.answer import tagged_calls
from deskbench.agents.extraction import MAX_SEARCHED_CHARACTERS, read_arguments
from deskbench.agents.thoughts import without_thoughts
from deskbench.agents.toolbox import Toolbox, tool_mode
from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.tool_calls import CASE_OVER, NATIVE_NOTE, describe_tools


class Played(NamedTuple):
    action: Json | None
    """None for a call that came after the episode's end."""
    reward: float
    message: str


class Replies:
    """`tools` is `native` or `text`. By default only a task's declared tools are native."""

    def __init__(self, env: GradedEnv, tools: str | None = None) -> None:
        if tools not in (None, "native", "text"):
            raise InvalidRequest(f"`tools` is native or text, not {quoted(tools)}.", "tools")
        is_native = tool_mode(env.desk, env.task.id, tools or "") == "native"
        if tools == "native" and not is_native:
            raise InvalidRequest(f"{env.task.id} has no tools to offer natively.", "tools")
        self._env = env
        self._toolbox = Toolbox(env.desk, env.task.id) if is_native else None

    @property
    def native_tools(self) -> list[Json]:
        """Each with `name`, `description` and `parameters`."""
        return [each["function"] for each in self._toolbox.definitions] if self._toolbox else []

    @property
    def instructions(self) -> str:
        instructions: str = self._env.observation["instructions"]
        declared = self._env.task.tools
        note = NATIVE_NOTE if self._toolbox else describe_tools(declared) if declared else ""
        return instructions if note in instructions else f"{instructions}\n\n{note}"

    def system_message(self, system_prompt: str | None) -> str:
        """The user's prompt follows the desk's instructions, as in `deskbench eval`."""
        return f"{self.instructions}\n\n{system_prompt}" if system_prompt else self.instructions

    def play(self, text: str, calls: Sequence[Json] = ()) -> list[Played]:
        """Plays in order. With `calls`, each with `name` and `arguments`, there is one result for each."""
        env, played = self._env, []
        for place, action in enumerate(self._actions(text, calls)):
            if place and env.verdict:
                played.append(Played(None, 0.0, CASE_OVER))
            else:
                played.append(Played(action, env.step(action), env.message))
        return played

    def _actions(self, text: str, calls: Sequence[Json]) -> list[Json]:
        desk = self._env.desk
        if not calls and (self._toolbox or self._env.task.tools):
            calls = tagged_calls(without_thoughts(text)[:MAX_SEARCHED_CHARACTERS])
        if not calls:
            return [extract_action(desk, text)]
        if self._toolbox:
            return [self._toolbox.action(call) for call in calls]
        # The text stands in for a call that is no action, but is not said twice.
        return [extract_action(desk, "" if place else text, [call]) for place, call in enumerate(calls)]


def well_formed(arguments: str) -> str:
    """A call's arguments for the history: strict providers refuse any that are no JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(arguments), dict):
            return arguments
    read = read_arguments(arguments)
    return json.dumps(read if isinstance(read, dict) else {"unreadable": arguments}, default=str, skipkeys=True)


def one_message(played: Sequence[Played]) -> str:
    """The answer to a reply that was all text."""
    return "\n\n".join(each.message for each in played)
