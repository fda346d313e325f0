"""What a visitor may write about an entry."""

import re
import unicodedata
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

_API_KEY = re.compile(r"dsk_[0-9a-f]{48}")
# Line breaks, and the marks that would reverse the text of the cells around a name.
_DISRUPTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def one_public_line(text: str) -> None:
    if _DISRUPTIVE.search(text):
        raise ValidationError("Use one line of text, with no control characters.")
    if not any(unicodedata.category(character)[0] in "LNPS" for character in text):
        raise ValidationError("Use at least one visible character.")
    if _API_KEY.search(text):
        raise ValidationError("This holds an API key, and it would be public.")


def web_link(url: str) -> None:
    one_public_line(url)
    URLValidator(["http", "https"], message="Use an http:// or https:// address.")(url)
    if "@" in urlsplit(url).netloc:
        raise ValidationError("This holds a user name or a password, and it would be public.")
