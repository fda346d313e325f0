"""How many tokens a rollout needs. TRL counts the tools' results in a completion, and cuts it at 512 by default."""

import math
from collections.abc import Iterator
from typing import Any

from deskbench.adapters._cases import name_cases
from deskbench.adapters.trl_chat import OPENING_MESSAGES, tool_chat, tool_schemas
from deskbench.errors import InvalidRequest
from deskbench.options import choose_case, read_options
from deskbench.registry import find_task
from deskbench.rollout import play

_HEADROOM = 1.5
_ROUNDED_TO = 64


def completion_length(task_id: str, tokenizer: Any, *, cases: int = 100, **options: Any) -> int:
    """A `max_completion_length` for a model that does not think: half as much again as the oracle's longest play.

    `options` are `version`, `level`, `language` and `kind`. It plays the first `cases` of `train`.
    """
    longest = max(completion for _, completion in oracle_lengths(task_id, tokenizer, cases, **options))
    return math.ceil(longest * _HEADROOM / _ROUNDED_TO) * _ROUNDED_TO


def oracle_lengths(
    task_id: str,
    tokenizer: Any,
    cases: int,
    version: int | None = None,
    level: int | None = None,
    language: str | None = None,
    kind: str | None = None,
) -> Iterator[tuple[int, int]]:
    """The tokens of the prompt and of the completion, for each case."""
    desk, task = find_task(task_id, version)
    tools = tool_schemas(desk, task.id)
    for row in name_cases("train", cases):
        case, _ = choose_case(desk, task, read_options(row | {"level": level, "language": language, "kind": kind}))
        chat = tool_chat(desk, task.id, play(desk, case, desk.baselines["oracle"].make(0)))
        prompt = tokenizer.apply_chat_template(
            chat[:OPENING_MESSAGES], tools, add_generation_prompt=True, tokenize=False
        )
        whole = tokenizer.apply_chat_template(chat, tools, tokenize=False)
        without_calls = [{key: value for key, value in message.items() if key != "tool_calls"} for message in chat]
        lesser = (without_calls, tools), (chat, None)
        if whole in (tokenizer.apply_chat_template(*parts, tokenize=False) for parts in lesser):
            raise InvalidRequest("The tokenizer's chat template leaves out tools or their calls.", "tokenizer")
        before, after = (len(tokenizer.encode(text, add_special_tokens=False)) for text in (prompt, whole))
        yield before, after - before
