"""Who comes to the counter: how common each value is, and which values are believable together."""

from collections.abc import Iterable

from schemeenv.env.facts import Value
from schemeenv.env.rulebook import Condition, Limits, OneOf

OCCUPATIONS = (
    *("mason", "carpenter", "farm_labourer", "street_vendor", "domestic_worker", "tailor"),
    *("shopkeeper", "factory_worker", "driver", "clerk", "teacher", "student"),
)
USUAL_RANGES = {"age": (15, 78), "income": (800, 60_000), "family_income": (800, 150_000)}

_CHANCES = {
    "has_aadhaar": 0.9,
    "has_epfo": 0.12,
    "has_esic": 0.1,
    "is_govt_employee": 0.25,
    "has_pan": 0.45,
    "has_bank_account": 0.8,
    "has_pucca_house": 0.5,
    "is_pregnant": 0.09,
    "first_child": 0.03,
    "is_income_tax_payer": 0.08,
    "not_nps": 0.85,
}
_MEDIANS = {"age": 36, "income": 9_000, "family_income": 32_000}


def share(fact: str, value: Value) -> float:
    if fact in _CHANCES:
        return _CHANCES[fact] if value else 1 - _CHANCES[fact]
    if fact == "worker_type":
        return 0.75 if value == "unorganised" else 0.25
    return 1 / len(OCCUPATIONS)


def share_between(fact: str, low: int, high: int) -> float:
    """From a log-logistic curve, in arithmetic that is the same on every platform."""
    power = 4 if fact == "age" else 2
    median: int = _MEDIANS[fact] ** power
    above, below = (high + 1) ** power, low**power
    return median * (above - below) / ((above + median) * (below + median))


def _is(fact: str, *values: Value) -> OneOf:
    return OneOf(fact, values or (True,))


def _implies(given: Condition, *each: Condition) -> Iterable[tuple[Condition, tuple[Condition, ...]]]:
    return [(given, (condition,)) for condition in each]


_ADULT = Limits("age", 18, None)
_BANKED = _is("has_bank_account")

COMMON_SENSE = (
    *_implies(_is("is_pregnant"), Limits("age", 18, 44)),
    *_implies(_is("first_child"), _is("is_pregnant")),
    *_implies(
        _is("is_govt_employee"),
        _is("worker_type", "organised"),
        _is("occupation", "clerk", "teacher", "driver"),
        Limits("age", 18, 60),
        Limits("income", 12_000, None),
        _is("has_pan"),
    ),
    *_implies(_is("worker_type", "organised"), Limits("age", 18, 65), Limits("income", 4_000, None), _BANKED),
    *_implies(_is("has_epfo"), _ADULT, _BANKED),
    *_implies(_is("has_esic"), _ADULT),
    *_implies(_is("not_nps", False), _ADULT, _BANKED),
    *_implies(_is("is_income_tax_payer"), _ADULT, _BANKED, _is("has_pan")),
    (_is("is_income_tax_payer"), (Limits("income", 30_000, None), Limits("family_income", 60_000, None))),
    *_implies(
        _is("occupation", "farm_labourer", "street_vendor", "domestic_worker", "student"),
        _is("worker_type", "unorganised"),
        Limits("income", None, 19_999),
    ),
    *_implies(_is("occupation", "clerk", "teacher", "driver"), _ADULT),
    *_implies(_is("occupation", "student"), Limits("age", None, 28)),
    *_implies(Limits("age", None, 14), _is("occupation", "student")),
    *_implies(Limits("age", None, 17), Limits("income", None, 11_999)),
)
"""Each entry: when the first holds, so does one of the rest."""
