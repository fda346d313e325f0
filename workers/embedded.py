"""The embedded broker: a folder per queue under DESKBENCH_HOME, and a file per message.

Kombu's own filesystem transport lets a reader take a file that is still being written, which ends the worker.
Here a message appears by rename, and belongs to the reader whose unlink succeeds.
"""

import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual
from kombu.utils.json import dumps, loads


def _folder(queue: str) -> Path:
    return Path(settings.DESKBENCH_HOME) / "broker" / queue


def _messages(queue: str) -> list[Path]:
    try:
        return sorted(path for path in _folder(queue).iterdir() if path.suffix == ".json")
    except FileNotFoundError:
        return []


def discard(queue: str) -> None:
    shutil.rmtree(_folder(queue), ignore_errors=True)


class Channel(virtual.Channel):
    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:
        folder = _folder(queue)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = folder / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        draft.write_text(dumps(message), encoding="utf-8")
        draft.replace(draft.with_suffix(".json"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in _messages(queue):
            # Another worker took it, or a power cut left it empty. The sweeper sends again what matters.
            with suppress(FileNotFoundError, ValueError):
                content = path.read_bytes()
                path.unlink()
                return loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(_messages(queue))

    def _purge(self, queue: str) -> int:
        messages = _messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "embedded"
    polling_interval = 0.05
    connection_errors = (OSError,)
