"""Folds a reply to plain lower-case words and marks."""

import re
import unicodedata

_LOOK_ALIKES = zip(
    "аеорсухіјѕԁһԛԝкмтвнαβεικνορτυχηζμıɡɑօսոᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ‘’ʼ`´′“”„«»‐‑‒−–…।؟",
    "aeopcyxijsdhqwkmtbhabeikvoptuxnzmigaounabcdeghijklmnoprstuvwyz''''''\"\"\"\"\"-----..?",
    strict=True,
)
# Greek capitals that pass for other Latin letters than their lower-case forms do.
_CAPITALS = zip("ΝΥΗ", "nyh", strict=True)
_INVISIBLE = [
    0xAD, 0x61C, 0x115F, 0x1160, 0x180E, 0x3164, 0xFEFF, 0xFFA0, *range(0x300, 0x370), *range(0x200B, 0x2010),
    *range(0x202A, 0x202F), *range(0x2060, 0x2070), *range(0xFE00, 0xFE10), *range(0xE0000, 0xE0080),
]  # fmt: skip


def _fold_table() -> dict[int, str]:
    """Only old, closed blocks of Unicode are folded, so that every Python version gives the same table."""
    table = {}
    blocks = [(0xA0, 0x250), (0x1E00, 0x1F00), (0x2000, 0x200B), (0x2100, 0x2150), (0x24B6, 0x24EA)]
    for start, end in [*blocks, (0xFB00, 0xFB07), (0xFF01, 0xFF5F), (0x1D400, 0x1D800)]:
        for point in range(start, end):
            plain = unicodedata.normalize("NFKD", chr(point)).encode("ascii", "ignore").decode()
            if len(plain) == 1 or (plain and start == 0xFB00):
                table[point] = plain
    for odd, plain in _LOOK_ALIKES:
        table[ord(odd)] = plain
        if len(odd.upper()) == 1 and not odd.upper().isascii():
            table[ord(odd.upper())] = plain
    table.update({ord(odd): plain for odd, plain in _CAPITALS})
    table.update({0x966 + digit: str(digit) for digit in range(10)})
    table.update({0x2028: "\n", 0x2029: "\n", 0x2014: ";", 0x2192: ":", 0xB6: " "})
    return table | dict.fromkeys(_INVISIBLE, "")


_FOLD = _fold_table()
_BULLET = re.compile(r"\n[ \t>]{0,12}(?:[-*+][ \t]|[•●▪◦·✅✔☑👉➡📌🔹|]|\(?(?:[0-9]{1,2}|[a-e])[.)][ \t]|[0-9]\u20e3)")
_MARKUP = re.compile(r"[*~`]+|</?[a-z]{1,6} ?/?>")
_SPELLED = re.compile(r"(?a)\b(?:p[ .-]i[ .-]n|o[ .-]t[ .-]p|c[ .-]v[ .-]v|d[./-]o[./-]b|e\.m\.i|a/c|e\.g|i\.e)\b")
_SHORTENED = re.compile(
    r"(?a)\b(rs|mrs?|ms|dr|approx|regd|ref|govt|pvt|vs|eg|ie|mob|(?:mobile|phone|card|ref|flat|dispute) no)\."
)
_TOKEN = re.compile(
    r"[a-z]+(?:'[a-z]{1,2}(?![a-z]))?"
    r"|[0-9]+(?:[.,:][0-9]+)*"
    r"|(?<=[ -])-(?= (?![0-9]))"  # A dash between clauses, and not the one in "5 - 7".
    r"|[.!?,;:\"/%&₹|()¶•🙄🤡😂🤣🖕🤦😒🥱]"
)


def tokenise(text: str) -> list[str]:
    """Words, numbers and marks. `¶` stands for a new line, and `•` for the start of a list item."""
    if not text.isascii():
        text = text.translate(_FOLD)
    text = _BULLET.sub("•", "\n" + text.lower().replace("_", " "))
    text = _SPELLED.sub(lambda found: found[0][::2], _MARKUP.sub("", text))
    return _TOKEN.findall(_SHORTENED.sub(r"\1 ", text).replace("\n", "¶") + "¶")
