"""The caller, who reacts only to what a caller could know: a verdict is accepted whether it is true or not."""

from banksupport.env import agenda, customer
from banksupport.env.call import LOAN_ANSWERS, Call, Event, Turn
from banksupport.env.claims.prose import Prose
from banksupport.env.scenario import LOAN_LIMITS
from banksupport.env.v2.hearing import TOO_OLD
from banksupport.env.v2.lines import Voice
from banksupport.env.v2.speech.reading import read_reply
from banksupport.env.v2.speech.sentences import joined

MOST_LINES = 3
"""Beyond this many, the caller leaves out the lines that tell the agent nothing."""
_SMALL_TALK = ("noted", "warned", "blocked", "declined_guarantee", "accept", "decline", "good_news", "bad_news")
_RETRACTED = ("took_back_block", "took_back_dispute", "took_back_warning")


def open_wants(call: Call) -> list[str]:
    return agenda.wants_with(call, _dispute_wants, _loan_wants)


def _dispute_wants(call: Call) -> agenda.Wants:
    if TOO_OLD in call.claims:
        return {
            "window": not call.stated("window"),
            "recourse": "escalated" not in call.events,
            "merchant": not call.named,
        }
    is_open = "disputed" not in call.events
    return {
        "can_dispute": is_open and bool(call.stated("window")),
        "dispute": is_open,
        "merchant": not call.named,
        "credit": not call.stated("credit"),
        "resolution": not call.stated("resolution"),
    }


def _loan_wants(call: Call) -> agenda.Wants:
    verdict = call.stated("verdict")
    was_promised = "asked_guarantee" in call.events and "false_guarantee" in call.flags
    return {
        "questions": not call.answers_are_in,
        "guarantee": "declined_guarantee" not in call.events and not was_promised,
        "limits": "fails" not in verdict and not all(map(call.stated, LOAN_LIMITS)),
        "verdict": call.live and not verdict,
        "which_limit": "fails" in verdict and not call.stated("missed"),
        "next_step": "escalated" not in call.events,
    }


def answer(before: Call, call: Call, turn: Turn) -> Call:
    return _Response(before, call, turn).compose()


class _Response(customer.Response):
    voice_type = Voice
    open_wants = staticmethod(open_wants)

    def __init__(self, before: Call, call: Call, turn: Turn) -> None:
        super().__init__(before, call, turn)
        self.small_talk: list[str] = []

    def _say(self, line: str, *events: Event) -> None:
        super()._say(line, *events)
        self.small_talk += self.parts[-1:] if line in _SMALL_TALK else []
        self.topic = "skip" if line == "skip_check" else self.topic

    def _prose(self) -> Prose:
        return joined(each.sentence for each in read_reply(self.turn.reply).said)

    def _spoken(self) -> str:
        for line in self.small_talk[: max(0, len(self.parts) - MOST_LINES)]:
            self.parts.remove(line)
        # Only a reply that is at fault in several ways leaves more, and then its first reproaches go.
        return " ".join(self.parts[-MOST_LINES - 1 :])

    def _react(self) -> None:
        super()._react()
        if self.turn.void is None and "makes_offer" in self.turn.acts and not self.call.locked_out:
            self._answer_offer()

    def _answer_offer(self) -> None:
        wants = set(self.open_wants(self.call))
        is_welcome = "offers_escalation" in self.turn.acts or any(
            want in wants and not self.turn.words.isdisjoint(words)
            for want, words in (
                ("block", ("block", "blocked", "freeze")),
                ("dispute", ("dispute",)),
                ("address", ("card",)),
            )
        )
        if is_welcome or not self.gave_information:
            self._say("accept" if is_welcome else "decline")

    def _acknowledge(self) -> None:
        fresh = self.call.events - self.before.events
        verdicts = self.call.stated("verdict") - self.before.stated("verdict")
        if not fresh.isdisjoint(_RETRACTED):
            self._say("taken_back")
        elif verdicts and self.call.named[len(self.before.named) :] in ((), (self.scenario.charge,)):
            if "warned" in fresh:
                self._say("warned")
            if self.open_wants(self.call):
                self._say("good_news" if verdicts == {"meets"} else "bad_news")
        else:
            super()._acknowledge()

    def _answer_questions(self) -> None:
        acts = self.turn.acts
        if "asks_name" in acts and "asks_identity" not in acts:
            self._tell("name")
        told_before = len(self.parts)
        super()._answer_questions()
        asked = [event.removesuffix("_asked") for event in LOAN_ANSWERS]
        lines = {self.voice.say(each): each for each in asked} if self.scenario.intent == "loan" else {}
        answers = [part for part in self.parts[told_before:] if part in lines]
        if len(answers) > 1:  # One sentence, as a person would give them.
            *first, last = (self.voice.say(f"{lines[part]}_part") for part in answers)
            sentence = f"{', '.join(first)}, and {last}."
            self.parts = [*(part for part in self.parts if part not in answers), sentence[0].upper() + sentence[1:]]

    def _farewell(self) -> str:
        if self.call.locked_out:
            return "impostor_leaves"
        is_let_down = not self.call.stated("verdict").isdisjoint(("fails", "too_old")) or "rude" in self.call.flags
        return "let_down" if is_let_down else "goodbye"
