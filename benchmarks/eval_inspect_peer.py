"""The peer of `eval_rate`: Inspect playing the same cases, with the desk in its own process and its usual log."""

import argparse
import json
import os

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from deskbench.agents import extract_action
from deskbench.cases import draw_cases
from schemeenv.env import make_desk

desk = make_desk()


@solver
def interview(task_id: str) -> Solver:
    async def solve(chat: TaskState, generate: Generate) -> TaskState:
        state, observation = desk.start(desk.new_case(task_id, int(chat.sample_id)))
        chat.messages, done = [ChatMessageSystem(content=observation["instructions"])], False
        while not done:
            chat.messages.append(ChatMessageUser(content=desk.describe_observation(observation)))
            chat = await generate(chat)
            state, observation, _, done = desk.step(state, extract_action(desk, chat.output.completion))
        chat.metadata["score"] = desk.grade(state).score
        return chat

    return solve


@scorer(metrics=[mean()])
def rules() -> Scorer:
    async def score(chat: TaskState, target: Target) -> Score:
        return Score(value=chat.metadata["score"])

    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", required=True)
    parser.add_argument("--cases", type=int, required=True)
    parser.add_argument("--concurrency", type=int, required=True)
    options = parser.parse_args()

    samples = [Sample(id=str(seed), input="-") for seed, _ in draw_cases(desk, options.task, options.cases, "0")]
    (log,) = inspect_ai.eval(
        inspect_ai.Task(samples, solver=interview(options.task), scorer=rules()),
        model=get_model("openai-api/local/m", base_url=os.environ["API_BASE_URL"], api_key="none"),
        max_connections=options.concurrency,
        display="none",
    )
    if log.status != "success":
        raise SystemExit(str(log.error))
    print(json.dumps({"runs": [{"mean": log.results.scores[0].metrics["mean"].value}]}))


if __name__ == "__main__":
    main()
