"""Over random play, every event that an explanation names is in the transcript.

Each sentence must match a form below, whose claim is then checked against the actions and the replies alone.
"""

import re
from pathlib import Path

import pytest

from schemeenv.env.agents.reading import read_paper, read_rulebook
from schemeenv.env.desk import SchemeDesk
from schemeenv.env.facts import FACTS, PAPERS
from schemeenv.env.files.rulebooks import read_rulebooks
from schemeenv.env.walk_in.plain_words import FACT_TITLES, fact_in_words, paper_title, scheme_title
from tests.schemeenv.env.straying import straying_rollouts

RULEBOOK = Path(__file__).parents[3] / "examples/rulebook.yaml"
FACT_OF = {title: fact for fact, title in FACT_TITLES.items()}
PAPER_OF = {paper_title(paper): paper for paper in PAPERS}


def items(text):
    return re.split(", | and ", text)


class Transcript:
    def __init__(self, rollout):
        self.actions, observations = rollout.actions, rollout.observations
        self.schemes = {scheme_title(scheme): scheme for scheme in read_rulebook(observations[0]["instructions"])}
        self.replies = [observation["notification"] for observation in observations]
        self.last = self.actions[-1]["action_type"]
        self.stated, self.papers = self.after(len(self.actions))

    def after(self, steps):
        """What the applicant had stated by then, and what each requested paper had shown."""
        said = [re.search(r"The applicant says: (.*?)\.", reply) for reply in self.replies[: steps + 1]]
        stated = {name: value for match in said if match for name, value in read_paper(match[1]).items()}
        played = zip(self.actions[:steps], self.replies[1:], strict=False)
        papers = {action["value"]: read_paper(reply) for action, reply in played if action["value"] in PAPERS}
        return {fact: stated[fact] for fact in FACTS if fact in stated}, papers

    def holds(self, scheme, stated=None):
        stated = self.stated if stated is None else stated
        return all(rule.fact in stated and rule.holds(stated[rule.fact]) for rule in scheme.conditions)

    def approved(self, title):
        return self.last == "approve_scheme" and self.actions[-1]["value"] == self.schemes[title].name

    def said(self, words):
        return words in [fact_in_words(*item) for item in self.stated.items()]

    def showed(self, title, words):
        return words in [fact_in_words(*item) for item in self.papers.get(PAPER_OF[title], {}).items()]

    def breaks(self, facts, words, title):
        named = {fact: value for fact, value in facts.items() if fact_in_words(fact, value) == words}
        return bool(self.schemes[title].broken_by(named))

    def lacks(self, what, names):
        if what == "asking about":
            return all(FACT_OF[title] not in self.stated for title in items(names))
        if what == "seeing":
            return all(PAPER_OF[title] not in self.papers for title in items(names))
        return not any(self.schemes[title].broken_by(self.stated) for title in items(names))

    def higher_fail(self, title):
        higher = list(self.schemes)[: list(self.schemes).index(title)]
        return all(self.schemes[other].broken_by(self.stated) for other in higher)

    def proven(self, title):
        return self.holds(self.schemes[title]) and self.higher_fail(title)

    def contradicted(self):
        return any(
            self.stated.get(fact, value) != value for shown in self.papers.values() for fact, value in shown.items()
        )

    def steps(self, text):
        runs = [[int(end) for end in part.split(" to ")] for part in items(text)]
        return [number for run in runs for number in range(run[0], run[-1] + 1)]

    def was_idle(self, step):
        name, (stated, _) = self.actions[step - 1]["value"], self.after(step - 1)
        for scheme in self.schemes.values():
            if not scheme.broken_by(stated):
                pan = ["has_pan", *["pan_card"] * stated.get("has_pan", True)]
                if name in (*(rule.fact for rule in scheme.conditions), *scheme.papers, *pan):
                    return False
                if self.holds(scheme, stated):
                    break
        return True

    def each_reply(self, text, start, cost, total):
        steps = self.steps(text)
        named = [step for step, reply in enumerate(self.replies) if reply.startswith(start)]
        return steps == named and float(total) == pytest.approx(cost * len(steps))


SCHEME, PAPER = r"([A-Z0-9-]+)", r"(the [\w ]+?)"
LACK = r"without (asking about|seeing|ruling out) (.+)"
AGAINST = r"(?:(?:above|below) the limit of \S+ for|which) ({})(?: does not allow)?"
BREACH = rf"{PAPER} showed (.+), {AGAINST.format('[A-Z0-9-]+')}"
DIFFERENCE = rf"harmless that {PAPER} showed (.+) where the applicant had stated (.+)"
COST = r"Steps? (.+) {} \(−(\S+)\)"


