from datetime import timedelta

import pytest
from django.utils import timezone

from workers.heartbeats import beat, forget, is_worker_alive
from workers.models import Heartbeat

pytestmark = pytest.mark.django_db


def test_a_worker_is_alive_on_its_own_queues_until_it_falls_silent():
    beat("one", ["judge", "default"])
    assert is_worker_alive("judge")
    assert not is_worker_alive("evaluations")
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert not is_worker_alive("judge")
    beat("one", ["judge", "default"])
    assert is_worker_alive("judge")
    assert Heartbeat.objects.count() == 2


def test_leaving_also_clears_the_rows_of_long_dead_workers():
    beat("dead", ["judge"])
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(days=2))
    beat("leaving", ["judge"])
    beat("staying", ["judge"])
    forget("leaving")
    assert [row.worker for row in Heartbeat.objects.all()] == ["staying"]
