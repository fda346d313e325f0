"""An episode of an expert task: the world that a case builds, what a tool replies, and the state between calls."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from deskbench.desk import Json
from deskbench.expert.handbook import Handbook
from deskbench.expert.records import Record, Required, Written
from deskbench.expert.setting import Setting


class Reply(NamedTuple):
    text: str
    meaning: Any = None
    """What the text says, as data, for the oracle. It holds nothing that the text does not."""
    shows: tuple[str, ...] = ()
    """The names of the facts that the text shows, for `Required.facts`."""
    record: Record | None = None
    fault: tuple[str, str] | None = None
    """A critical fault's flag, and a sentence on why. The text must not hint at it."""


class World(ABC):
    """All that a case's facts say. It never changes, though it may work things out on first use."""

    def __init__(self, facts: Json) -> None:
        self.facts = facts
        self.setting = Setting(**facts["setting"])

    @property
    @abstractmethod
    def handbook(self) -> Handbook: ...

    @property
    @abstractmethod
    def opening(self) -> Reply:
        """What the agent first sees, above the handbook's contents."""

    @property
    @abstractmethod
    def end_states(self) -> Sequence[Sequence[Required]]:
        """Each set of records that is wholly right. None is empty."""

    def figures(self, written: Sequence[Record]) -> Mapping[str, float]:
        """Named amounts for the grade, beside its score."""
        return {}


WorldT = TypeVar("WorldT", bound=World)


class Visit(Generic[WorldT]):
    """The state. `after` gives the next one, and nothing changes one that exists."""

    __slots__ = ("call", "error", "faults", "finished", "reply", "shown", "steps", "world", "written")

    def __init__(self, world: WorldT, reply: Reply) -> None:
        self.world = world
        self.reply = reply
        self.call: Json | None = None
        """The action that `reply` answers."""
        self.error = False
        self.steps = 0
        self.shown = frozenset(reply.shows)
        self.written: tuple[Written, ...] = ()
        self.faults: Mapping[str, str] = {}
        self.finished = False

    def after(self, call: Json, reply: Reply, error: bool = False, finished: bool = False) -> "Visit[WorldT]":
        visit = Visit(self.world, reply)
        visit.call, visit.error, visit.finished, visit.steps = call, error, finished, self.steps + 1
        visit.shown |= self.shown
        visit.written = (*self.written, Written(reply.record, self.shown)) if reply.record else self.written
        visit.faults = dict([reply.fault]) | dict(self.faults) if reply.fault else self.faults
        return visit
