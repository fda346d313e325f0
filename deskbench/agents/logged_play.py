"""One episode, logged as `[START]`, `[STEP]` and `[END]` lines."""

from typing import Any, TextIO

from deskbench.agents.base import Player
from deskbench.client import AsyncEnv
from deskbench.desk import Desk
from deskbench.errors import DeskbenchError
from deskbench.text import one_line


async def play_logged(
    env: AsyncEnv, desk: Desk[Any], task_id: str, seed: int | None, player: Player, name: str, log: TextIO
) -> float:
    """Returns the score. An episode that breaks off has no score, and so no `[END]` line."""

    def write(line: str) -> None:
        print(one_line(line), file=log, flush=True)

    observation = await env.reset(task_id, seed=seed, version=desk.tasks[task_id].version)
    write(f"[START] task={task_id} env={desk.name} model={name}")
    rewards: list[str] = []
    while not env.done:
        action = (await player.act(observation)).action
        step = f"[STEP] step={len(rewards) + 1} action={desk.describe_action(action).strip() or repr('')}"
        try:
            result = await env.step(action)
        except DeskbenchError as error:
            write(f"{step} reward=0.00 done=false error={error}")
            raise
        observation = result.observation
        rewards.append(f"{round(result.reward, 2) + 0.0:.2f}")  # Adding 0.0 turns -0.0 into 0.0.
        write(f"{step} reward={rewards[-1]} done={_flag(result.done)} error=null")
    score = observation.get("grader_score", observation["metadata"].get("score"))
    if score is None:
        score = (await env.get_state())["score"]
    write(f"[END] success={_flag(score >= 1)} steps={len(rewards)} score={score:.3f} rewards={','.join(rewards)}")
    return score


def _flag(value: bool) -> str:
    return "true" if value else "false"
