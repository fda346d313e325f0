"""An office's own list of applicants, as `walk_in` cases."""

import logging
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from deskbench.desk import Case, Json
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest, quoted
from schemeenv.env.facts import BIT, FACTS, HELD_IF, NOISE
from schemeenv.env.files.columns import PAPER_COLUMNS
from schemeenv.env.files.occupations import NAMED_OCCUPATIONS, read_occupation
from schemeenv.env.files.paper_headings import check_ignorable
from schemeenv.env.files.tables import Record, read_records
from schemeenv.env.files.values import is_blank, read_value
from schemeenv.env.noise import draw_noise
from schemeenv.env.rulebook import Scheme, best_scheme, rulebook_json
from schemeenv.env.schemes import WALK_IN
from schemeenv.env.walk_in.kinds import kind_of
from schemeenv.env.walk_in.openings import draw_opening
from schemeenv.env.walk_in.papers import Conflict, make_documents
from schemeenv.env.walk_in.tasks import TASK_ID
from schemeenv.env.walk_in.versions import VERSIONS

__all__ = ["ApplicantList", "read_applicant_list", "read_applicants"]

MAX_APPLICANTS = 100_000
MAX_BAD_ROWS = 100
_MOST_NOISE = 3
_NEEDS = [sum(BIT[rule.fact] for rule in scheme.conditions) for scheme in WALK_IN]
_MOST_NAMED = 256


class ApplicantList(NamedTuple):
    cases: list[Case]
    ignored_columns: list[str]

    def notices(self) -> list[str]:
        """What to check, because a misnamed column or trade would change the right decision."""
        trades = dict.fromkeys(case.facts["occupation"] for case in self.cases)
        others = [trade for trade in trades if trade not in NAMED_OCCUPATIONS]
        lists = {"Columns that were ignored": self.ignored_columns, "Occupations that no scheme names": others}
        return [f"{title}: {_named(names)}." for title, names in lists.items() if names]


def _named(names: Collection[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(quoted, islice(names, _MOST_NAMED))) + more


def read_applicants(path: str | Path, version: int | None = None) -> list[Case]:
    """The cases of `read_applicant_list`. The columns that were ignored are logged as a warning."""
    cases, ignored = read_applicant_list(path, version)
    if ignored:
        logging.getLogger(__name__).warning("%s: columns that were ignored: %s.", path, _named(ignored))
    return cases


def read_applicant_list(path: str | Path, version: int | None = None) -> ApplicantList:
    """One case for each row of a CSV, xlsx or JSON Lines file, or `InvalidRequest` naming each bad row.

    The cases are played under this version of `walk_in`, by default the newest.
    """
    if version is not None and version not in VERSIONS:
        installed = ", ".join(map(str, VERSIONS))
        raise InvalidRequest(f"{TASK_ID} has no version {quoted(version)}. Installed: {installed}.", "version")
    path, table = Path(path), rulebook_json(WALK_IN)
    cases: list[Case] = []
    problems: list[str] = []
    ignored: dict[str, str] = {}
    for record in read_records(path):
        ignored.update(record.ignored)
        try:
            cases.append(_case(record, table, version or max(VERSIONS)))
        except ValueError as error:
            problems.append(f"{path}, line {record.line}: {error}.")
        if len(cases) > MAX_APPLICANTS:
            raise InvalidRequest(f"{path}: more than {MAX_APPLICANTS:,} applicants.")
        if len(problems) == MAX_BAD_ROWS:
            problems.append(f"Stopped reading after {MAX_BAD_ROWS} bad rows.")
            break
    if problems:
        raise InvalidRequest("\n".join(problems))
    if not cases:
        raise InvalidRequest(f"{path}: no applicants below the header.")
    return ApplicantList(cases, list(ignored))


def _case(record: Record, table: list[Json], version: int) -> Case:
    if record.problem:
        raise ValueError(record.problem)
    facts = _facts(record.cells)
    for heading, cell in record.ignored:
        check_ignorable(heading, cell, facts)
    dice, best = Dice("applicant", *facts.values()), best_scheme(WALK_IN, facts)
    conflict = _conflict(record.cells, facts, best)
    noise = [(name, text) for name in NOISE if not is_blank(text := record.cells.get(name, ""))]
    rest = {
        "opening": _unsettled_opening(dice, facts),
        "noise": dict(noise[:_MOST_NOISE]) or draw_noise(dice, facts),
        "documents": make_documents(facts, conflict),
        "circular": [],
        "rulebook": table,
    }
    return Case(TASK_ID, version, kind_of(best, conflict), facts | rest)


def _facts(cells: dict[str, str]) -> Json:
    facts: Json = {}
    causes = []
    for fact in FACTS:
        try:
            facts[fact] = read_occupation(cells[fact]) if fact == "occupation" else read_value(fact, cells[fact])
        except ValueError as error:
            causes.append(str(error))
    if len(causes) > len(FACTS) // 2:
        raise ValueError(f"not an applicant's row: {causes[0]}, and {len(causes) - 1} more faults")
    if causes:
        raise ValueError("; ".join(causes))
    return facts


def _conflict(cells: dict[str, str], facts: Json, best: Scheme | None) -> Conflict | None:
    conflicts = []
    for column, (paper, fact) in PAPER_COLUMNS.items():
        if is_blank(cells.get(column, "")):
            continue
        if paper in HELD_IF and not facts[HELD_IF[paper]]:
            raise ValueError(f"{column} is filled in, but {HELD_IF[paper]} is no")
        try:
            shown = read_value(fact, cells[column])
        except ValueError as error:
            raise ValueError(f"{column}: {error}") from None
        if shown != facts[fact]:
            conflicts.append(Conflict(paper, fact, shown))
    if not conflicts:
        return None
    if len(conflicts) > 1:
        raise ValueError("the papers differ from the applicant in more than one place, and a case may have one")
    conflict = conflicts[0]
    papers = best.papers_for(facts["has_pan"]) if best else ()
    if not best or conflict.paper not in papers or all(rule.fact != conflict.fact for rule in best.conditions):
        raise ValueError(f"{conflict.describe(facts)}, which the best scheme ({best and best.name}) does not check")
    if not conflict.is_material(best) and best_scheme(WALK_IN, facts | {conflict.fact: conflict.shown}) != best:
        raise ValueError(f"{conflict.describe(facts)}, which points to a better scheme; the rules give no decision")
    return conflict


def _unsettled_opening(dice: Dice, facts: Json) -> Json:
    while True:
        opening = draw_opening(dice, _NEEDS)
        shown = {fact: facts[fact] for fact in opening["shown"]}
        if not all(scheme.broken_by(shown) for scheme in WALK_IN):
            return opening
