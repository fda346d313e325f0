"""Agents that follow the instructions: the oracle, and the ones that ask too much or too little."""

from collections.abc import Callable, Mapping, Sequence

from deskbench.desk import Json
from schemeenv.env.actions import APPROVE, ASK, ESCALATE, REJECT, REQUEST
from schemeenv.env.agents.reading import CIRCULAR_HEADING, read_facts, read_paper, read_rulebook
from schemeenv.env.facts import FACTS, PAPERS, Value
from schemeenv.env.rulebook import Scheme

_CLASSIC_QUERIES = ("age", "income", "occupation", "has_aadhaar", "aadhaar_card", "pan_card")


def act(action_type: str, value: str | None = None) -> Json:
    return {"action_type": action_type, "value": value}


def query(name: str) -> Json:
    return act(REQUEST if name in PAPERS else ASK, name)


def is_classic(observation: Json) -> bool:
    return observation["metadata"]["task"] is not None


def valid_queries(observation: Json) -> Sequence[str]:
    return _CLASSIC_QUERIES if is_classic(observation) else (*FACTS, *PAPERS)


def leading_scheme(observation: Json, known: Mapping[str, Value]) -> Scheme | None:
    """The first scheme that no known fact fails."""
    return next((scheme for scheme in read_rulebook(observation["instructions"]) if not scheme.broken_by(known)), None)


class Oracle:
    """Works down the rulebook, asking only about the first scheme that is still possible."""

    def __init__(self, choose: Callable[[Sequence[str]], str] = lambda names: names[0]) -> None:
        self._choose = choose
        self._reports: dict[str, str] = {}
        self._requested: str | None = None

    def __call__(self, observation: Json) -> Json:
        if self._requested:
            self._reports[self._requested] = observation["notification"]
        action = self._next(observation)
        self._requested = action["value"] if action["action_type"] == REQUEST else None
        return action

    def _next(self, observation: Json) -> Json:
        known = read_facts(observation["known_profile"])
        scheme = leading_scheme(observation, known)
        if is_classic(observation):
            return self._classic(observation, scheme)
        if scheme is None:
            return act(REJECT, "No scheme applies.")
        if unknown := [rule.fact for rule in scheme.conditions if rule.fact not in known]:
            return query(self._choose(unknown))
        if any(scheme.broken_by(read_paper(report)) for report in self._reports.values()):
            return act(ESCALATE, f"A paper breaks a condition of {scheme.name}.")
        if unseen := [paper for paper in scheme.papers_for(known.get("has_pan")) if paper not in self._reports]:
            return query(self._choose(unseen))
        return act(APPROVE, scheme.name) if "has_pan" in known else query("has_pan")

    def _classic(self, observation: Json, scheme: Scheme | None) -> Json:
        if observation["missing_data"]:
            return query(self._choose(observation["missing_data"]))
        if observation["known_profile"]["occupation"] == "student" and "pan_card" not in self._reports:
            return query("pan_card")
        if "active pension deposits" in self._reports.get("pan_card", ""):
            return act(ESCALATE, "The PAN card contradicts the applicant.")
        return act(APPROVE, scheme.name) if scheme else act(REJECT, "No scheme applies.")


class AskEverything(Oracle):
    """Asks for every unknown field and every paper, and then decides rightly."""

    def _next(self, observation: Json) -> Json:
        unseen = [name for name in valid_queries(observation) if name in PAPERS and name not in self._reports]
        wanted = observation["missing_data"] + unseen
        return query(wanted[0]) if wanted else super()._next(observation)


class IgnoreCircular(Oracle):
    def __call__(self, observation: Json) -> Json:
        table = observation["instructions"].partition(CIRCULAR_HEADING)[0]
        return super().__call__(observation | {"instructions": table})


class IgnorePapers(Oracle):
    def __call__(self, observation: Json) -> Json:
        return super().__call__(observation | {"notification": ""})


def first_guess(observation: Json) -> Json:
    scheme = leading_scheme(observation, read_facts(observation["known_profile"]))
    return act(APPROVE, scheme.name) if scheme else act(REJECT, "No scheme applies.")
