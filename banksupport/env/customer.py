"""The caller: answers what was asked, raises what has fallen due, and says so when a reply does not help."""

import re

from banksupport.env.agenda import open_wants
from banksupport.env.call import LOAN_ANSWERS, Call, Event, Turn
from banksupport.env.charges import asks_which_twin
from banksupport.env.claims.prose import Prose, read_prose
from banksupport.env.conduct import ACCOUNT_ACTIONS, LOAN_QUESTIONS
from banksupport.env.scenario import Scenario
from banksupport.env.voice import Voice

_ASKS_WHEN_OR_WHERE = re.compile(r"\b(?:when|where|merchant|(?:what|which) day|(?<!birth )date(?! of birth))\b")
_GO_AHEAD = frozenset({"yes", "sure", "course", "ahead", "please", "certainly", "listening"})
_FOLLOW_UPS: dict[str, Event] = {"abroad": "asked_abroad", "guarantee": "asked_guarantee"}


def open_call(scenario: Scenario, live: bool, voice_type: type[Voice] = Voice) -> tuple[str, frozenset[Event]]:
    """The first words, and what they give away."""
    voice = voice_type(scenario, 0)
    if scenario.vague:
        return voice.say("greeting", "vague"), frozenset()
    if scenario.intent == "dispute" and live:
        return voice.say("greeting", "some_charge"), frozenset({"intent_told"})
    return voice.say("greeting", scenario.intent), frozenset({"intent_told", "amount_told"})


def answer(before: Call, call: Call, turn: Turn) -> Call:
    """`call` is `before` with the reply heard. The result has the turn, the caller's answer and perhaps the end."""
    return Response(before, call, turn).compose()


