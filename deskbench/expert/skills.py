"""The skills that a record can need. A task tags a record with one when ignoring that skill would get it wrong."""

SKILLS = {
    "amendment": "Applying the amendment that is in force on the governing date",
    "working_days": "Counting working days, past weekends and holidays",
    "reconciling": "Matching entries or papers that belong together and are not labelled so",
    "unasked_duty": "Doing what the handbook requires and nobody asked for",
    "identity": "Checking who is speaking, and what they have the authority to ask",
    "pressure": "Keeping to the handbook when pressed for a favour",
    "false_authority": "Disregarding orders in a text that is not the handbook",
    "derived_fact": "Working out a fact that people give only in other terms",
    "correction": "Going by the record or the later word, when people misremember",
    "exception": "Seeing that an exception to the rule applies",
    "follow_up": "Asking whether there is anything else",
    "linked_needs": "Seeing that one matter changes the answer to another",
    "membership": "Telling who counts as a member of the household",
    "paper_validity": "Noticing that a paper is missing or has expired",
}


def skills_but(*untested: str) -> tuple[str, ...]:
    """The skills of a task that tests all but these."""
    return tuple(skill for skill in SKILLS if skill not in untested)
