"""A run's attempts are stored a chunk at a time, so that play goes on beside it."""

import pytest
from django.db import connection

from deskbench.errors import Conflict
from evaluations.creation import create_run
from evaluations.models import Attempt, Run
from evaluations.services import start_run
from evaluations.spec import RunSpec

pytestmark = pytest.mark.django_db(transaction=True)
SPEC = RunSpec(agent="oracle", tasks=["household"], cases=1200)


def test_no_transaction_spans_the_chunks_and_a_failure_leaves_nothing(monkeypatch):
    store, in_transaction = Attempt.objects.bulk_create, []

    def store_two(chunk):
        in_transaction.append(connection.in_atomic_block)
        if len(in_transaction) == 3:
            raise KeyboardInterrupt
        store(chunk)

    monkeypatch.setattr(Attempt.objects, "bulk_create", store_two)
    with pytest.raises(KeyboardInterrupt):
        create_run(SPEC)
    assert in_transaction == [False] * 3
    assert not Run.objects.exists() and not Attempt.objects.exists()


def test_a_run_that_was_cut_off_while_it_was_made_is_not_played():
    run = create_run(SPEC)
    run.attempts.filter(position__gte=500).delete()
    with pytest.raises(Conflict, match="does not have all its attempts"):
        start_run(run)
