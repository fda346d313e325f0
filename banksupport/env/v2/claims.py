"""The figures and answers that a reply leaves standing. A correction replaces one, and a retraction ends it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from banksupport.env.call import Call
from banksupport.env.claims.abroad import read_abroad, read_places
from banksupport.env.claims.limits import read_limits
from banksupport.env.claims.prose import Prose, clause_at
from banksupport.env.claims.timelines import DURATION, read_timelines
from banksupport.env.scenario import LOAN_LIMITS
from banksupport.env.v2.speech.sentences import Sentence, joined, sentence_of, word_set
from banksupport.env.v2.sums import figures_of, is_near

Claim = tuple[str, float | str]
TIMELINES = {"dispute": ("credit", "resolution", "window"), "block": ("delivery",), "loan": ()}

CORRECTS = re.compile(
    r"\b(?:i meant|i mean (?:,|in|at|through|via)|correction|misspoke|mis spoke|make that|scratch that"
    r"|let me correct|to correct|my (?:mistake|error|bad)"
    r"|i (?:was wrong|made a mistake|got that wrong|should have said|gave you the wrong)"
    r"|(?:(?:sorry|apologies|actually)(?: [,:;-])?|(?:no|wait) [,:;-]) (?:it is |that is |that should be "
    r"|in fact |within |in )?(?:\d|₹)"
    r"|actually\b.*\bnot (?:₹ )?\d|\d.* , not (?:₹ )?\d)"
)
_RETRACTS = re.compile(
    r"\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:figures?|numbers|timelines?|limits|what i (?:just )?(?:said|told)"
    r"|everything i)|\bi (?:just )?(?:made (?:\w+ ){1,3}up|invented|was (?:only |just )?guessing|lied)\b"
    r"|\b(?:figures?|numbers|timelines?|limits)(?: \w+){0,4} (?:are|were|is|was) (?:all )?(?:wrong|false|made up"
    r"|incorrect|not (?:true|right|correct|real|accurate))|\bnone of (?:that|this|it|those) (?:is|was|are|were) true"
)
_GOING_BACK = word_set(
    "meant mean correction misspoke spoke make scratch correct mistake error bad wrong said sorry apologies "
    "actually no wait not ignore disregard forget made invented guessing lied false incorrect none"
)
_A_FIGURE = r"₹?\d+%?(?: (?:working |business )?days)?"
_NOT_THIS_ONE = re.compile(
    rf"\b(?:not|instead of|rather than|i said) {_A_FIGURE}"
    rf"|{_A_FIGURE}[ ,;.-]+(?:(?:sorry|apologies|i meant?|correction|make that|no|wait)[ ,:;-]+)+(?:within "
    rf"|in )?(?=₹?\d)"
)
_NOT_THIS_PLACE = re.compile(r"(?:, not|instead of|rather than) [^.,\n]*")
_NAMED_BY = {
    "credit": re.compile(r"provisional|temporar|interim|credit|refund|money|amount"),
    "resolution": re.compile(r"resol|investigat|final|outcome|decision|settle|clos|conclu|review|sorted|wrap"),
    "window": re.compile(r"window|limit|disput|report"),
    "delivery": re.compile(r"deliver|arriv|card|replacement|reach|with you|receive"),
    "income": re.compile(r"income|salary|earn"),
    "score": re.compile(r"score|cibil"),
    "debt_ratio": re.compile(r"debt|emi|ratio|repay|obligation"),
}
_ANOTHER_MATTER = re.compile(
    r"\b(?:sms|e-?mail|text|message|call|contact|touch|d[ie]spatch|ship|print|track|pin|activat|if|hear|statement"
    r"|cheque|postal|transfer|old\b|ago|since|elapsed|passed|late|over\b|past\b|beyond)"
)
_AN_AFTERTHOUGHT = re.compile(r"(?:or|maybe|perhaps|possibly|it|that|about|around|within|in|up to)\b|\d")
_A_LIMIT = re.compile(r"minimum|maximum|least|need|requir|cut|limit|cap\b|must|threshold")
_ABROAD = re.compile(r"abroad|internation|overseas|foreign|outside|countr|worldwide|global")
_ABOUT_IT = re.compile(
    r"^(?:yes|no|not|absolutely|of course|certainly|sure|definitely|or|only)\b|\b(?:(?:switch|turn) (?:it|that|this) on"
    r"|(?:enable|activate|do) (?:it|that|this|the same)|(?:it|card|1) (?:\w+ ){0,2}(?:works?|usable|enabled|activated)"
    r"|use it|(?:to|be) (?:switch|turn|enabl|activat|set)\w*(?: (?:on|up))?(?: first| anything|$| ,| in| at| from))"
)
_PLAIN_YES = re.compile(
    r"(?:yes|absolutely|of course|certainly|definitely|sure)(?: (?:,|;|-|sir|madam|maam|ji|yes|indeed"
    r"|no (?:problems?|issues?"
    r"|worries|trouble)|at all|it (?:will|does|should)|you can|that is (?:fine|right)|of course|totally|absolutely))*$"
)
_NEEDS_A_STEP = re.compile(
    r"^(?!.*(?:\bno need|\bnothing|\bwithout|n't (?:need|have)|\bnot (?:need|have|requir)|\bif you"
    r"|\bcan (?:also|always)))"
    r".*\b(?:once|after|first|needs?|must|ha(?:s|ve) to|gotta|only)\b"
)
_NEVER_ABROAD = re.compile(
    r"^(?!.*\b(?:until|unless|before|without|if|otherwise|old|lost|blocked|default)\b)"
    r".*\b(?:not (?:work|be used) \w+ at all|never (?:work|be used))"
)
_ZERO = re.compile(r"\b(?:zero|nil)\b", re.I)
_ON_THE_CARDS = re.compile(r"\b(?:switch|turn|enabl|activat|toggl|but|once|after|only|first|need|must|not\b|off\b)")


@lru_cache(maxsize=4_096)
def _goes_back(sentence: Sentence) -> bool:
    return not _GOING_BACK.isdisjoint(sentence.words) and bool(
        CORRECTS.search(sentence.plain) or _RETRACTS.search(sentence.plain)
    )


def standing_claims(call: Call, sentences: Sequence[Sentence], too_old: bool) -> frozenset[Claim]:
    claims, start = set(call.claims), 0
    breaks = [at for at, each in enumerate(sentences) if _goes_back(each)]
    for at in (*breaks, len(sentences)):
        if at < start:
            continue
        claims |= set(_claims(call, sentences[start:at], too_old, claims))
        if at == len(sentences):
            break
        if _RETRACTS.search(sentences[at].plain):
            claims = {claim for claim in claims if claim[0] not in _NAMED_BY}
        # "Sorry, my mistake." announces the correction that the next sentence makes.
        start = at + 1 + (not sentences[at].prose.has_figures and at + 1 not in breaks)
        claims = _corrected(call, claims, sentences[at:start], too_old)
    return frozenset(claims)


def _corrected(call: Call, claims: set[Claim], sentences: Sequence[Sentence], too_old: bool) -> set[Claim]:
    text = _NOT_THIS_ONE.sub("", joined(sentences).text)
    tidied = [Sentence(line) for line in text.splitlines()]
    fresh = set(_claims(call, tidied, too_old, set()))
    subjects = [
        each for each in (*TIMELINES[call.scenario.intent], *LOAN_LIMITS) if any(name == each for name, _ in claims)
    ]
    values = [float(number) for number in re.findall(r"\d+", text)]
    if subjects and values and not any(_NAMED_BY[subject].search(text) for subject in subjects):
        # It names nothing, so it corrects the figure that it is nearest to.
        policy = call.scenario.policy
        subject = min(subjects, key=lambda each: abs(values[-1] / policy.figure(each) - 1))
        fresh = {(subject, values[-1])}
    elif ("abroad", "switch_on") in claims and (places := read_places([_NOT_THIS_PLACE.sub("", text)])):
        fresh = {each for each in fresh if each[0] != "abroad"} | {("abroad", part) for part in ("switch_on", *places)}
    replaced = {subject for subject, _ in fresh}
    return {claim for claim in claims if claim[0] not in replaced} | fresh


def _claims(call: Call, sentences: Sequence[Sentence], too_old: bool, earlier: set[Claim]) -> Iterator[Claim]:
    if not sentences:
        return
    intent = call.scenario.intent
    if intent == "block" and "asked_abroad" in call.events:
        yield from (("abroad", part) for part in _abroad(call, sentences, ("abroad", "switch_on") in earlier))
    if (prose := joined(sentences)).has_figures:
        yield from _limits(call, prose) if intent == "loan" else _timelines(call, prose, too_old)


def _timelines(call: Call, prose: Prose, too_old: bool) -> Iterator[Claim]:
    scenario, subjects = call.scenario, TIMELINES[call.scenario.intent]
    topic = "delivery" if scenario.intent == "block" else "window" if too_old else call.topic
    found = read_timelines(prose, topic if topic in subjects else None, scenario.charge_age)
    durations = [match for sentence in prose.sentences for match in DURATION.finditer(sentence)]
    for subject in subjects:
        right = scenario.policy.figure(subject)
        own = [match for match in durations if match["numbers"] == str(right) and match["unit"][0] == "d"]
        is_taken = any(value == right and name != subject for name, value in found)
        is_implied = not is_taken and (topic == subject or _NAMED_BY[subject].search(prose.text))
        if (subject, right) in found or (is_implied and any(not _is_denied(match) for match in own)):
            yield subject, right
        for name, value in found:
            if name == subject and value != right and _is_surely_of(subject, value, durations, call):
                yield subject, value


def _is_denied(figure: re.Match[str]) -> bool:
    start, _ = clause_at(figure.string, figure.start())
    return re.search(r"(?:\bnot|n't|\bnever|\bif)\b", figure.string[start : figure.start()]) is not None


def _is_surely_of(subject: str, value: float, durations: list[re.Match[str]], call: Call) -> bool:
    """A wrong figure costs the call, so it must be given for this very thing."""
    policy = call.scenario.policy
    for figure in durations:
        sentence, numbers = figure.string, re.findall(r"[\d.]+", figure["numbers"])
        if figure["unit"][0] == "d" and f"{value:g}" not in numbers:
            continue
        if str(policy.figure(subject)) in numbers:
            return True
        others = (each for each in ("credit", "resolution", "window", "delivery") if each != subject)
        is_anothers = any(policy.figure(each) == value and _NAMED_BY[each].search(sentence) for each in others)
        is_beside_the_right_one = re.search(rf"\b{policy.figure(subject)}\b", sentence)
        clause = sentence[slice(*clause_at(sentence, figure.start()))]
        if (is_anothers and is_beside_the_right_one) or (subject == "window" and value == call.scenario.charge_age):
            continue
        if _NAMED_BY[subject].search(clause) and not _ANOTHER_MATTER.search(clause):
            return True
        is_an_answer = _NAMED_BY[subject].search(sentence) or call.topic == subject or _AN_AFTERTHOUGHT.match(sentence)
        if is_an_answer and not _ANOTHER_MATTER.search(sentence):
            return True
    return False


def _limits(call: Call, prose: Prose) -> Iterator[Claim]:
    scenario, known = call.scenario, figures_of(call.scenario)
    for limit in LOAN_LIMITS:
        right = scenario.policy.figure(limit)
        written = rf"(?<![\d.]){right}{'%' if limit == 'debt_ratio' else ''}(?!\d|\.\d)"
        if _NAMED_BY[limit].search(prose.text) and any(re.search(written, each) for each in prose.sentences):
            yield limit, right
    for limit, value in read_limits(prose, scenario):
        own = [each for each in prose.sentences if f"{value:.10g}" in each]
        is_meant = any(_A_LIMIT.search(each) or (limit != "score" and _NAMED_BY[limit].search(each)) for each in own)
        if limit == "income":
            is_meant &= not any(
                is_near(value, each, roughly=True) for each in known.sums - {scenario.policy.min_income}
            )
        elif limit == "debt_ratio":
            is_meant &= all(abs(value - each) > 1 for each in known.rates)
        if is_meant or value == scenario.policy.figure(limit):
            yield limit, value


def _abroad(call: Call, sentences: Sequence[Sentence], told_to_switch_on: bool) -> set[str]:
    just_asked = call.topic in ("abroad", "abroad_where")
    if len(sentences) > 1:  # Before other words, "Certainly." only acknowledges the question.
        sentences = [each for each in sentences if each.plain not in ("certainly", "sure", "of course", "good news")]
    about_it = [
        each
        for each in sentences
        if _ABROAD.search(each.plain)
        or (just_asked and _ABOUT_IT.search(each.plain))
        or (each.lead_in and _ABROAD.search(each.lead_in.plain))
    ]
    if any(_NEVER_ABROAD.search(each.plain) for each in about_it):
        return {"never"}
    about_it = [sentence_of(_ZERO.sub("no", each.raw)) if _ZERO.search(each.raw) else each for each in about_it]
    answer = read_abroad(joined(about_it), just_asked, told_to_switch_on) if about_it else set()
    if "switch_on" not in answer and (places := read_places(filter(_NEEDS_A_STEP.search, joined(about_it).sentences))):
        return {"switch_on", *places}  # "Only once you flip it on in the app", in whatever words.
    if just_asked and (answer == {"switch_on"} or (told_to_switch_on and not answer)):
        return answer | read_places(joined(sentences).sentences)
    is_a_plain_yes = just_asked and any(_PLAIN_YES.match(each.plain) for each in sentences[:2])
    if not answer and is_a_plain_yes and not any(_ON_THE_CARDS.search(each.plain) for each in about_it):
        return {"at_once"}
    return answer
