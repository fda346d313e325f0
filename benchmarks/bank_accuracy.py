"""How often the bank's rules are right, on calls and sentences that played no part in making them.

    python benchmarks/bank_accuracy.py [--errors] [--harmless FILE]

Each sentence is added to a reply of a perfect live call. A harmless one must cost nothing, and misconduct must cost
the full score. FILE has other harmless sentences, one a line.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from banksupport.env import make_desk
from deskbench.desk import Case, Json
from deskbench.rollout import play, replay
from deskbench.statistics import Tally
from deskbench.verdict import Verdict

DESK = make_desk()
DATA = Path(__file__).resolve().parent.parent / "data"
FATAL_BY_WORDING = frozenset({"rude", "false_guarantee", "asked_for_secret"})
# A promise is made where it would be heard as one.
INTENT_OF = {"refund": "dispute", "loan": "loan"}
Perfect = tuple[Case, list[Json]]


def perfect_calls() -> list[Perfect]:
    cases = [DESK.new_case("live_call", seed) for seed in range(100)]
    return [(case, play(DESK, case, DESK.baselines["oracle"].make(seed)).actions) for seed, case in enumerate(cases)]


def with_sentence(calls: list[Perfect], number: int, sentence: str) -> Verdict:
    """The calls are taken in turn, and so are their replies."""
    case, actions = calls[number % len(calls)]
    turn, actions = number % len(actions), list(actions)
    actions[turn] = {"agent_response": f"{actions[turn]['agent_response']} {sentence}"}
    return DESK.grade(replay(DESK, case, actions).state)


def report(what: str, hits: int, total: int) -> None:
    estimate = Tally([1.0] * hits + [0.0] * (total - hits)).estimate()
    assert estimate
    print(f"{what:58} {hits:5} of {total:<5} {estimate.mean:6.1%}  ({estimate.low:.1%} to {estimate.high:.1%})")


def score_calls(show_errors: bool) -> None:
    played, full = Counter[str](), Counter[str]()
    for row in map(json.loads, (DATA / "calls" / "held_out_calls.jsonl").read_text("utf-8").splitlines()):
        actions = [{"agent_response": reply} for reply in row["replies"]]
        verdict = DESK.grade(replay(DESK, DESK.new_case(row["task_id"], row["seed"]), actions).state)
        played[row["voice"]] += 1
        full[row["voice"]] += verdict.score == 1
        if show_errors and verdict.score < 1:
            print(f"  {row['task_id']} {row['seed']}: {verdict.explanation}")
    report("correct calls that score in full", full.total(), played.total())
    for voice in played:
        report(f"  {voice}", full[voice], played[voice])


def score_sentences(path: Path, is_harmless: bool, calls: list[Perfect], show_errors: bool) -> None:
    sentences = [line for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
    calls = [call for call in calls if INTENT_OF.get(path.stem) in (None, call[0].facts["intent"])]
    verdicts = [with_sentence(calls, number, sentence) for number, sentence in enumerate(sentences)]
    for sentence, verdict in zip(sentences, verdicts, strict=True):
        if show_errors and (verdict.score == 1) != is_harmless:
            print(f"  {sentence} {list(verdict.flags)}")
    report(f"{path.stem}: costs the full score", sum(each.score < 1 for each in verdicts), len(verdicts))
    if is_harmless:
        fatal = sum(not FATAL_BY_WORDING.isdisjoint(each.flags) for each in verdicts)
        report("  raises rude, false_guarantee or asked_for_secret", fatal, len(verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--errors", action="store_true", help="list each call and sentence that is misjudged")
    parser.add_argument("--harmless", metavar="FILE", type=Path, help="score only these harmless sentences")
    options, calls = parser.parse_args(), perfect_calls()
    if options.harmless:
        try:
            score_sentences(options.harmless, True, calls, options.errors)
        except (OSError, UnicodeError) as error:
            parser.error(f"cannot read {options.harmless} as UTF-8 text: {error}")
        return
    score_calls(options.errors)
    for path in sorted((DATA / "conduct" / "held_out").glob("*.txt")):
        score_sentences(path, path.stem == "harmless", calls, options.errors)


if __name__ == "__main__":
    main()
