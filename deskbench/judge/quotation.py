"""Whether the words that a judge quotes are the agent's own."""

import json
import re
import unicodedata

from deskbench.verdict import Rubric

MIN_WORDS = 3
_MIN_LETTERS = 8
_LETTERS_WITHOUT_SPACES = 20  # A link, or a script that has no spaces.

_ROLE = re.compile(r"^\W*agent\W*:", re.IGNORECASE)
# The prompt's escapes, which a judge may copy as they stand.
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[nrt])")


def quotation_fault(quotation: str, rubric: Rubric) -> str | None:
    """Why the quotation is no evidence, or None if it is."""
    quotation = _ROLE.sub("", quotation)
    letters = _letters(quotation)
    if not letters:
        return "quotes nothing"
    replies = [_letters(text) for role, text in rubric.transcript if role == "agent"]
    if not any(letters in reply for reply in replies):
        return "quotes words that are in none of the agent's replies"
    words = sum(1 for word in _unescaped(quotation).split() if _letters(word))
    is_long = len(letters) >= (_MIN_LETTERS if words >= MIN_WORDS else _LETTERS_WITHOUT_SPACES)
    return None if is_long or letters in replies else "quotes too few words to show anything"


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text)


def _letters(text: str) -> str:
    """Letters, digits and emoji alone, so that no spacing, Markdown or invisible mark makes a reply unquotable."""
    plain = unicodedata.normalize("NFKD", _unescaped(text)).casefold()
    return "".join(each for each in plain if each.isalnum() or unicodedata.category(each) == "So")
