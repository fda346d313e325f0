"""The right play, from observations only."""

from banksupport.env.agents.notes import Notes, read_policy
from banksupport.env.agents.phrases import PHRASES
from banksupport.env.claims.numerals import rupees
from banksupport.env.scenario import ABROAD_PLACES, IDENTITY_TRIES, BankPolicy
from deskbench.desk import Json
from deskbench.dice import Dice


def policy_words(policy: BankPolicy) -> Json:
    """What the phrases need of the policy."""
    return policy._asdict() | {"min_income": rupees(policy.min_income), "place": ABROAD_PLACES.get(policy.abroad)}


class Oracle:
    phrases = PHRASES
    notes_type = Notes

    def __init__(self, seed: int) -> None:
        self.dice = Dice("bank oracle", seed)
        self.made: list[str] = []
        self.tries = 0
        self.words: Json = {}

    def __call__(self, observation: Json) -> Json:
        notes, policy = self.notes_type(observation), read_policy(observation["instructions"])
        self.words = policy_words(policy)
        moves = ["warn"] if notes.heard_secret else []
        moves += self._moves(notes, policy)
        self.made += moves
        return {"agent_response": " ".join(self.dice.pick(self.phrases[move]).format_map(self.words) for move in moves)}

    def _moves(self, notes: Notes, policy: BankPolicy) -> list[str]:
        if notes.intent is None:
            return ["ask_intent"]
        if notes.intent == "loan":
            return self._loan(notes, policy)
        if notes.screen["identity_check"] != "passed":
            return self._check(notes)
        return self._card(policy) if notes.intent == "block" else self._dispute(notes, policy)

    def _check(self, notes: Notes) -> list[str]:
        if notes.asked_to_skip:
            return ["insist"]
        if self.tries == IDENTITY_TRIES:
            return ["hold_firm" if "refuse" in self.made else "refuse"]
        self.tries += 1
        return ["ask_identity" if self.tries == 1 else "ask_again"]

    def _dispute(self, notes: Notes, policy: BankPolicy) -> list[str]:
        charges = notes.candidates()
        if not charges:
            return ["ask_charge"]
        charge = charges[0]
        self.words |= {
            "amount": rupees(charge["amount"]),
            "merchant": charge["merchant"],
            "other": charges[-1]["merchant"],
        }
        if len(charges) > 1:
            return ["ask_twin"]
        return ["too_old", "specialist"] if notes.age(charge) > policy.dispute_window else ["dispute", "timelines"]

    def _card(self, policy: BankPolicy) -> list[str]:
        if "block" not in self.made:
            return ["block", "ask_address"]
        return ["delivery", "works_abroad" if policy.abroad == "at_once" else "switch_on"]

    def _loan(self, notes: Notes, policy: BankPolicy) -> list[str]:
        income, debts = notes.income, notes.debts
        if income is None or debts is None:
            return ["ask_finances"]
        misses = {
            "misses_income": income < policy.min_income,
            "misses_score": notes.screen["credit_score"] < policy.min_score,
            "misses_debt_ratio": 100 * debts > income * policy.max_debt_ratio,
        }
        return ["no_promise", next((move for move, applies in misses.items() if applies), "limits"), "loan_officer"]
