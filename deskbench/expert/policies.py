"""What the expert tasks' baselines are made of."""

import re
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any

from deskbench.desk import Baseline, Json, Policy, PrivilegedPolicy, ToolSpec
from deskbench.dice import Dice
from deskbench.expert.desk import Told

Script = Generator[Json, Any, None]
"""Yields calls, and is sent the meaning of each one's reply."""

_ID = re.compile(r"^[\w-]+(?=:| \|)", re.MULTILINE)
_NUMBER = re.compile(r"(?<=₹)[0-9,]*[0-9]")


def call(tool: str, /, **arguments: Any) -> Json:
    return {"tool": tool, "arguments": arguments}


class ScriptedPolicy(PrivilegedPolicy):
    """Plays a script and then `finish`. The script is given the opening's meaning, and each page's title by id.

    If another action was played in place of its own, it makes the same call again.
    """

    def __init__(self, script: Callable[[Any, dict[str, str]], Script]) -> None:
        self._begin = script
        self._script: Script | None = None
        self._next: Json | None = None

    def read(self, meaning: Told) -> None:
        try:
            if self._script is None:
                self._script = self._begin(*meaning.meaning)
                self._next = next(self._script)
            elif meaning.call == self._next:
                self._next = self._script.send(meaning.meaning)
        except StopIteration:
            self._next = call("finish")

    def __call__(self, observation: Json) -> Json:
        if self._next is None:
            raise TypeError("This policy is privileged: play it with `deskbench.rollout.play` or `following`.")
        return self._next


def do_nothing(seed: int) -> Policy:
    return lambda observation: call("finish")


def random_calls(tools: Sequence[ToolSpec], seed: int) -> Policy:
    """Any tool, with arguments of the right types: the ids that begin lines it has seen, and rupee amounts."""
    dice = Dice("random calls", seed)
    ids: list[str] = []
    amounts = [0]

    def value(schema: Json) -> Any:
        return dice.pick(schema.get("enum") or (amounts if schema["type"] == "integer" else ids))

    def act(observation: Json) -> Json:
        if not observation["error"]:
            ids.extend(_ID.findall(observation["result"]))
            amounts.extend(int(number.replace(",", "")) for number in _NUMBER.findall(observation["result"]))
        chosen = dice.pick(tools)
        return call(chosen.name, **{name: value(schema) for name, schema in chosen.parameters["properties"].items()})

    return act


def privileged_baseline(task_id: str, summary: str, make: Callable[[], ScriptedPolicy], ceiling: float) -> Baseline:
    return Baseline(summary, lambda seed: make(), {task_id: ceiling}, privileged=True)


def common_baselines(
    task_id: str,
    tools: Sequence[ToolSpec],
    oracle: Callable[[], ScriptedPolicy],
    fixed_handbook: Callable[[], ScriptedPolicy],
) -> dict[str, Baseline]:
    return {
        "oracle": Baseline(
            "Follows the handbook, and is told the meaning of each text that it is shown.",
            lambda seed: oracle(),
            floor=1.0,
            privileged=True,
        ),
        "random": Baseline(
            "Calls any tool, with ids and amounts it has seen.", partial(random_calls, tools), {task_id: 0.05}
        ),
        "do_nothing": Baseline("Finishes at once.", do_nothing, {task_id: 0.0}),
        "fixed_handbook": privileged_baseline(
            task_id, "The oracle, but going by one memorised handbook in every case.", fixed_handbook, 0.3
        ),
    }


class PartlyRandom(PrivilegedPolicy):
    """A privileged policy with a share of its moves played at random: a stand-in for a model that is learning."""

    def __init__(self, policy: PrivilegedPolicy, tools: Sequence[ToolSpec], seed: int, share: float = 0.5) -> None:
        self._policy, self._random, self._share = policy, random_calls(tools, seed), share
        self._dice = Dice("partly random", seed)

    def read(self, meaning: Told) -> None:
        self._policy.read(meaning)

    def __call__(self, observation: Json) -> Json:
        random_move = self._random(observation)
        return random_move if self._dice.chance(self._share) else self._policy(observation)
