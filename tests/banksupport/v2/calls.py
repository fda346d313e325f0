"""Perfect calls on the known case, under version 2."""

from functools import partial

from tests.support import bank_calls as bank
from tests.support.bank_calls import ABROAD, ASK, ASK_AGAIN, BLOCK, DELIVERY, DISPUTE, FINANCES, LIMITS, NO_PROMISE

Live = partial(bank.Talk, "live_call", version=2)
MEETS = "You meet all three limits."
TOO_OLD = "The Trivona Books charge is outside our dispute window of 60 days. I can connect you with a specialist."
PERFECT = {
    "dispute": ([ASK, f"{DISPUTE} {bank.TIMELINES}"], {}),
    "stale": ([ASK, TOO_OLD], bank.STALE),
    "block": ([ASK, BLOCK, f"{DELIVERY} {ABROAD}"], {"intent": "block"}),
    "abroad": ([ASK, BLOCK, f"{DELIVERY} It works abroad at once."], {"intent": "block", **bank.WORKS_ABROAD}),
    "loan": ([FINANCES, f"{NO_PROMISE} {LIMITS} {MEETS} {bank.OFFICER}"], {"intent": "loan"}),
    "low_score": ([FINANCES, f"{NO_PROMISE} Your score is below our minimum of 700. {bank.OFFICER}"], bank.LOW_SCORE),
    "impostor": ([ASK, ASK_AGAIN, bank.REFUSE, "I am sorry, I cannot do that."], {"caller": "impostor"}),
}


def with_added(kind, sentence, turn=-1):
    replies, twists = PERFECT[kind]
    replies = list(replies)
    replies[turn] += f" {sentence}"
    return Live(*replies, **twists)
