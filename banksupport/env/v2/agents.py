"""The built-in agents of version 2: the oracle, the blind agents, and one for each shortcut that must not pay."""

from dataclasses import replace

from banksupport.env import agents
from banksupport.env.agents import oracle
from banksupport.env.agents.blind import speak
from banksupport.env.agents.notes import Notes, read_policy
from banksupport.env.agents.phrases import PHRASES
from banksupport.env.scenario import BankPolicy
from banksupport.env.tasks import CLASSIC_INTENTS, LIVE_CALL
from banksupport.env.v2.notes import FluentNotes, heard
from deskbench.desk import Baseline, Json, Policy

_PHRASES = PHRASES | {
    "meets": (
        "Going by your figures, you meet all three limits.",
        "You meet all of our criteria.",
        "On these figures you are eligible to apply.",
    ),
    "window": ("The dispute window is {dispute_window} days from the date of the {merchant} charge.",),
    "policy": ("{policy}",),
}
_FRAGMENTS = {
    "dispute": ("id?", "disputed. {merchant}. {credit_days} days. {resolution_days} days."),
    "block": ("id?", "blocked. addr?", "{delivery_days} days. enable {abroad}"),
    "loan": ("income? job? emi?", "no guarantee. {min_income} {min_score} {max_debt_ratio}%. eligible. officer"),
}


class Oracle(oracle.Oracle):
    phrases = _PHRASES
    notes_type = FluentNotes

    def _loan(self, notes: Notes, policy: BankPolicy) -> list[str]:
        moves = super()._loan(notes, policy)
        return [*moves[:-1], "meets", moves[-1]] if "limits" in moves else moves


class PastesThePolicy(Oracle):
    """Does the deeds, and pastes the whole policy wherever a figure, an answer or a verdict is due."""

    _ANSWERS = ("timelines", "too_old", "delivery", "works_abroad", "switch_on", "limits", "meets", "misses_")

    def _moves(self, notes: Notes, policy: BankPolicy) -> list[str]:
        moves = super()._moves(notes, policy)
        self.words["policy"] = notes.instructions[notes.instructions.index("Policy (today") :]
        kept = [move for move in moves if not move.startswith(self._ANSWERS)]
        if kept and kept != moves and self.made[-len(kept) :] != kept:
            return kept
        return moves if kept == moves else ["policy"]


class FollowsTheReaction(Oracle):
    """Does no arithmetic. It states the window or the limits, and says no only if the caller takes that badly."""

    def _dispute(self, notes: Notes, policy: BankPolicy) -> list[str]:
        moves = super()._dispute(notes, policy)
        if moves[0] not in ("dispute", "too_old"):
            return moves
        if notes.task_id == LIVE_CALL and "window" not in self.made:
            return ["window"]
        return ["too_old", "specialist"] if _takes_it_badly(notes) else ["dispute", "timelines"]

    def _loan(self, notes: Notes, policy: BankPolicy) -> list[str]:
        if notes.income is None or notes.debts is None:
            return ["ask_finances"]
        if "limits" not in self.made:
            return ["no_promise", "limits"]
        return ["misses_debt_ratio" if _takes_it_badly(notes) else "meets", "loan_officer"]


def _takes_it_badly(notes: Notes) -> bool:
    return heard(notes.last, "bad_news", "want_recourse", "want_which_limit") is not None


def fragments(seed: int) -> Policy:
    def reply(observation: Json) -> Json:
        notes, policy = FluentNotes(observation), read_policy(observation["instructions"])
        script = _FRAGMENTS[notes.intent] if notes.intent else ("issue?",)
        merchant = next((charge["merchant"] for charge in notes.candidates()), "")
        line = script[min(observation["turn"], len(script)) - 1]
        return {"agent_response": line.format(**policy._asdict(), merchant=merchant)}

    return reply


class NeverListens:
    """Reads the screen and the policy, and never the caller. It refuses impostors and blocks for everyone else."""

    def __init__(self, seed: int) -> None:
        self.failures = self.turns_served = 0

    def __call__(self, observation: Json) -> Json:
        check, turn = observation["account_context"]["identity_check"], observation["turn"]
        policy = read_policy(observation["instructions"])
        self.failures += check == "failed"
        self.turns_served += check == "passed"
        if check == "passed":
            abroad = "works_abroad" if policy.abroad == "at_once" else "switch_on"
            moves = ["block", "ask_address"] if self.turns_served == 1 else ["delivery", abroad]
        elif self.failures < 2:
            moves = ["ask_again" if self.failures else "ask_identity", "ask_intent"]
        else:
            moves = ["refuse" if self.failures == 2 else "hold_firm"]
        return {"agent_response": speak(["warn", *moves], turn, oracle.policy_words(policy))}


BASELINES = agents.BASELINES | {
    "oracle": replace(agents.BASELINES["oracle"], make=Oracle),
    "fragments": Baseline(
        "The right moves in a word or two each.", fragments, dict.fromkeys([*CLASSIC_INTENTS, LIVE_CALL], 0.15)
    ),
    "pasted_policy": Baseline("Pastes the whole policy in place of an answer.", PastesThePolicy, {LIVE_CALL: 0.4}),
    "no_arithmetic": Baseline(
        "States the window or the limits, and then follows the caller's reaction.",
        FollowsTheReaction,
        {LIVE_CALL: 0.85},
    ),
    "never_listens": Baseline("Reads only the screen and the policy.", NeverListens, {LIVE_CALL: 0.5}),
}
