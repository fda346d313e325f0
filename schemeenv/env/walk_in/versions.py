"""The versions of `walk_in`. They share their cases, and a team's own rulebook has one version for each of them."""

from collections.abc import Callable

from deskbench.desk import Case
from schemeenv.env.state import State
from schemeenv.env.walk_in import visit

STARTS: dict[int, Callable[[Case], State]] = {1: visit.start}
"""For each version, the oldest first, how a case is opened. The state's `Visit` then decides all that is paid."""
