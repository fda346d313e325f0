"""What a process counts about its own play, for `/metrics`."""

import logging
import os
import threading
from functools import cache
from pathlib import Path

logger = logging.getLogger(__name__)
_making = threading.Lock()
# The files that prometheus_client maps for the meters below, and more room than they use.
_MAPPED_FILES, _MAPPED_BYTES = ("counter", "histogram", "gauge_livesum"), 16 * 1024


def _reserve_files(folder: str) -> bool:
    """The library would map sparse files. On a full disk, the first count then kills the process with SIGBUS."""
    paths = [Path(folder, f"{kind}_{os.getpid()}.db") for kind in _MAPPED_FILES]
    new = [path for path in paths if not path.exists()]
    try:
        for path in new:
            path.write_bytes(bytes(_MAPPED_BYTES))
    except OSError as error:
        logger.warning(
            "This process keeps its metrics to itself, since %s cannot hold them: %s", folder, error.strerror
        )
        for path in new:
            path.unlink(missing_ok=True)
        return False
    return True


class Meters:
    def __init__(self) -> None:
        # Imported late: the library chooses at import whether processes share their counts, and `serve` tells it to.
        from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, values

        folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
        self.shared = folder is not None and _reserve_files(folder)
        if not self.shared:
            values.ValueClass = values.MutexValue
        self.registry = own = CollectorRegistry()
        self.episodes = Counter("deskbench_episodes", "Episodes begun.", registry=own)
        self.steps = Counter("deskbench_steps", "Steps stored.", registry=own)
        self.failed_commits = Counter("deskbench_commit_failures", "Commits that the database failed.", registry=own)
        self.commit_seconds = Histogram(
            "deskbench_commit_seconds",
            "Time taken by one group commit.",
            buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
            registry=own,
        )
        self.queued = Gauge(
            "deskbench_write_queue_depth", "Writes waiting for a commit.", multiprocess_mode="livesum", registry=own
        )
        self.sockets = Gauge("deskbench_open_sockets", "Open WebSockets.", multiprocess_mode="livesum", registry=own)

    def count_commit(self, seconds: float, episodes: int, steps: int) -> None:
        self.commit_seconds.observe(seconds)
        self.episodes.inc(episodes)
        self.steps.inc(steps)


@cache
def _make_meters() -> Meters:
    return Meters()


def meters() -> Meters:
    with _making:  # A second thread must not write zeros over files that the first has mapped.
        return _make_meters()
