"""The `JUDGE_*` settings, for a judge that this process calls itself."""

import os
from importlib.util import find_spec
from typing import NamedTuple

from deskbench.agents.endpoint import Endpoint
from deskbench.errors import InvalidRequest, quoted
from deskbench.judge import CONCURRENCY, TIMEOUT_SECONDS, WAIT_SECONDS
from deskbench.judge.call import judge_endpoint


class JudgeSettings(NamedTuple):
    model: str
    endpoint: Endpoint
    concurrency: int
    timeout_seconds: int
    wait_seconds: int


def judge_settings() -> JudgeSettings:
    if not (model := os.environ.get("JUDGE_MODEL", "").strip()):
        raise InvalidRequest("No judge is configured: set JUDGE_MODEL, and JUDGE_BASE_URL for its endpoint.", "judge")
    if not find_spec("openai"):
        raise InvalidRequest("The light install cannot call a judge itself. Run: pip install openai", "judge")
    return JudgeSettings(
        model,
        judge_endpoint(),
        concurrency=max(_number("JUDGE_CONCURRENCY", CONCURRENCY), 1),
        timeout_seconds=max(_number("JUDGE_TIMEOUT_SECONDS", TIMEOUT_SECONDS), 1),
        wait_seconds=_number("JUDGE_WAIT_SECONDS", WAIT_SECONDS),
    )


def _number(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or len(value) > 9:
        raise InvalidRequest(f"{name} must be a whole number from 0 to 999999999, not {quoted(value)}.", "judge")
    return int(value)
