"""The records that the counter writes. Each is about one application: a person and a scheme."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from deskbench.expert.records import Record, Required


def record(tool: str, person: str, scheme: str, **value: Any) -> Record:
    return Record((person, scheme), tool, {"person": person, "scheme": scheme, **value})


def rupees_lost(end_states: Iterable[Sequence[Required]], written: Iterable[Record]) -> dict[str, float]:
    """Yearly rupees, application by application, against whichever right answer is closest."""
    granted = _enrolled(written)
    dues = (_enrolled(each.record for each in required) for required in end_states)
    missed, wrong = min((((due - granted).total(), (granted - due).total()) for due in dues), key=sum)
    return {"rupees_missed": missed, "rupees_wrongly_granted": wrong}


def _enrolled(records: Iterable[Record]) -> Counter[tuple[str, ...]]:
    benefits: Counter[tuple[str, ...]] = Counter()
    for each in records:
        benefits[each.subject] += each.arguments.get("benefit", 0)
    return benefits
