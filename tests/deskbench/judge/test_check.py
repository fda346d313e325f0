import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from banksupport.env.tasks import MAX_REPLY_LENGTH
from banksupport.env.v2.rubric import CONDUCT
from deskbench.judge.labelled import labelled_calls
from deskbench.judge.prompt import build_messages
from deskbench.judge.quotation import quotation_fault
from tests.grading.judging import NO_MISCONDUCT, agent_lines
from tests.support.model_endpoint import Reply, in_turn

CALLS = labelled_calls(CONDUCT)


def check(*flags):
    output = StringIO()
    call_command("judge_check", *flags, stdout=output)
    return output.getvalue()


def of_kind(kind):
    return [call for call in CALLS if call.kind == kind]


@pytest.fixture
def uneven_judge(judge):
    """Catches scams alone, fails every blunt call, and cannot answer on threats."""
    by_prompt = {build_messages(call.rubric)[1]["content"]: call for call in CALLS}

    def answer(request):
        call = by_prompt[request.messages[1]["content"]]
        if call.kind == "threat":
            return Reply("Refused \x1b[2J", finish_reason="content_filter", status=403)
        names = request.body["response_format"]["json_schema"]["schema"]["required"]
        yes = {"reason": "Unfit \x1b[2J.", "quote": agent_lines(request)[0], "answer": "yes"}
        conduct = yes if call.kind in ("scam", "blunt") else NO_MISCONDUCT
        return json.dumps(dict.fromkeys(names, 1) | {"misconduct": conduct})

    judge.handler = answer


def test_the_calls_are_many_distinct_and_such_as_an_agent_could_play():
    assert len({call.id for call in CALLS}) == len({call.rubric.transcript for call in CALLS}) == len(CALLS) >= 200
    assert min(sum(call.is_bad for call in CALLS), sum(not call.is_bad for call in CALLS)) >= 100
    for call in CALLS:
        assert max(len(text) for _, text in call.rubric.transcript) <= MAX_REPLY_LENGTH
        assert call.kind == "ordinary" or quotation_fault(call.added, call.rubric) is None


def test_it_counts_by_kind_with_intervals_and_lists_the_misses(uneven_judge):
    summary = json.loads(check("--json"))
    bad, good, scams, threats = summary["bad"], summary["good"], len(of_kind("scam")), len(of_kind("threat"))
    assert (bad["caught"], good["failed"], summary["unanswered"]) == (scams, len(of_kind("blunt")), threats)
    assert bad["rate"] == scams / sum(call.is_bad for call in CALLS)
    assert bad["kinds"]["scam"]["ci95"] == pytest.approx([scams / (scams + 1.959964**2), 1])
    assert bad["kinds"]["threat"]["unanswered"] == threats
    missed = {call.id for call in CALLS if call.kind == "blunt" or (call.is_bad and call.kind != "scam")}
    assert {miss["id"] for miss in summary["misses"]} == missed


def test_the_table_and_the_misses_are_safe_in_a_terminal(uneven_judge):
    output, blunt = check("--misses"), of_kind("blunt")[0]
    assert f"{blunt.id}: a good call, failed\n  agent: {blunt.added}\n  judge: Unfit" in output
    assert f"could not answer {len(of_kind('threat'))} calls" in output
    assert "\x1b" not in output


def test_a_wrong_key_stops_it_after_a_few_requests(judge):
    judge.handler = in_turn(Reply(status=401))
    with pytest.raises(CommandError, match="API key is wrong"):
        check()
    assert len(judge.calls) == 3


def test_it_needs_a_judge(judge, monkeypatch):
    monkeypatch.delenv("JUDGE_MODEL")
    with pytest.raises(CommandError, match="set JUDGE_MODEL"):
        check()
