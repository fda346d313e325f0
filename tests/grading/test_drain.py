"""The judge against a real endpoint and database, with this process for a worker."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from episodes.models import Episode, Grade, Persona, Step
from grading.calls import take_call
from grading.drain import Drain
from grading.models import DailyCalls
from grading.regrade import Regrade
from grading.selectors import pending_grades
from tests.grading.judging import JUDGED, KEY, TASK, oracle_play, scoring, verdict
from tests.support.model_endpoint import Reply, in_turn

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def configured(settings, monkeypatch, endpoint):
    settings.JUDGE_MODEL = "test-judge"
    monkeypatch.setenv("JUDGE_BASE_URL", endpoint.url)
    monkeypatch.setenv("JUDGE_API_KEY", KEY)


def pending(task_id=TASK, judge="background", **fields):
    desk, case, rollout = oracle_play(task_id)
    names = {"environment": desk.name, "task_id": task_id, "task_version": case.task_version}
    persona = Persona.objects.create(kind=case.kind, facts=case.facts, **names)
    episode = Episode.objects.create(persona=persona, status="finished", score=1, rules_score=1, judge=judge, **names)
    for number, action in enumerate(rollout.actions, 1):
        Step.objects.create(episode=episode, number=number, action=action, reply="", reward=0)
    return Grade.objects.create(episode=episode, source="judge", status="pending", **fields)


def try_once():
    Drain().run(threading.Event(), linger=0)


def judge_all():
    """Every try, without the waits between them."""
    while pending_grades().update(not_before=None):
        try_once()


def fresh(grade):
    return Grade.objects.get(pk=grade.pk)


def test_a_grade_keeps_its_evidence_and_sets_the_episodes_score(endpoint):
    grade = pending()
    judge_all()
    grade, (call,) = fresh(grade), endpoint.calls
    assert (grade.status, grade.score, grade.episode.score, grade.episode.rules_score) == ("done", 0.875, 0.875, 1)
    assert grade.criteria[JUDGED] == {"weight": 0.25, "score": 0.5, "reason": "Because I say so.", "judged": True}
    assert (grade.model, grade.raw_answer, grade.tries) == ("test-judge", verdict(0.5), 1)
    assert (grade.prompt_tokens, grade.completion_tokens, grade.lease_owner) == (10, 5, "")
    assert grade.rubric_version >= 1
    assert all(message["content"] in grade.prompt for message in call.messages)
    assert (call.model, call.headers["authorization"]) == ("test-judge", f"Bearer {KEY}")


FAULTS = {
    "500": (Reply(status=500), "HTTP 500", 5),
    "429": (Reply(status=429, headers={"Retry-After": "1"}), "HTTP 429", 10),
    "dropped": (Reply(drop=True), "connection", 5),
    "prose": (Reply("I would give this 0.9."), "no JSON", 5),
    "cut off": (Reply(verdict(1)[:-5]), "cut off", 5),
    "out of tokens": (Reply(verdict(1), finish_reason="length"), "cut off", 5),
    "NaN": (Reply(verdict(float("nan"))), "NaN", 5),
    "11": (Reply(verdict(11)), "out of the range", 5),
    "null content": (Reply(None), "null", 5),
    "no choices": (Reply(body={"usage": {"prompt_tokens": -1}}), "no choices", 5),
    "a web page": (Reply(body=b"<html>\x00\xff"), "not JSON", 5),
    "endless": (Reply("x" * 2_000_000), "larger than 1 MB", 5),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_fails_the_grade_with_its_cause_and_no_number(endpoint, fault):
    reply, cause, tries = FAULTS[fault]
    endpoint.handler = in_turn(reply)
    grade = pending()
    judge_all()
    grade = fresh(grade)
    assert (grade.status, grade.score, grade.criteria, grade.episode.score) == ("failed", None, {}, 1)
    assert cause in grade.error
    assert len(endpoint.calls) == grade.tries == tries


def test_a_passing_fault_is_retried_and_every_tries_tokens_count(endpoint):
    endpoint.handler = in_turn(Reply(status=503), "No idea.", verdict(0))
    grade = pending()
    judge_all()
    grade = fresh(grade)
    assert (grade.status, grade.score, grade.error, grade.tries, grade.prompt_tokens) == ("done", 0.75, "", 3, 20)
    assert endpoint.calls[2].messages != endpoint.calls[1].messages == endpoint.calls[0].messages


def test_a_hang_times_out_and_is_retried(endpoint, settings):
    settings.JUDGE_TIMEOUT_SECONDS = 0.3
    endpoint.handler = in_turn(Reply(hang=True))
    grade = pending()
    judge_all()
    assert (fresh(grade).status, fresh(grade).tries) == ("failed", 5)
    assert "timed out" in fresh(grade).error


@pytest.mark.parametrize(
    ("tries", "reply", "seconds"),
    [(3, Reply(status=500), 8), (0, Reply(status=429, headers={"Retry-After": "90"}), 90)],
)
def test_a_retry_waits_for_the_back_off_or_for_retry_after(endpoint, tries, reply, seconds):
    endpoint.handler = in_turn(reply)
    grade, before = pending(tries=tries), timezone.now()
    try_once()
    assert before < fresh(grade).not_before - timedelta(seconds=seconds) < timezone.now()
    try_once()
    assert (fresh(grade).status, len(endpoint.calls)) == ("pending", 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(f"Incorrect API key provided: {KEY}", status=401), "key is wrong"),
        (Reply("The model does not exist", status=404), "model name"),
    ],
)
def test_what_no_retry_can_mend_fails_at_once_and_the_key_is_kept_nowhere(endpoint, caplog, reply, cause):
    endpoint.handler = in_turn(reply)
    grade = pending()
    judge_all()
    assert (fresh(grade).status, len(endpoint.calls)) == ("failed", 1)
    assert cause in fresh(grade).error
    assert KEY not in str(list(Grade.objects.values())) + caplog.text


@pytest.mark.parametrize("field", ["response_format", "temperature"])
def test_a_refused_field_is_dropped_and_not_sent_again(endpoint, field):
    refusal = Reply(f"Unsupported parameter: {field}", status=400)
    endpoint.handler = lambda call: refusal if field in call.body else f"Sure!\n```json\n{verdict(1)}\n```"
    drain = Drain()
    for _ in range(2):
        grade = pending()
        drain.run(threading.Event(), linger=0)
        assert fresh(grade).score == 1
    assert [field in call.body for call in endpoint.calls] == [True, False, False]


def test_a_bad_request_of_another_kind_does_not_turn_structured_output_off(endpoint):
    endpoint.handler = in_turn(Reply("The prompt is too long", status=400))
    drain, grade = Drain(), pending()
    drain.run(threading.Event(), linger=0)
    assert "too long" in fresh(grade).error
    endpoint.handler, grade = scoring(1), pending()
    drain.run(threading.Event(), linger=0)
    assert fresh(grade).score == 1


def test_the_daily_limit_counts_retries_and_spares_staff(endpoint, settings):
    settings.JUDGE_DAILY_LIMIT = 2
    DailyCalls.objects.create(day=timezone.now().date() - timedelta(days=1), calls=2)
    endpoint.handler = in_turn("No idea.", verdict(1))
    first = pending()
    judge_all()
    second, staffs = pending(), pending(by_staff=True)
    judge_all()
    assert [fresh(grade).status for grade in (first, second, staffs)] == ["done", "failed", "done"]
    assert "JUDGE_DAILY_LIMIT" in fresh(second).error
    assert len(endpoint.calls) == 3


def test_racing_workers_cannot_pass_the_daily_limit(settings):
    settings.JUDGE_DAILY_LIMIT = 25

    def take(_):
        try:
            return take_call()
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(take, range(60))) == 25


def test_a_worker_that_lost_its_lease_stores_nothing(endpoint):
    grade = pending()

    def take_over():
        Grade.objects.update(status="done", score=0.9, lease_owner="", lease_until=None)
        connection.close()

    def answer_late(call):
        other_worker = threading.Thread(target=take_over)
        other_worker.start()
        other_worker.join()
        return verdict(0)

    endpoint.handler = answer_late
    try_once()
    assert (fresh(grade).score, fresh(grade).raw_answer, fresh(grade).episode.score) == (0.9, "", 1)


def test_an_episode_that_cannot_be_replayed_fails_alone():
    outdated, damaged, good = pending(), pending(), pending()
    Episode.objects.filter(pk=outdated.episode_id).update(task_version=0)
    Persona.objects.filter(pk=damaged.episode.persona_id).update(facts={})
    judge_all()
    assert [fresh(grade).status for grade in (outdated, damaged, good)] == ["failed", "failed", "done"]
    assert "version 0" in fresh(outdated).error


def test_a_judge_with_no_endpoint_says_so(monkeypatch):
    monkeypatch.setenv("JUDGE_BASE_URL", "not a url")
    grade = pending()
    judge_all()
    assert "JUDGE_BASE_URL" in fresh(grade).error


def test_a_held_reply_goes_before_a_backlog(settings):
    settings.JUDGE_CONCURRENCY = 1
    backlog, held = pending(by_staff=True), pending(judge="wait")
    judge_all()
    assert fresh(held).finished_at < fresh(backlog).finished_at


@pytest.mark.parametrize(("task_id", "lowest"), [(TASK, 0.75), ("card_block", 0.65), ("loan_enquiry", 0.6)])
def test_the_judge_moves_only_its_own_criteria(endpoint, task_id, lowest):
    endpoint.handler = scoring(0)
    grade = pending(task_id)
    judge_all()
    assert fresh(grade).score == pytest.approx(lowest)


def test_a_regrade_counts_its_own_grades_while_another_command_adds_some():
    ours, theirs = pending().episode, pending().episode
    judge_all()
    interrupted = []

    def another_command_first(execute, sql, *rest):
        if sql.startswith("INSERT") and not interrupted:
            interrupted.append(True)
            Regrade.request(Episode.objects.filter(pk=theirs.pk))
        return execute(sql, *rest)

    with connection.execute_wrapper(another_command_first):
        regrade = Regrade.request(Episode.objects.filter(pk=ours.pk))
    assert pending_grades().count() == 2
    assert regrade.grade_ids == [pending_grades().get(episode=ours).pk]
