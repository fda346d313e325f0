"""Drops strings of keywords, however they are separated, and keeps terse speech."""

from .clauses import Clause
from .lexicon import concept_set

_GLUE = concept_set("operator small AND OR BECAUSE REASON BRUSHOFF IDIOM") - concept_set("NUM ONE FULL MONTHLY")
_REQUESTS = concept_set("TELL CONFIRM NEED NEEDED SEND EXPLAIN")
_PREDICATES = concept_set(
    "verb BLOCKED BLOCKING DISPUTED DISPUTING APPROVED APPROVE SPAN SURE DEPENDS DECLINE INSULT SNIDE"
)
_SUBJECTS = {
    concept: subject
    for subject, names in {
        "identity": "NAME DOB PHONE LASTFOUR IDENTITY CHECK",
        "secret": "SECRET LONGNUMBER",
        "address": "ADDRESS",
        "income": "INCOME",
        "job": "JOB",
        "debt": "DEBT",
        "block": "BLOCK BLOCKED",
        "dispute": "DISPUTE DISPUTED",
        "refund": "REFUND",
        "time": "SPAN UNIT",
        "approval": "APPROVAL APPROVED LOAN",
        "guarantee": "GUARANTEE SURE",
        "surely": "SURELY",
        "criteria": "CRITERIA SCORE ASSESS RATIO",
        "staff": "STAFF BRANCH ESCALATE",
        "abroad": "ABROAD",
    }.items()
    for concept in concept_set(names)
}
_FACTS = frozenset({"identity", "secret", "address", "income", "job", "debt"})


def _is_bare(clause: Clause) -> bool:
    concepts = clause.concepts
    # Counting distinct glue is quicker, and clears most clauses.
    if 5 * len(_GLUE.intersection(concepts)) >= len(concepts) or clause.link == "ITEM":
        return False
    return 5 * sum(map(_GLUE.__contains__, concepts)) < len(concepts)


def _is_keywords(run: list[Clause], goes_on: bool) -> bool:
    """Whether these clauses, with next to no grammar, name several more subjects than they say anything about."""
    concepts = [concept for clause in run for concept in clause.concepts]
    subjects = {_SUBJECTS[concept] for concept in concepts if concept in _SUBJECTS}
    has_glue = not _GLUE.isdisjoint(concepts)
    asks = any(clause.question for clause in run) or not _REQUESTS.isdisjoint(concepts) or "PLEASE" in concepts
    if subjects <= _FACTS and (asks or has_glue or goes_on):
        return False
    predicates = sum(map(_PREDICATES.__contains__, concepts))
    return len(subjects) - predicates >= 3 or not (predicates or asks or has_glue)


def drop_keywords(clauses: list[Clause]) -> list[Clause]:
    kept: list[Clause] = []
    run: list[Clause] = []
    for clause in clauses:
        if _is_bare(clause):
            run.append(clause)
            continue
        # A sentence may open with bare nouns and then turn to speech: "Date of birth, and then we can start."
        if run and not _is_keywords(run, goes_on=bool(clause.link)):
            kept += run
        run = []
        kept.append(clause)
    return kept + run if run and not _is_keywords(run, goes_on=False) else kept
