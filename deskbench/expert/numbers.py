"""Numbers, amounts and dates, as they are written in India and as they are said in each language."""

from datetime import date

_ENGLISH = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_HINGLISH = """shunya ek do teen chaar paanch chhah saat aath nau
das gyarah barah terah chaudah pandrah solah satrah atharah unnees
bees ikkees baees teyees chaubees pachchees chhabbees sattaees atthaees untees
tees iktees battees taintees chauntees paintees chhattees saintees adtees untaalees
chaalees iktaalees bayaalees taintaalees chauvaalees paintaalees chhiyaalees saintaalees adtaalees unchaas
pachaas ikyaavan baavan tirpan chauvan pachpan chhappan sattaavan atthaavan unsath
saath iksath baasath tirsath chaunsath painsath chhiyaasath sadsath adsath unhattar
sattar ikhattar bahattar tihattar chauhattar pachhattar chhihattar satattar athhattar unaasi
assi ikyaasi bayaasi tiraasi chauraasi pachaasi chhiyaasi sattaasi atthaasi navaasi
nabbe ikyaanve baanve tiraanve chauraanve pachaanve chhiyaanve sattaanve atthaanve ninyaanve"""
_HINDI = """शून्य एक दो तीन चार पाँच छह सात आठ नौ
दस ग्यारह बारह तेरह चौदह पंद्रह सोलह सत्रह अठारह उन्नीस
बीस इक्कीस बाईस तेईस चौबीस पच्चीस छब्बीस सत्ताईस अट्ठाईस उनतीस
तीस इकतीस बत्तीस तैंतीस चौंतीस पैंतीस छत्तीस सैंतीस अड़तीस उनतालीस
चालीस इकतालीस बयालीस तैंतालीस चौवालीस पैंतालीस छियालीस सैंतालीस अड़तालीस उनचास
पचास इक्यावन बावन तिरपन चौवन पचपन छप्पन सत्तावन अट्ठावन उनसठ
साठ इकसठ बासठ तिरसठ चौंसठ पैंसठ छियासठ सड़सठ अड़सठ उनहत्तर
सत्तर इकहत्तर बहत्तर तिहत्तर चौहत्तर पचहत्तर छिहत्तर सतहत्तर अठहत्तर उन्यासी
अस्सी इक्यासी बयासी तिरासी चौरासी पचासी छियासी सत्तासी अट्ठासी नवासी
नब्बे इक्यानवे बानवे तिरानवे चौरानवे पचानवे छियानवे सत्तानवे अट्ठानवे निन्यानवे"""
_ENGLISH_MONTHS = "January February March April May June July August September October November December"
_HINDI_MONTHS = "जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर"

_BELOW_HUNDRED = {
    "en": _ENGLISH.split()
    + [tens + (f"-{one}" if one else "") for tens in _ENGLISH_TENS.split() for one in ["", *_ENGLISH.split()[1:10]]],
    "hinglish": _HINGLISH.split(),
    "hi": _HINDI.split(),
}
_UNITS = {
    10_000_000: {"en": "crore", "hinglish": "crore", "hi": "करोड़"},
    100_000: {"en": "lakh", "hinglish": "lakh", "hi": "लाख"},
    1000: {"en": "thousand", "hinglish": "hazaar", "hi": "हज़ार"},
    100: {"en": "hundred", "hinglish": "sau", "hi": "सौ"},
}
# For 1¼, 1½ and 2½, which have words of their own, then for a quarter more, a half more and a quarter less.
_FRACTIONS = {
    "hinglish": ({5: "sawa", 6: "dedh", 10: "dhai"}, "sawa", "saadhe", "paune"),
    "hi": ({5: "सवा", 6: "डेढ़", 10: "ढाई"}, "सवा", "साढ़े", "पौने"),
}
_RUPEES = {"en": "rupees", "hinglish": "rupaye", "hi": "रुपये"}
_MONTHS = {"en": _ENGLISH_MONTHS.split(), "hinglish": _ENGLISH_MONTHS.split(), "hi": _HINDI_MONTHS.split()}
_MOST_WITH_A_FRACTION = 20


def grouped(number: int) -> str:
    """As in 12,34,567."""
    if number < 100_000:
        return f"{number:,}"
    head = str(number // 1000)
    pairs = [head[max(0, end - 2) : end] for end in range(len(head), 0, -2)]
    return f"{','.join(reversed(pairs))},{number % 1000:03}"


def rupees(amount: int) -> str:
    return f"₹{grouped(amount)}"


def in_words(number: int, language: str) -> str:
    """Exactly, with the words for halves and quarters where people use them: 1,50,000 is *dedh lakh*."""
    size = next((size for size in _UNITS if number >= size), None)
    if size is None:
        return _BELOW_HUNDRED[language][number]
    count, rest = divmod(number, size)
    quarters, uneven = divmod(number * 4, size)
    if rest and not uneven and count < _MOST_WITH_A_FRACTION and (said := _in_quarters(quarters, language, size)):
        return f"{said} {_UNITS[size][language]}"
    words = f"{in_words(count, language)} {_UNITS[size][language]}"
    return f"{words} {_plainly(rest, language)}" if rest else words


def rupees_in_words(amount: int, language: str) -> str:
    return f"{in_words(amount, language)} {_RUPEES[language]}"


def halves_in_words(halves: int, language: str) -> str:
    """A measure of two halves or more: three halves are *dedh*."""
    return (halves % 2 and _in_quarters(halves * 2, language, 1000)) or in_words(halves // 2, language)


def digit_by_digit(digits: str, language: str) -> str:
    return " ".join(_BELOW_HUNDRED[language][int(digit)] for digit in digits)


def month_name(month: int, language: str) -> str:
    return _MONTHS[language][month - 1]


def spoken_date(day: date, language: str, with_year: bool = False) -> str:
    return f"{day.day} {month_name(day.month, language)}" + (f" {day.year}" if with_year else "")


def _plainly(number: int, language: str) -> str:
    words = []
    for size, unit in _UNITS.items():
        count, number = divmod(number, size)
        if count:
            words += [_BELOW_HUNDRED[language][count], unit[language]]
    return " ".join([*words, _BELOW_HUNDRED[language][number]] if number else words)


def _in_quarters(quarters: int, language: str, size: int) -> str | None:
    count, part = divmod(quarters, 4)
    names = _BELOW_HUNDRED[language]
    if language == "en":
        return f"{names[count]} and a half" if part == 2 and size > 100 else None
    own_words, quarter_more, half_more, quarter_less = _FRACTIONS[language]
    if quarters in own_words:
        return own_words[quarters]
    return (
        f"{quarter_less} {names[count + 1]}" if part == 3 else f"{(quarter_more, half_more)[part - 1]} {names[count]}"
    )
