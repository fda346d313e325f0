"""Waking a worker. A lost message costs only a short delay, because the sweeper sends it again."""

import atexit
import logging
import threading
import time
from collections import defaultdict
from functools import partial

from django.db import transaction

from workers.app import app
from workers.outages import Outage
from workers.queues import queue_for

MAX_WAITING = 1000
MAX_BACKLOG = 100
"""A queue with this many unread messages has no worker, and gets no more."""
_PAUSE_SECONDS = 0.02
_FLUSH_SECONDS = 2.0

Argument = str | int | None
_Message = tuple[str, tuple[Argument, ...], str]


class _Sender:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: dict[_Message, None] = {}
        self._sending = False
        self._thread: threading.Thread | None = None
        self._outage = Outage(logging.getLogger(__name__), "Sending to the broker")

    def add(self, message: _Message) -> None:
        with self._changed:
            if len(self._waiting) < MAX_WAITING:
                self._waiting[message] = None
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="wake", daemon=True)
                self._thread.start()
            self._changed.notify_all()

    def flush(self, timeout: float = _FLUSH_SECONDS) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting and not self._sending, timeout)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                messages, self._waiting, self._sending = list(self._waiting), {}, True
            with self._outage.watching():
                _send(messages)
            with self._changed:
                self._sending = False
                self._changed.notify_all()
            # Equal messages that arrive meanwhile become one.
            time.sleep(_PAUSE_SECONDS)


def _send(messages: list[_Message]) -> None:
    by_queue = defaultdict(list)
    for task_name, args, queue in messages:
        by_queue[queue].append((task_name, args))
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        for queue, calls in by_queue.items():
            backlog = connection.default_channel.queue_declare(queue, durable=True, auto_delete=False).message_count
            if backlog < MAX_BACKLOG:
                for task_name, args in calls:
                    app.send_task(task_name, args, queue=queue, connection=connection, retry=False, ignore_result=True)


_sender = _Sender()
flush = _sender.flush
atexit.register(flush)


def wake(task_name: str, *args: Argument, queue: str | None = None) -> None:
    """Returns at once, whatever the broker's state. Without `queue`, the task's name picks a shared one."""
    try:
        _sender.add((task_name, args, queue or queue_for(task_name)))
    except Exception:
        logging.getLogger(__name__).exception("Could not wake %s", task_name)


def wake_on_commit(task_name: str, *args: Argument, queue: str | None = None) -> None:
    transaction.on_commit(partial(wake, task_name, *args, queue=queue))
