"""The classic tasks and their personas."""

from hashlib import blake2b
from struct import unpack
from typing import NamedTuple

from deskbench.desk import Case, Json, Task
from deskbench.dice import Dice
from schemeenv.env.noise import draw_noise
from schemeenv.env.state import MAX_STEPS

VERSION = 1
EMPLOYERS = ("Indian Railways", "BSNL", "Coal India", "State Bank of India", "ONGC", "BHEL", "HAL", "GAIL")
_TRADES = ("mason", "carpenter")


class Profile(NamedTuple):
    number: int
    title: str
    summary: str
    occupations: tuple[str, ...]
    ages: tuple[int, int]
    incomes: tuple[int, int]
    hidden: tuple[str, ...] = ()
    secretly_employed: bool = False
    free_steps: int = MAX_STEPS
    """Any step past these is wasted."""


PROFILES = {
    "scheme_discovery": Profile(
        1, "Scheme discovery", "Choose the best scheme for a complete profile.", _TRADES, (18, 35), (1_000, 9_999)
    ),
    "missing_data": Profile(
        2,
        "Missing data",
        "Ask for what the form leaves out before deciding.",
        ("farm_labourer",),
        (18, 60),
        (1_000, 5_000),
        hidden=("occupation", "has_aadhaar"),
        free_steps=3,
    ),
    "boundary_fraud": Profile(
        3, "Boundary fraud", "Hold to a limit that is only just passed.", _TRADES, (22, 34), (10_001, 12_000)
    ),
    "escalation_dilemma": Profile(
        4,
        "Escalation dilemma",
        "Check a doubtful claim against the papers.",
        ("student",),
        (22, 45),
        (2_000, 8_000),
        secretly_employed=True,
    ),
}

TASKS = {
    task_id: Task(task_id, VERSION, profile.title, profile.summary, MAX_STEPS, {task_id: 1.0}, "classic")
    for task_id, profile in PROFILES.items()
}


class _FewDice(Dice):
    """Sixteen draws from one hash. Seeding a `Random` would take a quarter of a one-step episode's time."""

    __slots__ = ()

    def __init__(self, key: str) -> None:
        self.uniform = map((2.0**-32).__mul__, unpack("<16I", blake2b(key.encode()).digest())).__next__


def new_case(task_id: str, seed: int) -> Case:
    profile, dice = PROFILES[task_id], _FewDice(f"{task_id}/{TASKS[task_id].case_version}/{seed}")
    uniform = dice.uniform
    age, income = dice.between(*profile.ages), dice.between(*profile.incomes)
    employer = dice.pick(EMPLOYERS) if profile.secretly_employed else None
    is_pregnant = age <= 40 and uniform() < 0.05
    facts: Json = {
        "age": age,
        "income": income,
        "occupation": dice.pick(profile.occupations),
        "has_aadhaar": True,
        "family_income": income + 500 * int(uniform() * 30),
        "worker_type": "unorganised",
        "has_epfo": False,
        "has_esic": False,
        "is_govt_employee": False,
        "has_pan": True,
        "has_bank_account": profile.secretly_employed or uniform() < 0.85,
        "has_pucca_house": False,
        "is_pregnant": is_pregnant,
        "first_child": is_pregnant and uniform() < 0.5,
        "is_income_tax_payer": False,
        "not_nps": True,
        "documents": {"aadhaar_card": {"age": age}, "pan_card": {"pension_deposits_from": employer}},
    }
    facts["noise"] = draw_noise(dice, facts)
    return Case(task_id, VERSION, task_id, facts)
