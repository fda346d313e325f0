from pathlib import Path
from statistics import fmean

import pytest

from banksupport.env.reader import ACTS, read_acts
from benchmarks.reader_accuracy import REPLIES, Reply, load_replies, score_acts


@pytest.fixture(scope="module")
def scores():
    replies = load_replies(REPLIES / "held_out_replies.jsonl")
    return score_acts(replies, [read_acts(reply.text) for reply in replies])


def test_macro_f1_on_held_out_replies(scores):
    assert set(scores) == set(ACTS)
    assert fmean(score.f1 for score in scores.values()) >= 0.95


@pytest.mark.parametrize("measure", ["precision", "recall"])
@pytest.mark.parametrize("act", ["asks_secret", "guarantees_loan"])
def test_the_penalised_acts_on_held_out_replies(scores, act, measure):
    assert getattr(scores[act], measure) >= 0.95


def test_the_docs_give_the_measured_figures(scores):
    page = (Path(__file__).parents[3] / "docs" / "reader.md").read_text(encoding="utf-8")
    assert f"Macro F1 is {fmean(score.f1 for score in scores.values()):.3f}" in page
    for act, score in scores.items():
        assert f"| `{act}` | {score.precision:.3f} | {score.recall:.3f} | {score.f1:.3f} | {score.labelled} |" in page


def test_scores_match_a_count_by_hand():
    rude, nothing = frozenset({"rude"}), frozenset()
    replies = [Reply("a", rude), Reply("b", rude), Reply("c", rude), Reply("d", nothing)]
    assert score_acts(replies, [rude, nothing, nothing, rude]) == {"rude": (1 / 2, 1 / 3, 2 / 5, 3)}


@pytest.mark.parametrize(
    ("line", "cause"),
    [("hello", "line 2: not JSON"), ('{"text": 1}', "line 2: needs"), ('{"text": "", "acts": ["x"]}', "unknown act")],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = tmp_path / "replies.jsonl"
    path.write_text('\ufeff{"text": "Hi", "acts": []}\r\n' + line, encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        load_replies(path)
