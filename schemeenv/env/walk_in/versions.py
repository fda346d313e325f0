"""The versions of `walk_in`. They share all but the held-back cases. An own rulebook has a version for each."""

from collections.abc import Callable
from typing import NamedTuple

from deskbench.desk import Case, Json
from schemeenv.env.chat import new_part_of_turn, whole_turn
from schemeenv.env.state import State
from schemeenv.env.walk_in import visit, visit_v2


class Version(NamedTuple):
    start: Callable[[Case], State]
    """Opens a case. The state's `Visit` then decides all that is said and paid."""
    describe_turn: Callable[[Json], str]
    holds_back: bool = False


VERSIONS = {1: Version(visit.start, whole_turn), 2: Version(visit_v2.start, new_part_of_turn, holds_back=True)}
"""The oldest first."""
