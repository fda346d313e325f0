"""Child processes that do not outlive the process that started them."""

import os
import signal
import threading
import time

_GRACE_SECONDS = 10


def exit_with_parent(parent_id: int | None = None) -> None:
    """Stop as on SIGTERM once the parent is gone. Pass its id, or a parent that died during start-up is missed."""
    expected = os.getppid() if parent_id is None else parent_id

    def watch() -> None:
        while os.getppid() == expected:
            time.sleep(0.1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_GRACE_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()
