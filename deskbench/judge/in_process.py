"""Judging a finished episode in this process, with the same retries as a worker's."""

import asyncio
from typing import Any

from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.desk import Desk
from deskbench.judge.call import ask
from deskbench.judge.tries import Failed, JudgeTry, Retry
from deskbench.verdict import Verdict


async def judge_episode(
    desk: Desk[Any], state: Any, model: str, endpoint: Endpoint, timeout: float
) -> Verdict | Failed:
    """`timeout` is the seconds allowed for one call."""
    refused: frozenset[str] = frozenset()
    answered, tries = False, 0
    async with endpoint.async_client(timeout) as client:
        while True:
            attempt = JudgeTry(desk, state, model, earlier_tries=tries, after_bad_verdict=answered, refused=refused)
            reply = await ask(endpoint, client, attempt.request(), timeout)
            while isinstance(reply, Failure) and attempt.fall_back(reply):
                reply = await ask(endpoint, client, attempt.request(), timeout)
            result = attempt.result(reply)
            if not isinstance(result, Retry):
                return result
            if not isinstance(reply, Failure):
                refused, answered = attempt.refused, True
            tries += 1
            await asyncio.sleep(result.seconds)
