"""The rows of a trainer's dataset. A row is the reset options that name one case."""

from collections.abc import Mapping, Sequence
from typing import Any

from deskbench.cases import SPLIT_SIZES
from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.options import ResetOptions, read_options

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


def row_options(row: Mapping[str, Any], nested: Mapping[str, Any] | None = None) -> Json:
    """The columns of a row that are reset options, with `nested`, which holds nothing else. None is an empty cell."""
    options = {name: value for name, value in (nested or {}).items() if value is not None}
    for name in ResetOptions.model_fields:
        if (value := row.get(name)) is not None and options.setdefault(name, value) != value:
            raise InvalidRequest(f"A row has `{name}` twice: {quoted(value)} and {quoted(options[name])}.", name)
    return options


def require_named_case(row: Json) -> None:
    if row.get("seed") is None and row.get("split") is None:
        raise InvalidRequest("A row needs `seed`, or `split` and `index`, so that a group plays one case.", "seed")


def case_label(row: Json) -> str:
    return f"seed-{row['seed']}" if "seed" in row else f"{row['split']}-{row['index']}"
