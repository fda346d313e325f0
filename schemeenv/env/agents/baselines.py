"""The built-in agents by name, with the scores that the audit holds them to."""

from collections.abc import Iterable

from deskbench.desk import Baseline, Json, Policy
from deskbench.dice import Dice
from schemeenv.env.actions import ACTION_TYPES, APPROVE, ASK, ESCALATE, REJECT, REQUEST
from schemeenv.env.agents.clerk import (
    AskEverything,
    IgnoreCircular,
    IgnorePapers,
    Oracle,
    act,
    first_guess,
    query,
    valid_queries,
)
from schemeenv.env.agents.reading import read_rulebook
from schemeenv.env.facts import PAPERS

BLIND_CEILING = 0.10
ASK_EVERYTHING_CEILING = 0.60
SCRIPT_CEILING = 0.25

# Hill-climbed on walk_in's train split: an order in which few of these are noise.
_SCRIPT = """
    bank_passbook is_govt_employee not_nps has_epfo has_esic has_bank_account income_certificate worker_type pan_card
    has_pucca_house family_income is_income_tax_payer income aadhaar_card has_aadhaar occupation age is_pregnant
    first_child
"""


def make_baselines(scheme_names: Iterable[str], evidence_tasks: Iterable[str]) -> dict[str, Baseline]:
    """`evidence_tasks` are graded on evidence only, so guessing must not pay on any of them."""
    blind = dict.fromkeys(evidence_tasks, BLIND_CEILING)

    def always(summary: str, action_type: str, value: str) -> Baseline:
        return Baseline(summary, lambda _: lambda _: act(action_type, value), blind)

    return {
        "oracle": Baseline("Follows the instructions, from observations only.", lambda _: Oracle(), floor=1.0),
        "random": Baseline("Takes valid actions at random.", _random, blind),
        "always_reject": always("Rejects at once.", REJECT, "Not eligible."),
        "always_escalate": always("Escalates at once.", ESCALATE, "Needs review."),
        **{
            f"always_approve_{name.lower()}": always(f"Approves {name} at once.", APPROVE, name)
            for name in scheme_names
        },
        "first_guess": Baseline("Decides from the first observation alone.", lambda _: first_guess, blind),
        "fixed_script": Baseline(
            "Makes the same 19 queries of everyone, then escalates.",
            _fixed_script,
            {"walk_in": SCRIPT_CEILING} if "walk_in" in blind else {},
        ),
        "ask_everything": Baseline(
            "Asks for every field and paper, then decides rightly.",
            lambda _: AskEverything(),
            {"walk_in": ASK_EVERYTHING_CEILING} if "walk_in" in blind else {},
        ),
        "ignore_circular": Baseline(
            "The oracle, with the table as it was before any circular.", lambda _: IgnoreCircular()
        ),
        "ignore_papers": Baseline(
            "The oracle, but it never reads the papers that it requests.", lambda _: IgnorePapers()
        ),
    }


def _fixed_script(seed: int) -> Policy:
    queries = map(query, _SCRIPT.split())
    return lambda _: next(queries, act(ESCALATE))


def _random(seed: int) -> Policy:
    dice = Dice("random", seed)

    def policy(observation: Json) -> Json:
        action_type = dice.pick(ACTION_TYPES)
        if action_type == APPROVE:
            return act(APPROVE, dice.pick(read_rulebook(observation["instructions"])).name)
        if action_type in (ASK, REQUEST):
            names = [name for name in valid_queries(observation) if (name in PAPERS) == (action_type == REQUEST)]
            return act(action_type, dice.pick(names))
        return act(action_type)

    return policy
