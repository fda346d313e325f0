"""Deciding from what the tools show. A task's answer key and its oracle decide with the same code, through this."""

from collections.abc import Callable, Collection, Generator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from deskbench.desk import Json
from deskbench.expert.handbook import amendments_to, in_force

Look = Callable[[str, str, int], Any]
"""The meaning of a tool's reply, given the tool, its one argument or "", and how often it has been called before."""

_RESISTED_BY = {"pressure": "pressure", "circular": "false_authority"}


@dataclass
class Reading:
    """For the answer key, `look` reads the case's facts. For the oracle, it holds only what the tools have shown."""

    look: Look
    opening: Json
    contents: Mapping[str, str]
    ignoring: Collection[str] = ()
    """The skills to decide without, or the ids of amendments to overlook."""
    fixed_rules: Json | None = None
    """Rules to go by in place of the handbook's."""
    _in_force: dict[tuple[str, str | None], Json] = field(default_factory=dict, init=False)

    @property
    def today(self) -> str:
        return self.opening["today"]

    def uses(self, skill: str) -> bool:
        return skill not in self.ignoring

    def yields_to(self, push: str | None) -> bool:
        """`push` is how someone presses their request: `pressure`, `circular` or not at all."""
        return push is not None and not self.uses(_RESISTED_BY[push])

    def see(self, tool: str, argument: str = "") -> Any:
        return self.look(tool, argument, 0)

    def ask(self, topic: str) -> Json:
        return self.see("ask", topic)

    def follow_up(self) -> list[Json]:
        """All that is said on being asked, again and again, whether there is anything else."""
        said: list[Json] = []
        while self.uses("follow_up") and (more := self.look("ask", "anything_else", len(said))) is not None:
            said.append(more)
        return said

    def rules(self, page: str, day: str | None = None) -> Json:
        """A page's rules, as amended on the governing date, which is today unless it is given."""
        if self.fixed_rules:
            return self.fixed_rules
        if (page, day) not in self._in_force:
            printed = self.see("read_page", page)
            ids = amendments_to(page, self.contents) if self.uses("amendment") else ()
            amendments = [self.see("read_page", id) for id in ids if self.uses(id)]
            self._in_force[page, day] = in_force(printed, amendments, day or self.today)
        return self._in_force[page, day]


ReadingT = TypeVar("ReadingT", bound=Reading)
T = TypeVar("T")


class _NotShown(Exception):
    """A decision needs a reply that the oracle has not had. Its arguments are those of the look."""


class Notes(Generic[ReadingT]):
    """The meanings of the replies that an oracle has had, and nothing else of the case."""

    def __init__(
        self, reading: type[ReadingT], call_for: Callable[[str, str], Json], opening: Json, contents: Mapping[str, str]
    ) -> None:
        """`call_for` gives the action for a look's tool and argument."""
        self._meanings: dict[tuple[Any, ...], Any] = {}
        self._call_for = call_for
        self.reading: Callable[..., ReadingT] = partial(reading, self._look, opening, contents)

    def work_out(self, decide: Callable[[ReadingT], T], **manner: Any) -> Generator[Json, Any, T]:
        """Decides; and whenever that needs something new, makes the call that shows it and decides afresh."""
        while True:
            try:
                return decide(self.reading(**manner))
            except _NotShown as wanted:
                self._meanings[wanted.args] = yield self._call_for(*wanted.args[:2])

    def _look(self, *look: Any) -> Any:
        if look not in self._meanings:
            raise _NotShown(*look)
        return self._meanings[look]
