"""A bundle's details file: what `report.html` shows that the CSV and the logs do not hold."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from evaluations.reports.text import ReportError, read_lines


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Turn(_Part):
    action: str
    reply: str
    reward: float
    flags: list[str] = []


class Criterion(_Part):
    name: str
    earned: float
    weight: float
    missed: bool
    reason: str


class Record(_Part):
    status: str
    expected: str | None = None
    done: str | None = None
    page: str = ""
    reason: str = ""


class Grading(_Part):
    source: str
    score: float
    outcome: str
    explanation: str
    flags: list[str] = []
    criteria: list[Criterion] = []
    records: list[Record] = []
    tags: dict[str, list[str]] = {}
    figures: dict[str, float] = {}


class Transcript(_Part):
    episode: str
    task: str
    """With its version."""
    kind: str | None
    status: str
    opening: str
    turns: list[Turn]
    grades: list[Grading]
    """The rules' grade, and then the judge's that counts."""


class FaultCount(_Part):
    task_id: str
    type: str
    name: str
    n: int
    example: str | None = None
    """The id of an episode in `Details.examples`."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.task_id, self.type, self.name


class TagScore(_Part):
    n: int
    mean: float
    ci95: tuple[float, float]


class Figure(_Part):
    n: int
    total: float
    mean: float


class Contender(_Part):
    name: str
    """As the CSV has it."""
    run: str
    settings: dict[str, str] = {}
    mean: float | None
    attempts: int
    scored: dict[str, int]
    """By task id."""
    perfect: float | None
    error: str | None = None
    tokens: int | None
    cost: float | None
    flags: dict[str, int]
    missed_criteria: dict[str, int]
    faults: list[FaultCount]
    tags: dict[str, dict[str, TagScore]]
    figures: dict[str, Figure]


class Pair(_Part):
    first: str
    second: str
    cases: int
    difference: float
    ci95: tuple[float, float]


class Details(_Part):
    settings: dict[str, str] = {}
    """How the cases were chosen, in words."""
    contenders: list[Contender] = []
    pairs: list[Pair] = []
    examples: dict[str, Transcript] = {}


FAULTS_SHOWN, FAULTS_SHOWN_EACH, EXAMPLES_OF_A_FAULT = 8, 3, 2


def commonest_faults(contenders: list[Contender]) -> list[list[tuple[Contender, FaultCount]]]:
    """For each of the commonest, who has it: the contender that has it most comes first."""
    holders: dict[tuple[str, str, str], list[tuple[Contender, FaultCount]]] = {}
    for contender in contenders:
        for fault in contender.faults:
            holders.setdefault(fault.key, []).append((contender, fault))
    faults = sorted(holders.values(), key=lambda held: -sum(fault.n for _, fault in held))
    return [sorted(held, key=lambda holder: -holder[1].n) for held in faults[:FAULTS_SHOWN]]


def details_path(manifest: Path) -> Path:
    return manifest.with_name(manifest.name.replace("run_manifest", "details"))


def write_details(details: Details, path: Path) -> None:
    try:
        path.write_text(details.model_dump_json(indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise ReportError(f"Cannot write {path}: {error.strerror}.") from None


def read_details(path: Path, warnings: list[str]) -> Details:
    """Empty for a bundle that has no such file."""
    try:
        return Details.model_validate_json("".join(read_lines(path))) if path.is_file() else Details()
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{path.name} cannot be read ({'.'.join(map(str, problem['loc'])) or 'JSON'}: {problem['msg']})."
    except ReportError as error:
        cause = str(error)
    warnings.append(f"{cause} The report has no costs, differences or faults.")
    return Details()
