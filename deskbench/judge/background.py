"""`judge="wait"` with no server. One thread makes all of a process's calls, so sync and async code can both wait."""

import asyncio
import logging
import os
import threading
from concurrent.futures import Future
from functools import cache
from typing import Any

from deskbench.desk import Desk
from deskbench.judge.in_process import Judge
from deskbench.judge.settings import JudgeSettings
from deskbench.judge.tries import Failed
from deskbench.verdict import Verdict

logger = logging.getLogger(__name__)


class _JudgeThread:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._judges: dict[JudgeSettings, Judge] = {}
        threading.Thread(target=self.loop.run_forever, name="judge-calls", daemon=True).start()

    async def grade(self, settings: JudgeSettings, desk: Desk[Any], state: Any) -> Verdict | None:
        if settings not in self._judges:
            model, endpoint, concurrency, timeout, _ = settings
            self._judges[settings] = Judge(model, endpoint, timeout, concurrency)
        try:
            result = await asyncio.wait_for(self._judges[settings].grade(desk, state), settings.wait_seconds)
        except asyncio.TimeoutError:
            result = Failed(f"No verdict came in {settings.wait_seconds} s (JUDGE_WAIT_SECONDS).")
        if isinstance(result, Failed):
            logger.warning("The judge failed, so the rules' grade stands: %s", result.error)
            return None
        return result


@cache
def _thread_of(process_id: int) -> _JudgeThread:
    """A forked child has none of its parent's threads."""
    return _JudgeThread()


def start_judging(settings: JudgeSettings, desk: Desk[Any], state: Any) -> "Future[Verdict | None]":
    """The future gives None if the judge fails or is late."""
    thread = _thread_of(os.getpid())
    return asyncio.run_coroutine_threadsafe(thread.grade(settings, desk, state), thread.loop)
