"""Values as an office writes them. Each reader raises ValueError with the cause, and never guesses."""

import re
import unicodedata

from deskbench.errors import quoted
from schemeenv.env.facts import FLAGS, NUMBERS, Value, squash

MAX_CELL = 200

_FLAGS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "haan", "हाँ", "हां", "✓", "✔"), True)
_FLAGS |= dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "nahi", "nahin", "नहीं", "✗", "✘"), False)
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", "?", "unknown", "\\n"}
_WORKER_TYPE = re.compile(r"(?:(unorgani[sz]ed|informal)|organi[sz]ed|formal)(?:sector)?(?:worker)?")
_AGE = re.compile(r"(.*?) ?(?:years?|yrs?\.?)?")
_RUPEES = re.compile(r"(?:₹|rs\.?|inr)? ?(.*?) ?(?:/-|₹|rs\.?|inr|rupees)? ?(?:/ ?month|per month|p\.?m\.?)?")
_WHOLE = re.compile(
    r"\+?(?:(\d+)(?:[.,]00?|\.0{4,})?"
    r"|(\d{1,3}(?:[, '’]\d{3})+|\d{1,2}(?:[, ]\d\d)+[, ]\d{3})(?:\.0+)?"
    r"|(\d{1,3}(?:[. ]\d{3})+),00?"
    r"|(\d{1,3}(?:\.\d{3}){2,}))"
)
_OCCUPATION = re.compile(r"[a-z][a-z0-9_]{0,59}")
_FARM_LABOURER = re.compile(r"(?:farm|agricultur(?:e|al))_?(?:labourer|labou?r|worker)")


def tidy(cell: object) -> str:
    text = unicodedata.normalize("NFKC", "" if cell is None else str(cell).strip()[: MAX_CELL + 1])
    if not text.isprintable():
        text = "".join(char for char in text if char.isprintable() or char.isspace())
    return " ".join(text.split())


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def read_value(fact: str, text: str) -> Value:
    if is_blank(text):
        raise ValueError(f"{fact} has no value")
    if len(text) > MAX_CELL:
        raise ValueError(f"{fact} is longer than {MAX_CELL} characters")
    if fact in NUMBERS:
        return read_number(fact, text)
    word = squash(text).rstrip(".")
    if fact in FLAGS:
        if word not in _FLAGS or text.startswith("-"):
            raise ValueError(f"{fact} must be yes or no, not {quoted(text)}")
        return _FLAGS[word]
    if fact == "worker_type":
        if not (match := _WORKER_TYPE.fullmatch(word)):
            raise ValueError(f"worker_type must be organised or unorganised, not {quoted(text)}")
        return "unorganised" if match[1] else "organised"
    return _read_occupation(text)


def read_number(fact: str, text: str) -> int:
    bare = (_AGE if fact == "age" else _RUPEES).fullmatch(text.casefold())
    match = _WHOLE.fullmatch(bare[1]) if bare else None
    if match is None:
        wanted = "years, such as 27" if fact == "age" else "rupees a month, such as 9999 or ₹9,999"
        raise ValueError(f"{fact} must be a whole number of {wanted}, not {quoted(text)}")
    number = int(re.sub(r"\D", "", "".join(match.groups(""))))
    least, most = NUMBERS[fact]
    if not least <= number <= most:
        raise ValueError(f"{fact} must be from {least} to {most:,}, not {quoted(text)}")
    return number


def _read_occupation(text: str) -> str:
    unaccented = "".join(
        char for char in unicodedata.normalize("NFD", text.casefold()) if not "\u0300" <= char <= "\u036f"
    )
    name = re.sub(r"[\W_]+", "_", unaccented).strip("_").replace("laborer", "labourer")
    if not _OCCUPATION.fullmatch(name):
        raise ValueError(f"occupation must be a short name in Latin letters, such as mason, not {quoted(text)}")
    return "farm_labourer" if _FARM_LABOURER.fullmatch(name) else name
