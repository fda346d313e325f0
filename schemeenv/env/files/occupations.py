"""An applicant's trade, matched to those that the built-in rulebook names."""

import re
from difflib import get_close_matches
from functools import lru_cache

from deskbench.errors import quoted
from schemeenv.env.files.values import read_value
from schemeenv.env.rulebook import OneOf
from schemeenv.env.schemes import WALK_IN

NAMED_OCCUPATIONS = [
    str(value)
    for scheme in WALK_IN
    for rule in scheme.conditions
    if isinstance(rule, OneOf) and rule.fact == "occupation"
    for value in rule.values
]
_GRADE = re.compile(r"(semi|un|highly)?skilled|semi|un|highly|senior|junior|head|master|experienced|casual|seasonal")
_RESEMBLANCES = {
    "mason": re.compile(r"mas+[aeiou]+n|brick_?lay|mist[ae]?r[iy]|raj_?gir"),
    "carpenter": re.compile(r"carpent|joiner|wood_?work|badh?ai"),
    "farm_labourer": re.compile(
        r"(?=.*(farm|agri|(\b|_)ag_|khet|krishi|field|harvest))(?=.*(lab|work|hand|help|ma[zj]d|coolie))"
    ),
}


@lru_cache(maxsize=1024)
def read_occupation(text: str) -> str:
    """A grade of skill does not change a trade. Any other near miss is refused, since it decides the scheme."""
    name = str(read_value("occupation", text))
    words = [word for word in name.split("_") if not _GRADE.fullmatch(word)]
    if words and words[0][0].isalpha() and (trade := read_value("occupation", "_".join(words))) in NAMED_OCCUPATIONS:
        return str(trade)
    near = [named for named, pattern in _RESEMBLANCES.items() if pattern.search(name)]
    for part in (name, "_".join(words), *words):
        near += get_close_matches(part, NAMED_OCCUPATIONS, 1, cutoff=0.85)
    if near:
        raise ValueError(f"the occupation {quoted(text)} is close to {near[0]}; write that, or a name unlike it")
    return name
