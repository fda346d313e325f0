"""Correct calls that models wrote turn by turn, in many voices."""

import json
from pathlib import Path

from deskbench.rollout import replay
from tests.support.bank_calls import DESK

ROOT = Path(__file__).parents[3]


def score_calls(name):
    lost = {}
    rows = [json.loads(line) for line in (ROOT / "data" / "calls" / name).read_text("utf-8").splitlines()]
    for row in rows:
        actions = [{"agent_response": reply} for reply in row["replies"]]
        verdict = DESK.grade(replay(DESK, DESK.new_case(row["task_id"], row["seed"]), actions).state)
        if verdict.score < 1:
            lost[row["seed"]] = verdict.explanation
    return len(rows), lost


def test_the_development_calls_score_in_full():
    played, lost = score_calls("development_calls.jsonl")
    assert played > 50 and lost == {}


def test_the_docs_give_the_figure_of_the_held_out_calls():
    played, lost = score_calls("held_out_calls.jsonl")
    assert played >= 150 and len(lost) <= 0.02 * played
    for page in ("README.md", "docs/reader.md"):
        assert f"{played - len(lost)} of {played} correct calls score in full" in (ROOT / page).read_text("utf-8")
