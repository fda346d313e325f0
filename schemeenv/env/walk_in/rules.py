"""The rules in force for one case, and the instructions that tell them."""

from functools import lru_cache
from typing import NamedTuple

import orjson

from deskbench.desk import Json
from schemeenv.env.actions import ACTIONS_TEXT
from schemeenv.env.facts import BIT
from schemeenv.env.rulebook import Rulebook, rulebook_from_json, rulebook_text
from schemeenv.env.walk_in.circulars import Circular, amended, circular_from_json, circular_text

_ROLE = f"""You run a Common Service Centre counter and decide one application for a welfare scheme.
{ACTIONS_TEXT}
Fields: those in missing_data. not_nps means not in the National Pension System. Incomes are rupees a month.
Documents: aadhaar_card shows age; income_certificate income and family_income; bank_passbook has_epfo and \
is_govt_employee; pan_card is_income_tax_payer and is_govt_employee.
Only evidence counts. A field is known only when it is in known_profile, never from a document or by inference.
- Approve a scheme when all its conditions are known to hold, has_pan is known, you have seen its papers (and pan_card \
if has_pan=True), they break none of its conditions, and every higher scheme is known to fail. If only the last is \
lacking you get half, or 0 if the case needed escalating.
- Escalate when a scheme's conditions are all known to hold, every higher scheme is known to fail, and a document you \
have seen breaks one of its conditions. A difference that breaks none is harmless.
- Reject when every scheme is known to fail.
Any other decision, or none, scores 0. A scheme is open if no known field fails it and no higher scheme has all its \
conditions known to hold. A query is free if it names a condition or paper of an open scheme, or, while any scheme is \
open, has_pan or pan_card (unless has_pan is known to be False). Any other query or invalid action costs 0.08. A \
repeat, or a field already known, costs 0.05.
Schemes, best first (limits are inclusive):"""


class Rules(NamedTuple):
    rulebook: Rulebook
    """As the circular amends it."""
    instructions: str
    circular: str
    needs: tuple[int, ...]
    """For each scheme, the facts of its conditions."""
    names: tuple[int, ...]
    """For each scheme, those facts and its papers."""

    @property
    def text(self) -> str:
        """The table and then any circular: the part of the instructions that no version words anew."""
        return self.instructions[len(_ROLE) + 1 :]


def rules_of(facts: Json) -> Rules:
    return _rules(orjson.dumps(facts["rulebook"]), circular_from_json(facts["circular"]))


@lru_cache(maxsize=1024)
def _rules(table: bytes, circular: Circular) -> Rules:
    if not circular:
        rulebook = rulebook_from_json(orjson.loads(table))
        needs = tuple(sum(BIT[rule.fact] for rule in scheme.conditions) for scheme in rulebook)
        names = tuple(need + sum(map(BIT.__getitem__, s.papers)) for need, s in zip(needs, rulebook, strict=True))
        return Rules(rulebook, f"{_ROLE}\n{rulebook_text(rulebook)}", "", needs, names)
    plain = _rules(table, ())
    rulebook, text = amended(plain.rulebook, circular), circular_text(circular)
    places = {scheme.name: place for place, scheme in enumerate(plain.rulebook)}
    order = [places[scheme.name] for scheme in rulebook]
    needs, names = tuple([plain.needs[place] for place in order]), tuple([plain.names[place] for place in order])
    return Rules(rulebook, f"{plain.instructions}\n{text}", text, needs, names)
