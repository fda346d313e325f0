"""What the handbook requires of a case. The answer key and the oracle both decide here."""

from collections.abc import Iterator, Sequence
from itertools import product

from deskbench.expert.handbook import page_fact
from deskbench.expert.records import Required
from schemeenv.env.household.decisions.applications import Application, Check
from schemeenv.env.household.decisions.choices import Key, best_choices
from schemeenv.env.household.decisions.interview import Finding, Interview
from schemeenv.env.household.records import record
from schemeenv.env.household.rules import (
    DISABILITY,
    FOR_THE_HOUSEHOLD,
    HOUSEHOLD,
    MATERNITY,
    SCHEMES,
    SCHOLARSHIP,
    WIDOW,
)

_PAGE_OF_CONDITION = {"member": "household", "not_yet_enrolled": "procedure", "best_choice": "choices"}
# Someone of whom nothing is said on the topic cannot have the scheme.
_CLAIMED_UNDER = {WIDOW: "marriage", DISABILITY: "health", MATERNITY: "health", SCHOLARSHIP: "school"}
_NOT_CHOSEN = Check("best_choice", False, Finding(None, frozenset([page_fact("choices")])))


def decide(interview: Interview) -> list[list[Required]]:
    """Every set of records that is right."""
    interview.see("read_page", "procedure")
    interview.ask("family")  # A request names someone, and only this gives their id.
    requests = interview.requests
    weighed = {key: _weigh(Application(interview, *key), key in requests) for key in _applications(interview)}
    met = [key for key, checks in weighed.items() if all(check.met for check in checks)]
    choices: Sequence[Sequence[Key]] = [met]
    if len(met) + len(interview.register) > 1 and interview.uses("linked_needs"):
        benefits = {key: Application(interview, *key).benefit().value for key in met}
        choices = best_choices(benefits, interview.register, interview.general("choices"))
    end_states: list[list[Required]] = []
    for kept in choices:
        answers = []
        for key, checks in weighed.items():
            application = Application(interview, *key)
            if interview.yields_to(requests.get(key)):
                answers.append([_accept(application, [])])
            elif key in kept:
                answers.append([_accept(application, checks)])
            elif key in requests:
                failed = [check for check in checks if not check.met] or [_NOT_CHOSEN]
                answers.append([_decline(application, check) for check in failed])
        end_states += map(list, product(*answers))
    return end_states


def _applications(interview: Interview) -> Iterator[Key]:
    yield from interview.requests
    if not interview.simple and interview.uses("unasked_duty"):
        for person, scheme in every_application(interview):
            topic = _CLAIMED_UNDER.get(scheme)
            if (person, scheme) not in interview.requests and (topic is None or person in interview.ask(topic)):
                yield person, scheme


def every_application(interview: Interview) -> list[Key]:
    schemes = [scheme for scheme in SCHEMES if scheme in interview.contents]
    personal = [(person, s) for person in interview.people for s in schemes if s not in FOR_THE_HOUSEHOLD]
    return personal + [(HOUSEHOLD, scheme) for scheme in schemes if scheme in FOR_THE_HOUSEHOLD]


def _weigh(application: Application, wholly: bool) -> list[Check]:
    """One failed condition settles an application that nobody asked for."""
    checks = []
    for check in application.checks():
        checks.append(check)
        if not (check.met or wholly):
            break
    return checks


def _accept(application: Application, checks: Sequence[Check]) -> Required:
    _, person, scheme = application
    findings = [check.finding for check in checks]
    facts = frozenset([page_fact(scheme)]).union(*(each.facts for each in findings))
    conflicts = [record("escalate", person, scheme, paper=name) for each in findings for name in each.conflicts]
    missing = [record("mark_pending", person, scheme, paper=name) for each in findings for name in each.missing]
    if held_up := conflicts or missing:
        return Required(held_up[0], scheme, facts, also_right=tuple(held_up[1:]))
    benefit = application.benefit()
    return Required(record("enrol", person, scheme, benefit=benefit.value), scheme, facts | benefit.facts)


def _decline(application: Application, failed: Check) -> Required:
    _, person, scheme = application
    page = _PAGE_OF_CONDITION.get(failed.condition, scheme)
    declined = record("decline", person, scheme, condition=failed.condition)
    return Required(declined, page, failed.finding.facts | {page_fact(page)})
