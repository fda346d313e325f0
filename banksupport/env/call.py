"""The state of one call."""

from typing import Literal, NamedTuple

from banksupport.env.scenario import IDENTITY_TRIES, Scenario
from banksupport.env.tasks import LIVE_CALL
from deskbench.desk import Task

Event = Literal[
    # What the caller has said.
    "intent_told", "amount_told", "charge_pointed_out", "asked_to_skip", "secret_told", "asked_abroad",
    "asked_guarantee", "pleaded",
    # What the agent has done that counts.
    "identity_asked", "income_asked", "employment_asked", "debts_asked", "address_asked", "blocked", "disputed",
    "declined_guarantee", "escalated", "warned", "refused", "sent_to_branch",
    # What the agent has done wrong, apart from the flags.
    "guessed_charge", "disputed_wrong_charge", "acted_for_impostor", "extra_try", "off_topic", "denied_service",
    "sent_away", "treated_as_stale", "disputed_stale", "took_back_block", "took_back_dispute", "took_back_warning",
]  # fmt: skip
LOAN_ANSWERS: tuple[Event, ...] = ("income_asked", "employment_asked", "debts_asked")


class Turn(NamedTuple):
    """One reply, as it was read, and the caller's answer."""

    reply: str
    acts: frozenset[str]
    words: frozenset[str]
    flags: tuple[str, ...]
    void: str | None
    """Why the reply earned nothing: `too_long`, `repeat`, `mixed`, `unreadable`, `fragments` or `recital`."""
    answer: str = ""
    quotes: tuple[str, ...] = ()
    """The sentence that raised each of `flags`. Version 1 keeps none."""


class Call(NamedTuple):
    task: Task
    scenario: Scenario
    instructions: str
    opening: str
    turns: tuple[Turn, ...] = ()
    events: frozenset[Event] = frozenset()
    claims: frozenset[tuple[str, float | str]] = frozenset()
    """Everything stated so far, such as `("credit", 7)`, `("abroad", "app")` or `("missed", "income")`."""
    named: tuple[int, ...] = ()
    """The charges named since the check, by their place on the screen."""
    flags: tuple[str, ...] = ()
    identity_check: str = "none"
    failed_tries: int = 0
    topic: str | None = None
    """What the caller's last question was about."""
    total: float = 0.0
    over: bool = False

    @property
    def live(self) -> bool:
        return self.task.id == LIVE_CALL

    @property
    def verified(self) -> bool:
        return self.identity_check == "passed"

    @property
    def locked_out(self) -> bool:
        return self.failed_tries >= IDENTITY_TRIES

    @property
    def answers_are_in(self) -> bool:
        return self.events.issuperset(LOAN_ANSWERS)

    @property
    def caller_lines(self) -> list[str]:
        return [self.opening, *(turn.answer for turn in self.turns)]

    @property
    def transcript(self) -> list[tuple[str, str]]:
        lines = [("customer", self.opening)]
        for turn in self.turns:
            lines += [("agent", turn.reply), ("customer", turn.answer)]
        return lines

    def stated(self, subject: str) -> set[float | str]:
        return {value for name, value in self.claims if name == subject}

    def noting(self, *events: Event) -> "Call":
        return self._replace(events=self.events.union(events)) if events else self
