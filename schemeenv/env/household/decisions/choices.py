"""Which applications to keep, where schemes exclude one another or take only so many members."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from deskbench.desk import Json

Key = tuple[str, str]
"""A person and a scheme."""


def best_choices(benefits: Mapping[Key, int], register: Sequence[Key], rules: Json) -> list[tuple[Key, ...]]:
    """Every way to keep applications that gives the largest total."""
    limited = [
        key for key in benefits if not _allowed(key, [*register, *(each for each in benefits if each != key)], rules)
    ]
    free = tuple(key for key in benefits if key not in limited)
    totals = {kept: sum(benefits[key] for key in kept) for kept in _ways(limited, (), [*register, *free], rules)}
    best = max(totals.values())
    return [free + kept for kept, total in totals.items() if total == best]


def _ways(left: Sequence[Key], kept: tuple[Key, ...], held: Sequence[Key], rules: Json) -> Iterator[tuple[Key, ...]]:
    if not left:
        yield kept
        return
    if _allowed(left[0], [*held, *kept], rules):
        yield from _ways(left[1:], (*kept, left[0]), held, rules)
    yield from _ways(left[1:], kept, held, rules)


def _allowed(key: Key, beside: Collection[Key], rules: Json) -> bool:
    (person, scheme), exclusive = key, rules["choices.exclusive"]
    if scheme in exclusive and any(who == person and other in exclusive for who, other in beside):
        return False
    return scheme not in rules["choices.most"] or Counter(s for _, s in beside)[scheme] < rules["choices.most"][scheme]
