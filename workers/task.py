"""The base of every task: one that drains rows of work, so that running it twice at once would add nothing."""

import threading
from collections import Counter
from typing import Any

from celery import Task

stopping = threading.Event()
"""Set when the worker is asked to stop. A draining task then releases its leases and returns."""

DEFAULT_CONCURRENCY = 8


class Slots:
    """What this process is running. Each queue has its own slots, so none can starve another."""

    def __init__(self, per_queue: int) -> None:
        self.per_queue = per_queue
        self._lock = threading.Lock()
        self._used: Counter[str] = Counter()
        self._woken_again: dict[str, bool] = {}

    def enter(self, queue: str, call: str) -> bool:
        with self._lock:
            if call in self._woken_again:
                self._woken_again[call] = True
                return False
            if self._used[queue] >= self.per_queue:
                return False
            self._used[queue] += 1
            self._woken_again[call] = False
            return True

    def leave(self, queue: str, call: str, *, force: bool) -> bool:
        """False if the call was woken while it ran: it keeps its slot, and must look for work once more."""
        with self._lock:
            if self._woken_again[call] and not force:
                self._woken_again[call] = False
                return False
            del self._woken_again[call]
            self._used[queue] -= 1
            return True


slots = Slots(DEFAULT_CONCURRENCY)


class DrainingTask(Task):
    """A message for a call that is running, or for a full queue, returns at once. The sweeper repeats the latter."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.request.called_directly:
            return super().__call__(*args, **kwargs)
        queue = (self.request.delivery_info or {}).get("routing_key") or ""
        call = repr((self.name, args, kwargs))
        if stopping.is_set() or not slots.enter(queue, call):
            return None
        while True:
            try:
                self.run(*args, **kwargs)
            except BaseException:
                slots.leave(queue, call, force=True)
                raise
            if slots.leave(queue, call, force=stopping.is_set()):
                return None
