"""Playing a case straight on its desk: with a policy, or again from stored actions."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from deskbench.desk import Case, Desk, Json, Policy, PrivilegedPolicy


class Rollout(NamedTuple):
    state: Any
    observations: list[Json]
    """The opening, then one for each action."""
    actions: list[Json]
    rewards: list[float]
    done: bool


def play(desk: Desk[Any], case: Case, policy: Policy, most_steps: int | None = None) -> Rollout:
    """Plays to the episode's end, or until `most_steps` have been played."""
    state, observation = desk.start(case)
    actions: list[Json] = []
    observations, rewards, done = [observation], [], False
    read = policy.read if isinstance(policy, PrivilegedPolicy) else None
    while not done and len(actions) != most_steps:
        if read:
            read(desk.meaning(state))
        action = desk.read_action(policy(observation))
        state, observation, reward, done = desk.step(state, action)
        observations.append(observation)
        actions.append(action)
        rewards.append(reward)
    return Rollout(state, observations, actions, rewards, done)


def following(desk: Desk[Any], case: Case, policy: Policy) -> Policy:
    """Any policy as a plain one, for an episode of `case` that is played elsewhere, such as on a server.

    A privileged policy is told meanings from a copy of the episode, so its actions must be played as it gives them.
    """
    if not isinstance(policy, PrivilegedPolicy):
        return policy
    state = desk.start(case)[0]

    def act(observation: Json) -> Json:
        nonlocal state
        policy.read(desk.meaning(state))
        action = policy(observation)
        state = desk.step(state, desk.read_action(action))[0]
        return action

    return act


def replay(desk: Desk[Any], case: Case, actions: Iterable[Json]) -> Rollout:
    """Stops at the episode's end, so a result with fewer actions than were given shows that some came too late."""
    state, observation = desk.start(case)
    observations, played, rewards, done = [observation], [], [], False
    for raw in actions:
        if done:
            break
        action = desk.read_action(raw)
        state, observation, reward, done = desk.step(state, action)
        observations.append(observation)
        played.append(action)
        rewards.append(reward)
    return Rollout(state, observations, played, rewards, done)
