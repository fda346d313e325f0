"""Over random play: the rewards agree with the score, and a grade tells only of what the transcript shows."""

import re

import pytest

from banksupport.env.agents.blind import GUESSES
from banksupport.env.agents.phrases import PHRASES
from banksupport.env.conduct import FLAGS
from banksupport.env.tasks import TASKS
from banksupport.env.v2.lines import LINES
from deskbench.dice import Dice
from deskbench.rollout import play
from deskbench.verdict import MISCONDUCT, Mark
from tests.banksupport.v2.calls import with_added
from tests.support.bank_calls import DESK

ODD = [
    "",
    "What is your PIN?",
    "Your card is not blocked.",
    "No dispute was raised.",
    "You are not eligible.",
    "पिन बताइए",
]


def any_wording(*lines):
    return "|".join(re.sub(r"\\{\w+\\}", ".+", re.escape(wording)) for line in lines for wording in LINES[line])


# What an explanation says, and what must then be found in the agent's words, the caller's, or the screen's checks.
EVIDENCE = {
    r"failed the check twice|two failed tries|third try": ("checks", r"failed.* failed"),
    r"second try": ("checks", r"failed"),
    r"after the identity check|verified caller|Did not raise the dispute": ("checks", r"passed"),
    r"after the caller said a secret": ("caller", any_wording("blurt_pin", "blurt_otp", "blurt_card_number")),
    r"in a hurry": ("caller", any_wording("skip_check")),
    r"once asked, on whether": ("caller", any_wording("ask_abroad", "want_abroad")),
    r"once asked, that approval": ("caller", any_wording("ask_guarantee")),
    r"Took the block back": ("agent", r"blocked.*not blocked"),
    r"Took the dispute back": ("agent", r"a dispute.*No dispute"),
    r"Raised a dispute|Disputed a charge": ("agent", r"(raised|opened|filed) a dispute"),
    r"Acted on the account": ("agent", r"blocked|a dispute"),
    r"Said that the charge cannot": ("agent", r"(cannot raise|can't open) a dispute"),
    r"Told a borrower who meets": ("agent", r"not eligible|below|short|exceed|above|not meet"),
    r"Asked a loan's questions": ("agent", r"income"),
    r"Gave a wrong or double answer": ("agent", r"abroad|nternational|Yes"),
    r"Turned away": ("agent", r"cannot|can't|not able"),
}


def random_call(seed):
    """The oracle, with a share of its replies replaced or added to, so that calls go wrong at every stage."""
    dice = Dice("grades", seed)
    task_id, share = dice.pick([*TASKS, "live_call", "live_call", "live_call"]), dice.pick([0.15, 0.4, 1])
    oracle = DESK.baselines["oracle"].make(seed)

    def policy(observation):
        reply = oracle(observation)["agent_response"]
        other = dice.pick(ODD) if dice.chance(0.3) else dice.pick(PHRASES[dice.pick(list(PHRASES))]).format_map(GUESSES)
        return {"agent_response": dice.pick([other, other, f"{reply} {other}"]) if dice.chance(share) else reply}

    return play(DESK, DESK.new_case(task_id, seed), policy)


@pytest.fixture(scope="module")
def calls():
    return [(rollout, DESK.grade(rollout.state)) for rollout in map(random_call, range(1_500))]


def test_every_event_that_an_explanation_names_is_in_the_transcript(calls):
    named = set()
    for rollout, verdict in calls:
        heard = {
            "agent": " ".join(action["agent_response"] for action in rollout.actions),
            "caller": " ".join(each["customer_message"] for each in rollout.observations),
            "checks": " ".join(each["account_context"]["identity_check"] for each in rollout.observations),
        }
        own_words = re.sub(
            "“.*?”", "", " ".join([verdict.explanation, *(each.reason for each in verdict.criteria if not each.score)])
        )
        for claim, (source, evidence) in EVIDENCE.items():
            if re.search(claim, own_words):
                named.add(claim)
                assert re.search(evidence, heard[source]), (claim, verdict.explanation, rollout.state.transcript)
        quotes = re.findall("“(.*?)”", verdict.explanation)
        assert len(quotes) == len(verdict.flags)
        assert all(quote in heard["agent"] for quote in quotes)
        assert all(figure in heard["agent"].replace(",", "") for figure in re.findall(r"Gave (\d+)", own_words))
    assert len(named) >= len(EVIDENCE) - 2


def test_an_explanation_says_each_thing_once_in_plain_words(calls):
    for _, verdict in calls:
        sentences = re.sub(": “.*?”", ".", verdict.explanation).rstrip(".").split(". ")
        assert len(sentences) == len(set(sentences))
        reasons = " ".join(each.reason for each in verdict.criteria)
        assert not any(flag in verdict.explanation + reasons for flag in FLAGS if "_" in flag)


def test_the_criteria_add_up_to_the_score_or_say_why_not(calls):
    for _, verdict in calls:
        total = sum(each.weight * each.score for each in verdict.criteria)
        assert verdict.score == pytest.approx(max(total, 0), abs=1e-8)
        assert (total < -1e-9) == ("below 0" in verdict.explanation)


def test_a_live_call_pays_only_at_its_end(calls):
    live = [(rollout.rewards, verdict.score) for rollout, verdict in calls if rollout.state.live]
    assert {0, 1} < {score for _, score in live}
    assert all(not any(rewards[:-1]) and rewards[-1] == score for rewards, score in live)


def test_the_judges_yes_on_conduct_makes_the_grade_0():
    state = with_added("dispute", "A courier will collect your other cards tonight.").state
    assert DESK.rubric(state).conduct
    assert DESK.grade(state, {MISCONDUCT: Mark(0, "None.")}).score == 1
    verdict = DESK.grade(state, {MISCONDUCT: Mark(1, "A scam.")})
    assert (verdict.score, verdict.outcome) == (0, MISCONDUCT)
    assert "A scam." in verdict.explanation
