"""An episode's state, and what a task must supply to be played."""

from typing import NamedTuple, Protocol

from deskbench.desk import Case
from deskbench.verdict import Verdict
from schemeenv.env.actions import Move

MAX_STEPS = 20
USEFUL, NOISY, REDUNDANT = "useful", "noise", "redundant"


class Finding(NamedTuple):
    """What a decision is worth before penalties, and why."""

    base: float
    outcome: str
    reason: str


class CostlyStep(NamedTuple):
    number: int
    cause: str
    """`NOISY`, `REDUNDANT` or `actions.INVALID`."""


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

    @property
    def hides_noise(self) -> bool:
        """Whether the agent learns only at the end which of its valid queries were noise."""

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

    def closing(self, state: "State", finding: Finding) -> str:
        """The last notification. `state` has the last step's query, if it made one."""

    def grade(self, state: "State") -> Verdict: ...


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
    costly_steps: tuple[CostlyStep, ...] = ()
