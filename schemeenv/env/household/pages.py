"""The handbook's words. Each page is written from the case's rules."""

from collections.abc import Callable, Sequence

from deskbench.desk import Json
from deskbench.expert.handbook import Amendment, Handbook, NotedRules, write_page
from schemeenv.env.household.days import FIRST_OF_APRIL
from schemeenv.env.household.scheme_pages import SCHEME_PAGES, describe_change


def _short_procedure(rules: NotedRules) -> list[str]:
    return [
        "Decide only the application that is asked for, by its scheme's page. `ask` `family` gives each person's id. "
        "Everyone named is a member.",
        "`see_papers`: today's age is from `aadhaar`, and `household` has the income certificate and land record. "
        "Every paper shown is valid. Write one record, the first that fits:",
        "1. A condition fails, by its paper or, without one, by what they say: `decline`, naming it.",
        "2. A paper that a condition needs is missing: `mark_pending`, naming it.",
        "3. Otherwise `enrol`.",
    ]


def _procedure(rules: NotedRules) -> list[str]:
    return [
        "Read every page of this handbook. Begin by asking `family`, and then `anything_else` until you are told that "
        "there is nothing: people forget a member or a second request, and their answers cover only those named so "
        "far. If they correct themselves, take the correction.",
        "Weigh every member for every scheme here, asked for or not. An application is one person and one scheme, or "
        "`household` and one scheme. It gets at most one record, the first that fits:",
        "1. A condition fails: write nothing, unless they asked for it. Then `decline`, naming any one condition that "
        "fails. Besides those on the scheme's page, there are these: `member` (page `household`), `not_yet_enrolled` "
        "(`check_register` must not show the application) and `best_choice` (page `choices`).",
        "2. A paper conflicts, on a condition of this scheme: `escalate`, naming that paper.",
        "3. A paper that a condition needs is missing or expired: `mark_pending`, naming it.",
        "4. Otherwise `enrol`.",
        "If several papers fit, name any one. The governing date is today.",
    ]


def _household(rules: NotedRules) -> list[str]:
    months = rules["household.months_away"]
    siblings = "are members" if rules["household.siblings"] else "are not members, even under the same roof"
    return [
        "The members are the applicant and everyone whom they name, but for those shut out here. `ask` `away`.",
        "- A woman who has married out and lives with her in-laws is not a member.",
        "- Someone who works in another state is "
        + ("still a member." if months == 12 else f"a member only if away {months} months of the year or fewer."),
        f"- Brothers and sisters of the applicant, or of the applicant's spouse, {siblings}.",
        "Whoever is not a member gets nothing here, and is left out of the household's size and earnings.",
    ]


def _income(rules: NotedRules) -> list[str]:
    lines = [
        "Stated income is what all the members earn in a year: `ask` `work` of each. For a daily wage, it is wage × "
        "days a month × months worked. A year has 52 weeks. Benefits are not income."
    ]
    if rules["income.proof"] == "word":
        return [*lines, "Stated income governs. No income certificate is needed, and any that they bring is ignored."]
    lines.append(
        f"An `income` condition needs `income_certificate`, which is valid if issued no more than "
        f"{rules['income.days']} days ago. A valid one governs. Without one, judge the condition by stated income."
    )
    if rules["income.proof"] == "checked":
        lines.append(
            f"Always work out stated income too. If it is more than {rules['income.gap']}% above a valid certificate's "
            "figure, the certificate still governs, but `income_certificate` conflicts."
        )
    return lines


def _papers(rules: NotedRules) -> list[str]:
    day = "today" if rules["papers.age_on"] == "today" else f"on {FIRST_OF_APRIL}"
    return [
        "`see_papers` shows a person's papers, or those of `household`. A valid paper governs, whatever people say. "
        "One is valid up to and including the day that it gives, or for ever if it gives none. Where a paper is "
        "missing or expired, judge the condition, and work out the benefit, by what they say.",
        f"Age is in completed years {day}. Papers of age rank in this order, and the first that a person has governs: "
        f"{', '.join(f'`{paper}`' for paper in rules['papers.ranks'])}. A lower one conflicts if its year of birth "
        f"differs from that paper's by more than {rules['papers.years_apart']}.",
        "If they have none of these, `ask` `age`, and take the age that they give, or the year of today's date less "
        "the year of birth. The missing paper is then `aadhaar`.",
        "A missing, expired or conflicting paper matters only to the schemes with a condition that rests on it.",
    ]


def _districts(rules: NotedRules) -> list[str]:
    return [
        f"{name}: {'hills' if district['hill'] else 'plains'}; an acre is {district['bighas']} bighas."
        for name, district in rules["districts"].items()
    ]


def _choices(rules: NotedRules) -> list[str]:
    lines = [f"A household may have at most {most} on `{scheme}`." for scheme, most in rules["choices.most"].items()]
    if exclusive := rules["choices.exclusive"]:
        lines.append(f"A person may have only one of {', '.join(f'`{scheme}`' for scheme in exclusive)}.")
    if not lines:
        return ["No scheme here limits another, or limits how many members it takes."]
    return [
        *lines,
        "What is on the register stays, and counts towards these limits. Of the applications that meet every other "
        "condition, pending and escalated ones included, keep those that give the household the largest yearly total. "
        "If choices tie, any of them will do. The others among them fail `best_choice`.",
        "Nothing else excludes anything.",
    ]


_GENERAL_PAGES: dict[str, tuple[str, Callable[[NotedRules], list[str]]]] = {
    "procedure": ("How to work a case", _procedure),
    "household": ("Who counts as the household", _household),
    "papers": ("Papers, age, and which paper outranks which", _papers),
    "income": ("The household's income", _income),
    "choices": ("Schemes that exclude or limit one another", _choices),
    "districts": ("Districts and their land measures", _districts),
}


def write_handbook(rules: Json, amendments: Sequence[Amendment]) -> Handbook:
    general = {"procedure": ("How to work a case", _short_procedure)} if rules["simple"] else _GENERAL_PAGES
    writers = general | {scheme: SCHEME_PAGES[scheme] for scheme in rules["schemes"]}
    pages = [write_page(id, title, write, rules) for id, (title, write) in writers.items()]
    return Handbook([*pages, *(each.as_page(describe_change(each.rule, each.value)) for each in amendments)])
