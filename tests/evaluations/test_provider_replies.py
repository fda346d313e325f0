"""What a provider's replies do to a run's attempts, tokens and cost."""

import json
import threading
from dataclasses import replace

import pytest
from django.template.loader import render_to_string

from deskbench.registry import find_task
from episodes.models import Episode
from episodes.transcript import transcript_context
from evaluations.console.tables import render, run_tables
from evaluations.creation import create_run
from evaluations.playing.drain import drain_run
from evaluations.reports.results import ModelResult, Score, best_first
from evaluations.services import adjust_run, start_run
from evaluations.spec import RunSpec
from evaluations.summary import summarise
from tests.support.interviewer import STEPS, TASK, interviewer
from tests.support.knowing_model import in_batches, knowing, right_moves
from tests.support.model_endpoint import Reply

pytestmark = pytest.mark.django_db(transaction=True)
RIGHT = interviewer()


@pytest.fixture(autouse=True)
def _at_the_endpoint(endpoint, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", endpoint.url)


def new_run(**spec):
    return create_run(RunSpec(model="m", tasks=[TASK], input_price=1, output_price=10, **spec))


def play(run):
    start_run(run)
    drain_run(str(run.id), threading.Event())
    run.refresh_from_db()
    return summarise(run)


def test_a_run_whose_replies_are_cut_off_stops_early_and_resumes_with_a_higher_limit(endpoint):
    def thinks_long_on_its_second_turn(call):
        if len(call.messages) == 4 and call.body["max_tokens"] < 1000:
            return Reply(None, message={"reasoning_content": "Hm"}, finish_reason="length", completion_tokens=100)
        return RIGHT(call)

    endpoint.handler = thinks_long_on_its_second_turn
    run = new_run(cases=20, concurrency=1, max_tokens=100)
    stopped = play(run)
    assert (stopped["status"], stopped["mean"]) == ("failed", None)
    assert stopped["unscored_causes"] == {"stopped": 12, "cut_off": 8}
    assert "Raise --max-tokens" in stopped["error"]

    adjust_run(run, None, None, 1000)
    resumed = play(run)
    assert (resumed["status"], resumed["mean"], resumed["sampling"]["max_tokens"]) == ("completed", 1, 1000)
    assert resumed["completion_tokens"] == 20 * STEPS * 5 + 8 * 100


def test_a_moderation_403_loses_one_attempt(endpoint):
    flagged = Reply("m requires moderation on OpenAI. Your input was flagged.", status=403)
    endpoint.handler = lambda call: RIGHT(call) if call.number else flagged
    summary = play(new_run(cases=3))
    assert (summary["status"], summary["n"], summary["unscored_causes"]) == ("partial", 2, {"filtered": 1})


def with_usage(usage):
    return lambda call: Reply(body={"choices": [{"message": {"content": RIGHT(call).content}}], "usage": usage(call)})


def test_the_cost_counts_reasoning_and_the_cached_tokens_are_recorded(endpoint):
    usage = {"prompt_tokens": 1000, "completion_tokens": 20, "total_tokens": 2020}
    endpoint.handler = with_usage(lambda call: usage | {"prompt_tokens_details": {"cached_tokens": 600}})
    summary = play(new_run(cases=1))
    assert (summary["completion_tokens"], summary["cached_tokens"]) == (1020 * STEPS, 600 * STEPS)
    assert summary["cost"] == pytest.approx(STEPS * (1000 + 10_200) / 1e6)


def test_one_reply_without_usage_makes_the_cost_unknown(endpoint):
    endpoint.handler = with_usage(lambda call: {"prompt_tokens": 9, "completion_tokens": 1} if call.number else None)
    summary = play(new_run(cases=2))
    assert (summary["mean"], summary["prompt_tokens"], summary["cost"]) == (1, None, None)
    assert "unknown" in render(run_tables([summary], False))


def test_a_partial_run_is_listed_below_a_complete_one_that_it_ties_with(endpoint):
    complete = play(new_run(cases=1, label="whole"))
    partial = complete | {"agent": "part", "status": "partial"}
    assert [line.split()[0] for line in render(run_tables([partial, complete], False)).splitlines()[-2:]] == [
        "whole",
        "part",
    ]
    results = [ModelResult(status, status, Score(1, None), {}, None, None) for status in ("Partial", "Completed")]
    assert [result.name for result in best_first(results)] == ["Completed", "Partial"]


def test_a_transcript_folds_the_reasoning_as_text(endpoint):
    endpoint.handler = lambda call: replace(RIGHT(call), message={"reasoning_content": "<b>Hm</b>"})
    play(new_run(cases=1))
    page = " ".join(render_to_string("episodes/transcript.html", transcript_context(Episode.objects.get())).split())
    assert page.count('<details class="raw"> <summary>Reasoning</summary> <pre>&lt;b&gt;Hm&lt;/b&gt;</pre>') == STEPS
    assert "finish reason: stop" in page


def test_native_tools_are_recorded_with_the_run(endpoint):
    summary = play(new_run(cases=1, tools="native", reasoning_effort="low"))
    assert summary["setup"] == {"tools": "native", "tools_used": {TASK: "native"}}
    assert (summary["mean"], endpoint.calls[0].body["reasoning_effort"]) == (1, "low")
    assert "request_document" in json.dumps(endpoint.calls[0].body["tools"])


@pytest.mark.parametrize("tools", ["", "text"])
def test_a_tool_task_scores_1_in_both_modes_and_resumes_from_its_stored_calls(endpoint, tools):
    run = create_run(RunSpec(model="m", tasks=["casework"], cases=1, tools=tools))
    desk, task = find_task("casework")
    moves = right_moves(desk, desk.new_case(task.id, run.attempts.get().seed))
    right = knowing(moves, Reply) if tools else in_batches(moves, 3)
    endpoint.handler = lambda call: Reply("Refused.", status=400) if call.number == 2 else right(call)
    assert play(run)["status"] == "failed"
    summary = play(run)
    assert (summary["mean"], summary["setup"]["tools_used"]) == (1, {"casework": tools or "native"})
    assert endpoint.calls[3].body == endpoint.calls[2].body
    assert summary["prompt_tokens"] == 10 * (len(endpoint.calls) - 1)
