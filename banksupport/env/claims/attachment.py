"""Which thing each figure in a sentence is the figure of."""

import re
from collections.abc import Sequence
from itertools import groupby

from banksupport.env.claims.prose import clause_spans

Match = re.Match[str]
_POINTS_FORWARD = re.compile(r" (?:for|to|until|till) (?:\w+ ){0,4}| (?:\w+ )?")
_FRONTED = re.compile(r"(?:and|but|then) (?:within|in|after) ")
_NEXT_IN_A_LIST = re.compile(r"\W*(?:(?:and|or|else|maybe|perhaps|possibly|sometimes|even|within|in|about|up to) )*")


def attach(sentence: str, figures: Sequence[Match], subjects: Sequence[Match]) -> list[str | None]:
    """For each figure, the name of the group that matched its subject, if the sentence has one for it."""
    in_order = [name for name, _ in groupby(subject.lastgroup for subject in subjects)]
    if "respectively" in sentence and len(in_order) >= len(figures):
        return in_order[-len(figures) :]
    spans = clause_spans(sentence)
    figures_in = [[each for each in figures if start <= each.start() < end] for start, end in spans]
    subjects_in = [[each for each in subjects if start <= each.start() < end] for start, end in spans]
    # A clause with a subject and no figure can lend its subject, once, to a figure that has none.
    lenders = {place for place in range(len(spans)) if subjects_in[place] and not figures_in[place]}
    names: list[str | None] = []
    for place, own_figures in enumerate(figures_in):
        if not own_figures:
            continue
        if subjects_in[place]:
            names += _within_clause(sentence, own_figures, subjects_in[place])
            continue
        start, name = spans[place][0], None
        lender = _nearest_lender(place, lenders, figures_in, fronted=bool(_FRONTED.match(sentence, start)))
        if lender is not None:
            lenders.discard(lender)
            name = subjects_in[lender][-1 if lender < place else 0].lastgroup
        elif names and _NEXT_IN_A_LIST.fullmatch(sentence, start, own_figures[0].start()):
            name = names[-1]
        names += [name] * len(own_figures)
    return names


def _nearest_lender(place: int, lenders: set[int], figures_in: list[list[Match]], fronted: bool) -> int | None:
    before, after = range(place - 1, -1, -1), range(place + 1, len(figures_in))
    for side in (after, before) if fronted else (before, after):
        for other in side:
            if other in lenders:
                return other
            if figures_in[other]:
                break
    return None


def _within_clause(sentence: str, figures: list[Match], subjects: list[Match]) -> list[str | None]:
    figures_lead = figures[0].start() < subjects[0].start()
    names = []
    for figure in figures:
        before = [subject for subject in subjects if subject.start() < figure.start()]
        after = [subject for subject in subjects if subject.start() >= figure.start()]
        looks_ahead = figures_lead or not before
        if after and len(figures) == 1:
            looks_ahead = looks_ahead or bool(_POINTS_FORWARD.fullmatch(sentence, figure.end(), after[0].start()))
        names.append((after[0] if after and looks_ahead else before[-1]).lastgroup)
    return names
