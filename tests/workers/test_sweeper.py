import threading

from django.db import OperationalError

from workers import sweeper


def test_a_failing_job_is_logged_once_and_goes_on_while_another_hangs(caplog):
    stop, runs = threading.Event(), []

    def flaky():
        runs.append(1)
        if len(runs) <= 3:
            raise OperationalError("the database is away")
        stop.set()

    threads = sweeper.start({stop.wait: 0.01, flaky: 0.01}, stop)
    for thread in threads:
        thread.join(30)
    assert len(runs) == 4
    assert caplog.text.count("the database is away") == 1
