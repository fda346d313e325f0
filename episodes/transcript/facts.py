"""Plain JSON, such as a persona or the agent's screen, laid out for `episodes/parts/facts.html`."""

from typing import Any, NamedTuple

from deskbench.desk import Json

# The talk, the instructions and the grade show these already.
_SHOWN_ELSEWHERE = {"instructions", "metadata", "done", "reward", "task_id", "turn", "is_terminated", "grader_score"}
_SHOWN_ELSEWHERE |= {"notification", "customer_message", "conversation_history"}
_SHOWN_ELSEWHERE |= {"tool", "result", "error", "steps_left"}
_FOLDED_FROM = 24


class Fact(NamedTuple):
    """A name with a text, a table or further facts."""

    name: str
    text: str = ""
    parts: tuple["Fact", ...] = ()
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    @property
    def lines(self) -> int:
        return len(self.rows) + sum(part.lines for part in self.parts) or 1

    @property
    def is_folded(self) -> bool:
        return self.lines >= _FOLDED_FROM


def lay_out(facts: Json) -> tuple[Fact, ...]:
    """Single values first, and then the groups and tables. What is empty is left out."""
    found = [_fact(name.replace("_", " "), value) for name, value in facts.items() if value not in (None, [], {})]
    return tuple(sorted(found, key=lambda fact: bool(fact.parts or fact.rows)))


def _fact(name: str, value: Any) -> Fact:
    if isinstance(value, dict):
        return Fact(name, parts=parts) if (parts := lay_out(value)) else Fact(name, "none")
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        keys = list(dict.fromkeys(key for item in value for key in item))
        rows = tuple(tuple(in_words(item.get(key, "")) for key in keys) for item in value)
        return Fact(name, columns=tuple(key.replace("_", " ") for key in keys), rows=rows)
    if isinstance(value, list) and all(isinstance(item, list) for item in value):
        return Fact(name, rows=tuple(tuple(map(in_words, item)) for item in value))
    return Fact(name, in_words(value))


def in_words(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name.replace('_', ' ')}: {in_words(item)}" for name, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def screen_of(observation: Json) -> Json:
    """What an observation shows besides the talk."""
    return {name: value for name, value in observation.items() if name not in _SHOWN_ELSEWHERE}


def screen_changes(before: Json, after: Json, reply: str) -> list[Fact]:
    """The single values that a step changed on the screen, less those that its reply names."""
    was = _single_values(screen_of(before))
    return [
        Fact(name.replace("_", " "), in_words(value))
        for name, value in _single_values(screen_of(after)).items()
        if value != was.get(name) and name not in reply
    ]


def _single_values(screen: Json) -> Json:
    groups = (value if isinstance(value, dict) else {name: value} for name, value in screen.items())
    return {name: value for group in groups for name, value in group.items() if not isinstance(value, dict | list)}
