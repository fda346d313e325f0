"""What a run is asked to do, with its defaults and limits: the same for the command, the API and the admin."""

from dataclasses import dataclass, field
from typing import Any

from deskbench.agents import Sampling
from deskbench.cases import MAX_SEED
from deskbench.errors import InvalidRequest, quoted

DEFAULT_SUITE = "hard"
DEFAULT_CASES = 50
MAX_ATTEMPTS = 100_000
MAX_NAME_CHARS = 300
LIMITS: dict[str, tuple[float, float]] = {
    "cases": (1, MAX_ATTEMPTS),
    "repeats": (1, 100),
    "seed": (0, MAX_SEED),
    "concurrency": (1, 512),
    "timeout": (0.1, 3600),
    "temperature": (0, 2),
    "top_p": (0, 1),
    "max_tokens": (1, 1_000_000),
    "input_price": (0, 1_000_000),
    "output_price": (0, 1_000_000),
}


@dataclass(frozen=True)
class RunSpec:
    """Names either `model` or `agent`. Raises `InvalidRequest` for a value that no run could have."""

    model: str = ""
    agent: str = ""
    suite: str = ""
    tasks: list[str] = field(default_factory=list)
    split: str = ""
    cases: int | None = None
    """Per task. None is `DEFAULT_CASES`, or the whole of an imported set."""
    repeats: int = 1
    seed: int = 0
    judge: bool = False
    concurrency: int = 8
    timeout: float = 300.0
    temperature: float | None = Sampling.temperature
    top_p: float | None = Sampling.top_p
    max_tokens: int | None = Sampling.max_tokens
    input_price: float | None = None
    output_price: float | None = None
    kinds: list[str] = field(default_factory=list)
    level: int | None = None
    language: str | None = None
    failures_of: str = ""
    """A run. Its cases that scored below 1 are played in place of a draw."""

    def __post_init__(self) -> None:
        if bool(self.model.strip()) == bool(self.agent.strip()):
            raise InvalidRequest("A run needs either a model or an agent.", "model")
        for name in ("model", "agent", "split"):
            text = getattr(self, name)
            if len(text) > MAX_NAME_CHARS or not text.isprintable():
                raise InvalidRequest(f"{quoted(text)} must be up to {MAX_NAME_CHARS} printable characters.", name)
        if self.suite and self.tasks:
            raise InvalidRequest("Name a suite or tasks, not both.", "suite")
        if (self.input_price is None) != (self.output_price is None):
            raise InvalidRequest("A price needs both parts: input and output.", "input_price")
        for name in LIMITS:
            check_limit(name, getattr(self, name))


def check_limit(name: str, value: Any) -> None:
    low, high = LIMITS[name]
    if value is not None and not low <= value <= high:
        raise InvalidRequest(f"`{name}` must be from {low:,} to {high:,}, not {quoted(value)}.", name)
