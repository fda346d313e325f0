"""Plain JSON objects whose keys can also be read as attributes."""

from typing import Any


class Record(dict[str, Any]):
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"No field {name!r}. Valid: {', '.join(self)}.") from None


def as_record(value: Any) -> Any:
    """A deep copy in which every object is a `Record`."""
    if isinstance(value, dict):
        return Record({key: as_record(item) for key, item in value.items()})
    return [as_record(item) for item in value] if isinstance(value, list) else value