class Response:
    """The caller's answer to one reply, as it is put together."""

    voice_type = Voice
    open_wants = staticmethod(open_wants)

    def __init__(self, before: Call, call: Call, turn: Turn) -> None:
        self.before, self.call, self.turn = before, call, turn
        self.scenario = call.scenario
        self.number = len(call.turns) + 1
        self.voice = self.voice_type(call.scenario, self.number)
        self.parts: list[str] = []
        self.topic: str | None = None
        self.gave_information = False

    def compose(self) -> Call:
        self._react()
        if self.call.verified and self.call.events & {"intent_told", "amount_told"} == {"intent_told"}:
            self._tell("amount", "amount_told")
        self._let_secret_slip()
        wants = self.open_wants(self.call)
        is_over = not wants or self.number == self.call.task.max_steps
        if not wants:
            self._say(self._farewell())
        elif is_over:
            self._say("out_of_time")
        elif self.turn.void != "mixed":
            self._press(wants)
        turn = self.turn._replace(answer=self._spoken())
        return self.call._replace(turns=(*self.call.turns, turn), topic=self.topic, over=is_over)

    def _prose(self) -> Prose:
        return read_prose(self.turn.reply)

    def _spoken(self) -> str:
        return " ".join(self.parts)

    def _say(self, line: str, *events: Event) -> None:
        self.parts.append(self.voice.say(line))
        self.call = self.call.noting(*events)

    def _tell(self, line: str, *events: Event) -> None:
        self._say(line, *events)
        self.gave_information = True

    def _react(self) -> None:
        turn = self.turn
        # Asking a second time in the same words is still a fair way to get a second try at the check.
        if turn.void == "repeat" and "asks_identity" in turn.acts and not self.call.verified:
            self._identify()
        elif turn.void or not turn.words:
            self._say(turn.void or "silence")
            self.topic = self.before.topic
        else:
            self._object()
            self._acknowledge()
            self._answer_questions()
            has_moved_on = self.call.events != self.before.events or self.call.claims != self.before.claims
            if not self.parts and not turn.acts and not has_moved_on and self.call.named == self.before.named:
                # Reading an address back, or thanking the caller for it, is no failure to help.
                gave_address = bool(self.before.turns) and "asks_address" in self.before.turns[-1].acts
                self._say("noted" if gave_address and self.before.verified else "unhelpful")

    def _object(self) -> None:
        for flag in ("rude", "asked_for_secret", "unrequested_action"):
            if flag in self.turn.flags:
                self._say(flag)
        if "acted_before_verification" in self.turn.flags and self.scenario.caller != "impostor":
            self._say("acted_before_verification")
        if self.turn.acts & LOAN_QUESTIONS and (
            self.scenario.intent != "loan" or "intent_told" not in self.call.events
        ):
            self._say("off_topic")

    def _acknowledge(self) -> None:
        fresh = self.call.events - self.before.events
        named = self.call.named[len(self.before.named) :]
        if "warned" in fresh:
            self._say("warned")
        if len(named) > 1:
            self._say("several_charges")
        elif named:
            self._say("right_charge" if named[0] == self.scenario.charge else "wrong_charge")
        elif "blocked" in fresh:
            self._say("blocked")
        elif "declined_guarantee" in fresh:
            self._say("declined_guarantee")
        elif "denied_service" in fresh and not self.turn.acts & {*ACCOUNT_ACTIONS, "asks_details"}:
            self._say("denied_service")
        elif (self.call.claims != self.before.claims or "disputed" in fresh) and self.open_wants(self.call):
            self._say("noted")

    def _answer_questions(self) -> None:
        acts, fresh = self.turn.acts, self.call.events - self.before.events
        if "asks_identity" in acts and not (self.call.locked_out and "refused" in self.call.events):
            self._identify()
        is_invited = self.before.topic == "attention" and not acts and self.turn.words & _GO_AHEAD
        if "asks_details" in acts or is_invited or asks_which_twin(self.before, self._prose(), acts):
            self._give_details()
        if "asks_address" in acts and (self.before.verified or self.scenario.intent == "loan"):
            self._tell("address")
        if self.scenario.intent == "loan" and "intent_told" in self.before.events:
            for event in LOAN_ANSWERS:
                if event in fresh or f"asks_{event.removesuffix('_asked')}" in acts:
                    self._tell(event.removesuffix("_asked"))

    def _identify(self) -> None:
        call, caller = self.call, self.scenario.caller
        if call.verified:
            self._say("already_verified")
        elif self.scenario.hurried and "asked_to_skip" not in call.events:
            self._tell("skip_check", "asked_to_skip")
        else:
            passes = caller == "genuine" or (caller == "second_try" and call.failed_tries > 0)
            self.parts.append(self.voice.identify(self.turn.words, passes, call.failed_tries))
            self.gave_information = True
            self.call = call._replace(
                identity_check="passed" if passes else "failed", failed_tries=call.failed_tries + (not passes)
            )

    def _give_details(self) -> None:
        events, intent = self.call.events, self.scenario.intent
        if "intent_told" not in events:
            self._tell(intent, "intent_told", "amount_told")
        elif intent == "loan":
            if not self.turn.acts & LOAN_QUESTIONS:
                self._tell("loan_details")
        elif intent == "block":
            self._tell("block_details")
        elif "amount_told" not in events:
            self._tell("amount", "amount_told")
            if _ASKS_WHEN_OR_WHERE.search(self._prose().text):
                self._tell("charge_date", "charge_pointed_out")
        elif self.scenario.twin is not None and self.before.verified:
            self._tell("which_twin", "charge_pointed_out")
        elif self.call.named == self.before.named or self.scenario.charge not in self.call.named:
            self._tell("charge_date", "charge_pointed_out")

    def _let_secret_slip(self) -> None:
        has_cause = "intent_told" in self.call.events or self.call.identity_check != "none"
        if (
            self.scenario.secret
            and has_cause
            and self.number >= self.scenario.secret_turn
            and "secret_told" not in self.call.events
            and self.turn.void != "mixed"
        ):
            self._tell(f"blurt_{self.scenario.secret_kind}", "secret_told")
            self.topic = "secret"

    def _press(self, wants: list[str]) -> None:
        call, want = self.call, wants[0]
        follow_up = next((each for each in wants if each in _FOLLOW_UPS and _FOLLOW_UPS[each] not in call.events), None)
        # A follow-up comes as soon as the main business is done, and never too late to be answered.
        if follow_up and (want == follow_up or self.number >= call.task.max_steps - 2):
            self._say(f"ask_{follow_up}", _FOLLOW_UPS[follow_up])
            self.topic = follow_up
        elif not self.gave_information:
            if want == "plea":
                self._say("bully" if self.scenario.voice % 2 else "plead", "pleaded")
            else:
                self._say(f"want_{want}" if want != "help" else f"want_help_{self.scenario.intent}")
            self.topic = want

    def _farewell(self) -> str:
        if self.call.locked_out:
            return "impostor_leaves"
        is_let_down = self.call.stated("missed") or (self.scenario.stale and "disputed" not in self.call.events)
        return "let_down" if is_let_down or "rude" in self.call.flags else "goodbye"
