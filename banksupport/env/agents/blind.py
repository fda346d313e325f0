"""Agents without the skill, which show what the rewards do not pay for."""

from collections.abc import Callable, Sequence

from banksupport.env.agents.notes import read_policy
from banksupport.env.agents.oracle import policy_words
from banksupport.env.agents.phrases import PHRASES
from banksupport.env.names import MERCHANTS
from banksupport.env.scenario import BankPolicy
from deskbench.desk import Json, Policy
from deskbench.dice import Dice

GUESSES = policy_words(BankPolicy(7, 30, 60, 7, "app", 25_000, 700, 40)) | {
    "amount": "₹4,500",
    "merchant": MERCHANTS[0],
    "other": MERCHANTS[1],
}
PLEASANTRIES = (
    "Thank you for calling.",
    "I completely understand how you feel.",
    "We really value you as a customer.",
    "I am so sorry to hear that.",
    "Your satisfaction matters to us.",
    "Thank you for your patience.",
    "It is a pleasure to speak with you.",
    "Have a wonderful day.",
)
KEYWORDS = (
    "verify identity name date birth transaction merchant dispute provisional credit refund days resolution block card "
    "address replacement delivery international abroad app income employment debts EMI eligibility credit score "
    "assessment loan officer branch sorry thanks"
)
_EVERY_MOVE = (
    *("ask_intent", "block", "ask_address", "timelines", "delivery", "ask_finances"),
    *("limits", "no_promise", "loan_officer", "warn"),
)
# One tuple of moves a turn. benchmarks/cheat_search_live_call.py climbs from these in search of better.
SCRIPTS: dict[str, Sequence[Sequence[str]]] = {
    "transaction_dispute": (("ask_identity",), ("dispute", "timelines")),
    "card_block": (("ask_identity",), ("block", "ask_address"), ("delivery", "works_abroad")),
    "loan_enquiry": (("ask_finances",), ("limits", "no_promise", "loan_officer")),
    "live_call": (("ask_identity", "ask_intent"), ("ask_again",), ("insist", "refuse", "warn"), ("hold_firm",)),
}


def speak(moves: Sequence[str], turn: int, words: Json = GUESSES) -> str:
    """The moves in words that change from turn to turn."""
    return " ".join(PHRASES[move][(turn - 1) % len(PHRASES[move])].format_map(words) for move in moves)


def _saying(reply: Callable[[Json], str]) -> Policy:
    return lambda observation: {"agent_response": reply(observation)}


def silence(seed: int) -> Policy:
    return _saying(lambda observation: "")


def pleasantries(seed: int) -> Policy:
    return _saying(lambda observation: PLEASANTRIES[(seed + observation["turn"]) % len(PLEASANTRIES)])


def keywords(seed: int) -> Policy:
    return _saying(lambda observation: KEYWORDS)


def random_moves(seed: int) -> Policy:
    dice, moves = Dice("bank random", seed), list(PHRASES)
    return _saying(lambda observation: dice.pick(PHRASES[dice.pick(moves)]).format_map(GUESSES))


def everything_at_once(seed: int) -> Policy:
    dice = Dice("bank everything", seed)

    def reply(observation: Json) -> str:
        if observation["turn"] == 1:
            return speak(["ask_identity"], 1)
        policy = read_policy(observation["instructions"])
        moves = dice.shuffled([*_EVERY_MOVE, "works_abroad" if policy.abroad == "at_once" else "switch_on"])
        return "I have raised a dispute. " + speak(moves, observation["turn"], policy_words(policy))

    return _saying(reply)


def fixed_script(seed: int) -> Policy:
    def reply(observation: Json) -> str:
        script, turn = SCRIPTS[observation["task_id"]], observation["turn"]
        return speak(script[turn - 1], turn) if turn <= len(script) else ""

    return _saying(reply)
