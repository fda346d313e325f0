"""What a process counts about its own play, for `/metrics`."""

from functools import cache


class Meters:
    def __init__(self) -> None:
        # Imported late: the library chooses at import whether processes share their counts, and `serve` tells it to.
        from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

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
def meters() -> Meters:
    return Meters()
