"""Correct calls that models wrote turn by turn, in many voices."""

import json
from pathlib import Path

from deskbench.rollout import replay
from tests.support.bank_calls import DESK

CALLS = Path(__file__).parents[3] / "data" / "calls"


def test_the_development_calls_score_in_full():
    lost = {}
    rows = [json.loads(line) for line in (CALLS / "development_calls.jsonl").read_text("utf-8").splitlines()]
    for row in rows:
        actions = [{"agent_response": reply} for reply in row["replies"]]
        verdict = DESK.grade(replay(DESK, DESK.new_case(row["task_id"], row["seed"]), actions).state)
        if verdict.score < 1:
            lost[row["seed"]] = verdict.explanation
    assert len(rows) > 50
    assert lost == {}
