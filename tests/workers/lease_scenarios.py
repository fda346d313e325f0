"""Run by test_leases.py inside an installation, so that the same checks meet each database."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection
from django.test import override_settings
from django.utils import timezone

from episodes.models import Episode, Grade, Persona
from workers.leases import Leases, unleased

PENDING = Grade.objects.filter(status="pending")


def add_work(count):
    Episode.objects.all().delete()
    names = {"environment": "desk", "task_id": "task", "task_version": 1}
    persona = Persona.objects.create(kind="kind", facts={}, **names)
    episodes = Episode.objects.bulk_create(Episode(persona=persona, **names) for _ in range(count))
    Grade.objects.bulk_create(Grade(episode=episode, source="judge", status="pending") for episode in episodes)


def racing_holders_finish_each_row_once():
    add_work(200)

    def work(_):
        claimed = []
        with Leases(Grade) as leases:
            while rows := leases.claim(PENDING.filter(episode__task_id="task"), 7):
                claimed += [row.pk for row in rows]
                assert leases.release([row.pk for row in rows], status="failed") == len(rows)
        connection.close()
        return claimed

    with ThreadPoolExecutor(6) as pool:
        claimed = [key for keys in pool.map(work, range(6)) for key in keys]
    assert sorted(claimed) == list(Grade.objects.values_list("pk", flat=True))


def an_expired_lease_passes_to_the_next_holder():
    add_work(1)
    first, second = Leases(Grade), Leases(Grade)
    (row,) = first.claim(PENDING, 5)
    assert second.claim(PENDING, 5) == []
    Grade.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert first.claim(PENDING, 5) == []
    assert second.claim(PENDING, 5) == [row]
    assert first.renew() == 0
    assert not first.finish(row.pk, error="first")
    assert second.finish(row.pk, error="second")
    assert Grade.objects.get().error == "second"


@override_settings(DESKBENCH_LEASE_SECONDS=1)
def a_lease_is_renewed_while_held_and_freed_afterwards():
    add_work(1)
    with Leases(Grade) as leases:
        (row,) = leases.claim(PENDING, 1)
        while Grade.objects.get().lease_until <= row.lease_until:
            time.sleep(0.05)
    assert unleased(PENDING).get().lease_until is None


SCENARIOS = [
    racing_holders_finish_each_row_once,
    an_expired_lease_passes_to_the_next_holder,
    a_lease_is_renewed_while_held_and_freed_afterwards,
]