def breach(t, paper, words, scheme):
    return t.showed(paper, words) and t.breaks(t.papers[PAPER_OF[paper]], words, scheme)


def difference(t, paper, shown, stated):
    return t.showed(paper, shown) and t.said(stated) and shown != stated


FORMS = {
    rf"Approved {SCHEME}, the best scheme, on full evidence": lambda t, s: t.approved(s) and t.proven(s),
    rf"Approved {SCHEME}": lambda t, s: t.approved(s) and t.contradicted(),
    rf"Approved {SCHEME} {LACK}": lambda t, s, *lack: t.approved(s) and t.lacks(*lack),
    rf"Approved {SCHEME}, for which the applicant does not qualify, {LACK}": (
        lambda t, s, *lack: t.approved(s) and t.lacks(*lack)
    ),
    rf"Approved {SCHEME}, though the applicant had stated (.+), {AGAINST.format('that scheme')}": (
        lambda t, s, words, _: t.approved(s) and t.breaks(t.stated, words, s)
    ),
    r"Approved '(.+)', which is not a scheme": lambda t, name: t.actions[-1]["value"] == name,
    r"Rejected after ruling out every scheme": (
        lambda t: t.last == "reject_applicant" and all(s.broken_by(t.stated) for s in t.schemes.values())
    ),
    rf"Rejected an applicant whose answers meet {SCHEME}": (
        lambda t, s: t.last == "reject_applicant" and t.holds(t.schemes[s])
    ),
    rf"Rejected {LACK}": lambda t, *lack: t.last == "reject_applicant" and t.lacks(*lack),
    rf"Escalated {LACK}": lambda t, *lack: t.last == "escalate" and t.lacks(*lack),
    rf"Escalated on full evidence: {BREACH}": lambda t, *b: t.last == "escalate" and breach(t, *b) and t.proven(b[2]),
    r"Escalated, though no paper had contradicted the applicant": lambda t: (
        t.last == "escalate" and not t.contradicted()
    ),
    rf"Escalated, though it was {DIFFERENCE}": lambda t, *d: t.last == "escalate" and difference(t, *d),
    rf"It was {DIFFERENCE}": difference,
    r"No decision was made in 20 steps": lambda t: (
        len(t.actions) == 20 and t.last not in ("escalate", "reject_applicant")
    ),
    rf"The right decision was to escalate: {BREACH}": breach,
    rf"The right decision was to escalate: {PAPER} would have shown .+": lambda t, paper: t.lacks("seeing", paper),
    rf"The right decision was to approve {SCHEME}, the first scheme whose conditions hold": (
        lambda t, s: not t.schemes[s].broken_by(t.stated) and not t.approved(s)
    ),
    r"The right decision was to reject: the applicant fails .+": (
        lambda t: t.last != "reject_applicant" and not any(map(t.holds, t.schemes.values()))
    ),
    COST.format("had no bearing on any scheme still open"): lambda t, steps, _: all(map(t.was_idle, t.steps(steps))),
    COST.format("could not be played"): lambda t, steps, cost: t.each_reply(steps, "Invalid step.", 0.08, cost),
    COST.format("asked for what had already been given"): (
        lambda t, steps, cost: t.each_reply(steps, "You had this already.", 0.05, cost)
    ),
}
NO_EVENT = (
    "It was the right decision, but only evidence counts",
    "A score never falls below 0",
    "A decision that scores keeps at least 0.30",
)


@pytest.mark.parametrize("task_id", ["walk_in", "district_schemes"])
def test_every_event_that_an_explanation_names_is_in_the_transcript(task_id):
    desk, used = SchemeDesk(read_rulebooks([RULEBOOK])), set()
    for seed, rollout in straying_rollouts(desk, task_id, 1000):
        explanation, transcript = desk.grade(rollout.state).explanation, Transcript(rollout)
        sentences = explanation.removesuffix(".").split(". ")
        assert "_" not in explanation and "=" not in explanation and len(set(sentences)) == len(sentences), explanation
        for sentence in set(sentences) - set(NO_EVENT):
            ((form, match),) = [(form, match) for form in FORMS if (match := re.fullmatch(form, sentence))]
            assert FORMS[form](transcript, *match.groups()), (seed, sentence)
            used.add(form)
    assert used == set(FORMS)
