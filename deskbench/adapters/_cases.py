"""The rows of a trainer's dataset. A row is the reset options that name one case."""

from collections.abc import Sequence

from deskbench.cases import SPLIT_SIZES
from deskbench.desk import Json
from deskbench.errors import InvalidRequest
from deskbench.options import read_options

MAX_CASES = max(SPLIT_SIZES.values())


def name_cases(split: str, cases: int, seeds: int | Sequence[int] | None = None) -> list[Json]:
    """The first `cases` of the split, or else the given seeds."""
    if seeds is not None:
        rows = [{"seed": seed} for seed in ([seeds] if isinstance(seeds, int | str) else seeds)]
        if not rows:
            raise InvalidRequest("`seeds` is empty.", "seeds")
        for row in rows:
            read_options(row)
        return rows
    most = SPLIT_SIZES.get(split, MAX_CASES)
    if type(cases) is not int or not 1 <= cases <= most:
        raise InvalidRequest(f"The number of cases from {split!r} must be from 1 to {most}.", "cases")
    return [{"split": split, "index": index} for index in range(cases)]


def case_label(row: Json) -> str:
    return f"seed-{row['seed']}" if "seed" in row else f"{row['split']}-{row['index']}"
