import pytest
from django.db import transaction

from workers import wake as waking
from workers.wake import MAX_BACKLOG, flush, wake, wake_on_commit


@pytest.fixture(autouse=True)
def unread(settings, tmp_path):
    assert flush(30)
    settings.DESKBENCH_HOME = tmp_path

    def count(queue):
        assert flush(30)
        return len(list(tmp_path.glob(f"broker/{queue}/*.json")))

    return count


@pytest.mark.parametrize(
    ("task", "queue"), [("grading.judge", "judge"), ("evaluations.play", "evaluations"), ("other.task", "default")]
)
def test_a_tasks_name_picks_its_queue(unread, task, queue):
    wake(task)
    wake(task, 1, queue="private")
    assert (unread(queue), unread("private")) == (1, 1)


def test_equal_waiting_messages_become_one(unread):
    with waking._sender._changed:
        for number in range(1000):
            wake("other.task", number % 3)
    assert unread("default") == 3


def test_a_queue_that_nobody_reads_stops_growing(unread):
    for number in range(MAX_BACKLOG):
        wake("other.task", number)
    assert unread("default") == MAX_BACKLOG
    wake("other.task", "one more")
    assert unread("default") == MAX_BACKLOG


def test_a_broken_broker_is_logged_once_and_used_again_when_mended(unread, tmp_path, caplog):
    (tmp_path / "broker").write_text("not a folder")
    for _ in range(3):
        wake("other.task")
        assert unread("default") == 0
    assert caplog.text.count("Sending to the broker failed") == 1
    (tmp_path / "broker").unlink()
    wake("other.task")
    assert unread("default") == 1


@pytest.mark.django_db(transaction=True)
def test_wake_on_commit_sends_only_after_a_commit(unread):
    with transaction.atomic():
        wake_on_commit("other.task")
        transaction.set_rollback(True)
    with transaction.atomic():
        wake_on_commit("other.task")
        assert unread("default") == 0
    assert unread("default") == 1
