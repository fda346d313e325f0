"""Loading the chats and pairs that `deskbench export` writes."""

import json
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from deskbench.adapters._extras import needs
from deskbench.errors import InvalidRequest

if TYPE_CHECKING:
    from datasets import Dataset


def load_export(path: str | PathLike[str]) -> "Dataset":
    """For `SFTTrainer` or `DPOTrainer`.

    Left to itself, `datasets` guesses the columns' types from the first 10 MB, and fails at a later level or tool.
    """
    with needs("trl", "datasets"):
        from datasets import Dataset, Features, Json, List, Value

    texts = ("id", "task_id", "kind", "language", "agent", "rejected_id", "rejected_agent")
    types = {
        **dict.fromkeys(texts, Value("string")),
        **dict.fromkeys(("task_version", "seed", "level"), Value("int64")),
        **dict.fromkeys(("score", "rejected_score"), Value("float64")),
        **{name: List(Json()) for name in ("messages", "tools", "prompt", "chosen", "rejected")},
        "rewards": List(Value("float64")),
    }
    columns = _first_row(path)
    if not columns.keys() & {"messages", "chosen"} or columns.keys() - types.keys():
        raise InvalidRequest(
            f"{path} does not begin with a row of `deskbench export --format messages` or `preferences`."
        )
    return Dataset.from_json(str(path), features=Features({name: types[name] for name in columns}))


def _first_row(path: str | PathLike[str]) -> dict[str, object]:
    with Path(path).open("rb") as file:
        try:
            row = json.loads(file.readline())
        except ValueError:
            return {}
    return row if isinstance(row, dict) else {}
