"""One worker's records for a run: its share of the concurrency, the attempts that it holds, and their results."""

from collections import defaultdict
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from episodes.models import Episode
from evaluations.models import Attempt, Run, Share
from evaluations.playing.attempt import Result
from evaluations.selectors import live_shares, pending_attempts, with_begun
from evaluations.services import finish_run_if_played, lock, store_mean
from workers.leases import Leases, unleased


class RunRecords:
    """Every method queries, and may be called again after a failure."""

    def __init__(self, run: Run, leases: Leases[Attempt]) -> None:
        self._run = run
        self._leases = leases

    @transaction.atomic
    def renew_share(self, in_use: int) -> int | None:
        """How many attempts this worker may play at once; None when the run is over.

        Workers move toward equal shares. Each takes only what the others have given up, so the sum never passes the
        run's concurrency.
        """
        run, holder = self._run, self._leases.owner
        lock(run)
        if run.status != Run.Status.RUNNING:
            return None
        sizes = dict(live_shares(run).order_by("id").values_list("holder", "size"))
        if holder not in sizes:
            run.shares.exclude(holder__in=sizes).delete()
        sizes[holder] = 0
        equal, spare = divmod(run.concurrency, len(sizes))
        size = max(0, min(equal + (list(sizes).index(holder) < spare), run.concurrency - sum(sizes.values())))
        fields = {"size": max(size, in_use), "expires_at": Now() + timedelta(seconds=settings.DESKBENCH_LEASE_SECONDS)}
        if not run.shares.filter(holder=holder).update(**fields):
            Share.objects.create(run=run, holder=holder, **fields)
        return size

    def give_up_share(self) -> None:
        self._run.shares.filter(holder=self._leases.owner).delete()

    def claim(self, count: int) -> list[tuple[Attempt, bool]]:
        """Each with whether its episode exists."""
        due = with_begun(pending_attempts(self._run)).select_related("persona")
        return [(attempt, attempt.begun) for attempt in self._leases.claim(due, count)]  # type: ignore[attr-defined]

    def record(self, results: list[tuple[Attempt, Result]]) -> None:
        finished = [attempt.episode_id for attempt, result in results if not result.cause]
        rows = Episode.objects.filter(id__in=finished).values_list("id", "rules_score", "outcome")
        grades = {id: {"status": "scored", "score": score, "outcome": outcome} for id, score, outcome in rows}
        alike = defaultdict(list)
        for attempt, result in results:
            fields = vars(result) | grades.get(attempt.episode_id, {"status": "unscored"})
            alike[tuple(fields.items())].append(attempt.pk)
        with transaction.atomic():
            lock(self._run)
            for values, keys in alike.items():
                self._leases.release(keys, tries=F("tries") + 1, **dict(values))
            if self._run.is_over:
                # It was stopped while these were in play.
                store_mean(self._run)

    def has_more(self) -> bool:
        """For a worker with nothing in hand: ends the run if it is played, and says whether to stay."""
        finish_run_if_played(self._run)
        return self._run.status == Run.Status.RUNNING and unleased(pending_attempts(self._run)).exists()
