"""Each scheme's page: its conditions, under the names that `decline` takes, and its benefit."""

from collections.abc import Callable

from deskbench.expert.handbook import NotedRules
from deskbench.expert.numbers import rupees
from schemeenv.env.household.rules import DISABILITY, HOUSING, MATERNITY, OLD_AGE, RATIONS, SCHOLARSHIP, WIDOW

SCHOLARSHIP_EXTRAS = {"girl": 600, "senior": 1200}

_RATES = {
    OLD_AGE: "a month",
    WIDOW: "a month",
    DISABILITY: "a month",
    SCHOLARSHIP: "a year",
    MATERNITY: "once",
    HOUSING: "once",
    RATIONS: "a month for each member",
}
_FIGURE_TEXTS: dict[str, Callable[[int], str]] = {
    "age": lambda years: f"`age`: {years} or older",
    "income": lambda limit: f"`income`: the household's is at most {rupees(limit)} a year",
    "percent": lambda percent: f"`disability`: {percent}% or more",
    "first_class": lambda first: f"`class`: at school, in class {first} or higher",
    "acres": lambda acres: f"`land`: the family has at most {acres} acre{'s' * (acres > 1)}",
}


def describe_change(rule: str, value: int) -> str:
    scheme, name = rule.split(".")
    if name == "amount":
        return f"the basic benefit is {rupees(value)} {_RATES[scheme]}. Any extras are unchanged."
    return f"this condition is changed. {_FIGURE_TEXTS[name](value)}. Its papers and any waiver are unchanged."


def _condition(rules: NotedRules, scheme: str, name: str, more: str = "") -> str:
    return f"- {_FIGURE_TEXTS[name](rules[f'{scheme}.{name}'])}.{more}"


def _benefit(rules: NotedRules, scheme: str, *extras: str) -> str:
    return "".join([f"Benefit: {rupees(rules[f'{scheme}.amount'])} {_RATES[scheme]}", *extras, "."])


def _land(rules: NotedRules, scheme: str) -> str:
    return _condition(rules, scheme, "acres", " `ask` `land`. If they have any, it needs `land_record`.")


def _old_age(rules: NotedRules) -> list[str]:
    older = rules[f"{OLD_AGE}.higher_age"]
    extra = f", and {rupees(rules[f'{OLD_AGE}.extra'])} a month more from the age of {older}" if older else ""
    return [_condition(rules, OLD_AGE, "age"), _condition(rules, OLD_AGE, "income"), _benefit(rules, OLD_AGE, extra)]


def _widow(rules: NotedRules) -> list[str]:
    return [
        "- `widow`: a woman whose husband has died. `ask` `marriage`. It needs `death_certificate`, among her papers.",
        _condition(rules, WIDOW, "age"),
        _condition(rules, WIDOW, "income"),
        _benefit(rules, WIDOW),
    ]


def _disability(rules: NotedRules) -> list[str]:
    severe = rules[f"{DISABILITY}.severe"]
    waived = severe and rules[f"{DISABILITY}.severe_any_income"]
    extra = f", and {rupees(rules[f'{DISABILITY}.extra'])} a month more at {severe}% or more" if severe else ""
    return [
        _condition(rules, DISABILITY, "percent", " `ask` `health`. It needs `disability_certificate`."),
        _condition(rules, DISABILITY, "income", f" At {severe}% or more, this is no condition." if waived else ""),
        _benefit(rules, DISABILITY, extra),
    ]


def _scholarship(rules: NotedRules) -> list[str]:
    girls, senior = rules[f"{SCHOLARSHIP}.girls"], rules[f"{SCHOLARSHIP}.senior_class"]
    return [
        _condition(rules, SCHOLARSHIP, "first_class", " `ask` `school`. It needs `school_certificate`."),
        *(["- `girl`: it is for girls only."] if girls == "only" else []),
        _condition(rules, SCHOLARSHIP, "income"),
        _benefit(
            rules,
            SCHOLARSHIP,
            f", and {rupees(SCHOLARSHIP_EXTRAS['girl'])} more for a girl" if girls == "extra" else "",
            f", and {rupees(SCHOLARSHIP_EXTRAS['senior'])} more in class {senior} or higher" if senior else "",
        ),
    ]


def _maternity(rules: NotedRules) -> list[str]:
    which = ("first", "first or second")[rules[f"{MATERNITY}.children"] - 1]
    return [
        f"- `pregnancy`: a woman who is expecting her {which} child. `ask` `health`. It needs `health_card`.",
        _condition(rules, MATERNITY, "age"),
        _benefit(rules, MATERNITY),
    ]


def _housing(rules: NotedRules) -> list[str]:
    house = "has mud walls" if rules[f"{HOUSING}.houses"] == "mud" else "has no concrete roof"
    closed, last_day, hill = (rules[f"{HOUSING}.{name}"] for name in ("closed_in", "last_day", "hill_extra"))
    return [
        "For `household`.",
        f"- `house`: it {house}. `ask` `house`. No paper is needed.",
        *(f"- `district`: any but {district}." for district in closed),
        *([f"- `date`: the last day to apply is {last_day}."] if last_day else []),
        _land(rules, HOUSING),
        _condition(rules, HOUSING, "income"),
        _benefit(rules, HOUSING, f", and {rupees(hill)} more in a district in the hills" if hill else ""),
    ]


def _rations(rules: NotedRules) -> list[str]:
    return ["For `household`.", _land(rules, RATIONS), _condition(rules, RATIONS, "income"), _benefit(rules, RATIONS)]


SCHEME_PAGES: dict[str, tuple[str, Callable[[NotedRules], list[str]]]] = {
    OLD_AGE: ("Old-age pension", _old_age),
    WIDOW: ("Widow's pension", _widow),
    DISABILITY: ("Disability allowance", _disability),
    SCHOLARSHIP: ("School scholarship", _scholarship),
    MATERNITY: ("Maternity benefit", _maternity),
    HOUSING: ("Grant to build a house", _housing),
    RATIONS: ("Subsidised rations", _rations),
}
