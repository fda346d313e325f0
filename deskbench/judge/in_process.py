"""Judging in this process, with the same retries as a worker's."""

import asyncio
from typing import Any

from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.desk import Desk
from deskbench.judge.call import ask
from deskbench.judge.tries import Failed, Retry, RubricTry
from deskbench.verdict import Mark, Rubric, Verdict


class Judge:
    """One model at one endpoint, for use on one event loop. It remembers which request fields the endpoint refuses."""

    def __init__(self, model: str, endpoint: Endpoint, timeout: float, concurrency: int = 1) -> None:
        """`timeout` is the seconds allowed for one call."""
        self._model, self._endpoint, self._timeout = model, endpoint, timeout
        self._client = endpoint.async_client(timeout)
        self._turns = asyncio.Semaphore(concurrency)
        self._refused: frozenset[str] = frozenset()

    async def marks(self, rubric: Rubric) -> dict[str, Mark] | Failed:
        answered, tries = False, 0
        # The turn is kept between tries, so that a backlog does not press on an endpoint that is refusing.
        async with self._turns:
            while True:
                attempt = RubricTry(
                    rubric, self._model, earlier_tries=tries, after_bad_verdict=answered, refused=self._refused
                )
                reply = await ask(self._endpoint, self._client, attempt.request(), self._timeout)
                while isinstance(reply, Failure) and attempt.fall_back(reply):
                    reply = await ask(self._endpoint, self._client, attempt.request(), self._timeout)
                if not isinstance(reply, Failure):
                    self._refused, answered = attempt.refused, True
                result = attempt.marks(reply)
                if not isinstance(result, Retry):
                    return result
                tries += 1
                await asyncio.sleep(result.seconds)

    async def grade(self, desk: Desk[Any], state: Any) -> Verdict | Failed:
        marks = await self.marks(desk.rubric(state))
        return marks if isinstance(marks, Failed) else desk.grade(state, marks)

    async def close(self) -> None:
        await self._client.close()


async def judge_episode(
    desk: Desk[Any], state: Any, model: str, endpoint: Endpoint, timeout: float
) -> Verdict | Failed:
    """`timeout` is the seconds allowed for one call."""
    judge = Judge(model, endpoint, timeout)
    try:
        return await judge.grade(desk, state)
    finally:
        await judge.close()
