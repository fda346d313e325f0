"""The desks' baselines as agents."""

from typing import Any

from deskbench.agents.base import Agent, FatalAgentError, Move, Player
from deskbench.desk import Case, Desk, Json, Policy, PrivilegedPolicy
from deskbench.rollout import following


class BuiltinAgent(Agent):
    def __init__(self, name: str) -> None:
        self.name = name

    def plays(self, desk: Desk[Any]) -> bool:
        return self.name in desk.baselines

    def is_privileged(self, desk: Desk[Any]) -> bool:
        return self.plays(desk) and desk.baselines[self.name].privileged

    def begin(self, desk: Desk[Any], seed: int = 0) -> Player:
        if not self.plays(desk):
            raise FatalAgentError(f"{desk.name} has no agent {self.name!r}. Valid: {', '.join(desk.baselines)}.")
        return _BuiltinPlayer(desk, desk.baselines[self.name].make(seed))


class _BuiltinPlayer(Player):
    def __init__(self, desk: Desk[Any], policy: Policy) -> None:
        self._desk = desk
        self._policy = policy

    def follow(self, case: Case) -> None:
        self._policy = following(self._desk, case, self._policy)

    async def act(self, observation: Json) -> Move:
        if isinstance(self._policy, PrivilegedPolicy):
            raise FatalAgentError("This baseline is privileged: call `follow` with the episode's case first.")
        return Move(self._desk.read_action(self._policy(observation)))

    def recall(self, observation: Json, action: Json, usage: Json | None = None) -> None:
        self._policy(observation)  # It is seeded, so it comes to the same action and the same memory.
