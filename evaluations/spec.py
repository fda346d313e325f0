"""What a run is asked to do, with its defaults and limits: the same for the command, the API and the admin."""

import re
from dataclasses import dataclass, field
from typing import Any

from deskbench.agents import Sampling, Setup
from deskbench.agents.headers import check_headers
from deskbench.agents.loading import is_url
from deskbench.cases import MAX_SEED
from deskbench.client.urls import is_http_url, public_url
from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import DEFAULT_SUITE as DEFAULT_SUITE  # The released name.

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
    label: str = ""
    """The run's name in every table, in place of the model's or the agent's."""
    system_prompt: str = ""
    reasoning_effort: str | None = None
    tools: str = ""
    extra_body: Json = field(default_factory=dict, repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    endpoint: str = field(default="", repr=False)
    """In place of the environment's."""
    key_env: str = ""
    """The variable that holds the key."""

    def __post_init__(self) -> None:
        if bool(self.model.strip()) == bool(self.agent.strip()):
            raise InvalidRequest("A run needs either a model or an agent.", "model")
        for name in ("endpoint", "agent"):
            if (url := getattr(self, name).strip()) and (name == "endpoint" or is_url(url)) and not is_http_url(url):
                raise InvalidRequest(f"The {name} must be a URL such as http://localhost:8080/v1.", name)
        if self.key_env and not re.fullmatch("[A-Z_][A-Z0-9_]{0,99}", self.key_env):
            raise InvalidRequest("`key_env` is the name of a variable, such as GROQ_API_KEY, not the key.", "key_env")
        for name in ("model", "agent", "split", "label"):
            text = self.player if name == "agent" else getattr(self, name)
            if len(text) > MAX_NAME_CHARS or not text.isprintable():
                raise InvalidRequest(f"{quoted(text)} must be up to {MAX_NAME_CHARS} printable characters.", name)
        if self.suite and self.tasks:
            raise InvalidRequest("Name a suite or tasks, not both.", "suite")
        if (self.input_price is None) != (self.output_price is None):
            raise InvalidRequest("A price needs both parts: input and output.", "input_price")
        for name in LIMITS:
            check_limit(name, getattr(self, name))
        check_headers(self.headers)
        self.sampling()
        self.setup()

    @property
    def player(self) -> str:
        """The model or the agent, as it may be shown."""
        agent = self.agent.strip()
        return self.model.strip() or (public_url(agent) if is_url(agent) else agent)

    @property
    def name(self) -> str:
        return self.label.strip() or self.player

    def sampling(self) -> Sampling:
        return Sampling(self.temperature, self.top_p, self.max_tokens, self.reasoning_effort)

    def setup(self) -> Setup:
        return Setup(self.system_prompt, self.extra_body, self.tools)


def check_limit(name: str, value: Any) -> None:
    low, high = LIMITS[name]
    if value is not None and not low <= value <= high:
        raise InvalidRequest(f"`{name}` must be from {low:,} to {high:,}, not {quoted(value)}.", name)
