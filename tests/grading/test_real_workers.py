"""The judge through a real server, broker and Celery worker."""

import shutil
import signal

import pytest

from tests.grading.judging import judge_rows, judge_settings, play_many, play_on, scoring, settled
from tests.support.model_endpoint import Reply, in_turn
from tests.support.programs import wait_until

HALF_MARKS = ("done", 0.875)


@pytest.fixture(params=["embedded", "redis"])
def site(request, make_site, endpoint):
    """The small installation, and the large one."""
    settings = judge_settings(endpoint) | {"DESKBENCH_LEASE_SECONDS": 4}
    if request.param == "embedded":
        return make_site(**settings)
    return make_site("postgres", CELERY_BROKER_URL=request.getfixturevalue("redis_server").url, **settings)


def test_a_worker_killed_in_mid_grade_leaves_one_grade_for_each_episode(site, endpoint):
    endpoint.handler = in_turn(Reply(hang=True))
    worker = site.spawn("worker")
    play_many(site.serve(), 10)
    endpoint.wait_for_calls(10)
    worker.kill()
    endpoint.handler = scoring(0.5)
    site.spawn("worker")
    site.spawn("worker")
    assert settled(site, 10) == [HALF_MARKS] * 10
    assert site.sql("SELECT DISTINCT score, rules_score FROM episodes_episode") == [(0.875, 1)]


def test_lost_messages_are_sent_again(site, request):
    server = site.serve()
    play_many(server, 10)
    server.stop()
    if "CELERY_BROKER_URL" in site.settings:
        redis = request.getfixturevalue("redis_server").client
        assert redis.llen("judge")
        redis.flushall()
    else:
        assert list(site.home.glob("broker/judge/*.json"))
        shutil.rmtree(site.home / "broker")
    site.spawn("worker")
    assert settled(site, 10) == [HALF_MARKS] * 10


def test_with_50_calls_hanging_others_are_played_and_graded_and_a_stop_frees_the_50(site, endpoint):
    endpoint.handler = in_turn(Reply(hang=True))
    worker = site.spawn("worker", JUDGE_TIMEOUT_SECONDS=600, DESKBENCH_LEASE_SECONDS=60)
    server = site.serve()
    play_many(server, 50)
    endpoint.wait_for_calls(50)
    endpoint.handler = scoring(0.5)
    play_many(server, 10)
    assert play_on(server, judge="wait")[-1]["observation"]["metadata"]["graded_by"] == "judge"
    assert settled(site, 11) == [("pending", None)] * 50 + [HALF_MARKS] * 11
    assert endpoint.in_flight == 50
    assert worker.stop(signal.SIGINT) == 0
    assert set(judge_rows(site, "lease_owner")) == {("",)}
    assert site.sql("SELECT * FROM workers_heartbeat") == []
    assert worker.output() == ""


def test_play_and_judging_go_on_after_redis_and_postgres_restart(make_site, own_postgres, redis_server, endpoint):
    stores = {"DATABASE_URL": own_postgres.new_database(), "CELERY_BROKER_URL": redis_server.url}
    site = make_site(**stores, **judge_settings(endpoint))
    worker, server = site.spawn("worker"), site.serve()
    play_many(server, 1)
    settled(site, 1)

    redis_server.stop()
    play_many(server, 4)
    redis_server.start()
    assert settled(site, 5) == [HALF_MARKS] * 5

    def answer_with_the_database_down(call):
        own_postgres.stop("immediate")
        return scoring(0.5)(call)

    endpoint.handler = answer_with_the_database_down
    worker.process.send_signal(signal.SIGSTOP)
    play_many(server, 1)
    worker.process.send_signal(signal.SIGCONT)
    wait_until(lambda: "Judging failed" in worker.output() and not endpoint.in_flight, what="the outage")
    own_postgres.start()
    assert settled(site, 6) == [HALF_MARKS] * 6
    assert len(endpoint.calls) == 6
    assert worker.stop() == 0
