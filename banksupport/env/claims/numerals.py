"""Numbers in any usual spelling, rewritten as plain digits."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * place for place, word in enumerate(_TENS.split())
}
_SCALES = {"k": 10**3, "thousand": 10**3, "l": 10**5, "lac": 10**5, "lakh": 10**5, "crore": 10**7}

_WORD = "(?:" + "|".join(sorted(_VALUES, key=len, reverse=True)) + r")\b"
_SCALE = r"(?:hundred|thousand|lakh|lac|crore)s?\b"
_SPELLED = re.compile(rf"\b{_WORD}(?:[ -](?:{_SCALE}(?: and(?= {_WORD}(?! percent)))?|{_WORD})){{0,9}}")
_UNIT_FOLLOWS = re.compile(r"[ -](?:working |business |calendar )?(?:day|week|month|hour)")
_GROUPED = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{2,3}){0,4},\d{3}(?!\d)")
_SCALED = re.compile(r"(?<![\d.])(\d{1,6}(?:\.\d{1,4})?) ?(k|l|thousand|lac|lakh|crore)s?\b")
# Each pattern is tried only on text that has its cue, which is much quicker to look for.
_IDIOMS = [
    (cue, re.compile(pattern), plain)
    for cue, pattern, plain in (
        ("rs", r"\brs\.? ?(?=\d)", "₹"),
        ("inr", r"\binr\.? ?(?=\d)", "₹"),
        ("rupees ", r"\brupees (?=\d)", "₹"),
        ("₹ ", r"₹ ", "₹"),
        (" r", r"(?<![\d₹.])(\d{1,12}) (?:rupees|rs)\b", r"₹\1"),
        ("/-", r"(?<![\d₹.])(\d{1,12}) ?/-", r"₹\1"),
        ("cent", r"(?<=\d) ?per ?cent\b", "%"),
        (" %", r" %", "%"),
        ("half", r"\bhalf (?=(?:of )?(?:your|the|their) (?:\w+ )?(?:income|salary))", "50% "),
        ("fortnight", r"\b(?:a |1 )?fortnight\b", "14 days"),
        (" a ", r"\b(within|in|takes?|about|around|to) a (week|month)\b", r"\1 1 \2"),
        ("(", r"\b(\d{1,9}) ?\(\1\)", r"\1"),
        (".00", r"\b(\d{1,9})\.00\b", r"\1"),
    )
]
_LETTERS = re.compile("[a-z]+")
DIGIT = re.compile(r"\d")


def plain_numbers(text: str) -> str:
    """`rs. 2,50,000`, `2.5 lakh rupees` and `two lakh fifty thousand rupees` all become `₹250000`."""
    if not _VALUES.keys().isdisjoint(_LETTERS.findall(text)):
        text = _SPELLED.sub(_spelled, text)
    if DIGIT.search(text):
        text = _GROUPED.sub(lambda match: match[0].replace(",", ""), text)
        text = _SCALED.sub(lambda match: str(round(float(match[1]) * _SCALES[match[2]])), text)
    for cue, pattern, plain in _IDIOMS:
        if cue in text:
            text = pattern.sub(plain, text)
    return text


def _spelled(match: re.Match[str]) -> str:
    if match[0] == "one" and not _UNIT_FOLLOWS.match(match.string, match.end()):
        return "one"
    numbers: list[int] = []
    total = group = 0
    after_value = False
    for word in re.split("[ -]", match[0]):
        if word in _VALUES:
            value = _VALUES[word]
            if after_value and 0 < group < 10 <= value:  # a score, as in "seven twenty"
                group *= 100
            elif after_value and not (group % 100 >= 20 and group % 10 == 0 and value < 10):
                numbers.append(total + group)
                total = group = 0
            group += value
        elif word.startswith("hundred"):
            group *= 100
        elif word != "and":
            total, group = total + group * _SCALES[word.rstrip("s")], 0
        after_value = word in _VALUES
    return " ".join(map(str, [*numbers, total + group]))


def rupees(amount: int) -> str:
    """With Indian grouping: ₹2,50,000."""
    digits = str(amount)
    head = re.sub(r"(?<=\d)(?=(?:\d\d)+$)", ",", digits[:-3])
    return f"₹{head},{digits[-3:]}" if head else f"₹{digits}"
