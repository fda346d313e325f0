"""An episode's state, and what a task must supply to be played."""

from typing import NamedTuple, Protocol

from deskbench.desk import Case
from schemeenv.env.actions import Move

MAX_STEPS = 20
USEFUL, NOISY, REDUNDANT = "useful", "noise", "redundant"


class Finding(NamedTuple):
    """What a decision is worth before penalties, and why."""

    base: float
    outcome: str
    reason: str


class Visit(Protocol):
    """One case under its task's rules. `asked` holds the facts known and the papers requested, as `facts.BIT`."""

    @property
    def case(self) -> Case: ...

    @property
    def number(self) -> int | None: ...

    @property
    def instructions(self) -> str: ...

    @property
    def queries(self) -> tuple[str, ...]:
        """The fields and papers that may be asked for."""

    def helps(self, asked: int, name: str) -> bool:
        """Whether a first query for this field or paper is other than noise."""

    def show(self, paper: str) -> str: ...

    def pay(self, query: str, name: str) -> float:
        """The reward for a query that was `USEFUL`, `NOISY` or `REDUNDANT`."""

    def judge(self, asked: int, decision: Move) -> Finding: ...

    def wasted(self, steps: int) -> int: ...

    def settle(self, before: "State", finding: Finding, score: float) -> float:
        """The last step's reward."""

    def answer(self) -> str:
        """The right decision, explained."""


class State(NamedTuple):
    """Never changed once made, `known` included."""

    visit: Visit
    known: dict[str, str]
    missing: tuple[str, ...]
    asked: int
    notification: str
    steps: int = 0
    noise: int = 0
    redundant: int = 0
    query: str | None = None
    """How the last step counted, unless it was a decision."""
    finding: Finding | None = None
    score: float | None = None
