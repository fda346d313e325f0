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
_UNCOMMON = re.compile(r"[^\x00-\x7f₹•]")
_BULLET = re.compile(r"\n[ \t>]{0,12}(?:[-*+][ \t]|[•●▪◦·✅✔☑👉➡📌🔹|]|\(?(?:[0-9]{1,2}|[a-e])[.)][ \t]|[0-9]\u20e3)")
_MARKUP = re.compile(r"[*~`<](?:(?<!<)[*~`]*|(?<=<)/?[a-z]{1,6} ?/?>)")
# These patterns open with a mark and look back from it, which is far quicker than trying them at every word.
_INSIDE_INITIALS = re.compile(r"(?a)[./-](?<=\b[a-z].)(?<!'..)(?=[a-z]\b)")
_SHORTENED = [
    "rs", "mr", "mrs", "ms", "dr", "approx", "regd", "ref", "govt", "pvt", "vs", "eg", "ie", "mob",
    "mobile no", "phone no", "card no", "full no", "ref no", "flat no", "dispute no",
]  # fmt: skip
_AFTER_SHORTENED = re.compile(r"(?a)\.(?:" + "|".join(rf"(?<=\b{word}\.)" for word in _SHORTENED) + ")")
_SENTENCE_END = re.compile(r"([.!?\n•])(?!(?<=[0-9]\.)[0-9])[.!? ]*")
_TOKEN = re.compile(
    r"[a-z]+(?:'[a-z]{1,2}(?![a-z]))?"
    r"|[0-9]+(?:[.,:][0-9]+)*"
    r"|-(?<![^ -]-)(?= (?![0-9]))"  # A dash between clauses, and not the one in "5 - 7".
    r"|[,;:\"/%&₹|()🙄🤡😂🤣🖕🤦😒🥱]"
)


def fold_letters(text: str) -> str:
    """Accented and look-alike letters become plain ones, and invisible characters go."""
    text = text.replace("’", "'")
    return text.translate(_FOLD) if not text.isascii() and _UNCOMMON.search(text) else text


def cut_sentences(text: str) -> tuple[list[str], list[str]]:
    """The folded sentences and, beside each, the mark that ends it. `•` stands for the start of a list item."""
    text = _MARKUP.sub("", _BULLET.sub("•", "\n" + fold_letters(text).lower().replace("_", " ")))
    text = _AFTER_SHORTENED.sub(" ", _INSIDE_INITIALS.sub("", text))
    for spaced in (" p i n", " o t p", " c v v"):
        text = text.replace(spaced, " " + spaced[1::2])
    parts = _SENTENCE_END.split(text.replace("!?", "?").replace(".?", "?") + "\n")
    return parts[:-1:2], parts[1::2]


def tokenise(sentence: str) -> list[str]:
    """The words, numbers and marks of a folded sentence."""
    return _TOKEN.findall(sentence)
