"""`deskbench eval --plan`: several contenders on the same cases, from a YAML file."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from deskbench.agents.flags import read_prompt, read_text_file
from deskbench.agents.headers import SECRET_NAME
from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest, quoted
from deskbench.yaml_nodes import MAX_DEPTH, Fault, parse
from evaluations.reports.table import MAX_MODELS
from evaluations.spec import RunSpec

MAX_PLAN_BYTES = 256 * 1024
_MOST_VALUES = 2_000  # In one extra body, where aliases could multiply them.
_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
_KEY_OF_FIELD = {"input_price": "price", "output_price": "price", "task_id": "tasks", "version": "tasks"}


class Contender(NamedTuple):
    spec: RunSpec
    given: list[str]
    """The keys that the plan gives it."""


def read_plan(path: Path, shared: Json, check: Callable[[RunSpec], object]) -> list[Contender]:
    """`shared` are the command's flags: they outrank the plan's cases, and yield to a contender's own settings.

    What `check` refuses is reported with its line.
    """
    text = read_text_file(path, MAX_PLAN_BYTES, "plan")
    try:
        root = parse(text, "plan")
        top = _entries(root, {"contenders": None, **_CASES}, "The plan")
        listed = top.pop("contenders", root)
        if not isinstance(listed, SequenceNode) or not 1 <= len(listed.value) <= MAX_MODELS:
            raise Fault(listed, f"`contenders` must be a list of 1 to {MAX_MODELS} models and agents")
        overridden = {*shared, *(("suite", "tasks") if "suite" in shared or "tasks" in shared else ())}
        if "failures_of" in shared:
            overridden |= _CASES.keys() - {"repeats", "seed"}
        top = {key: node for key, node in top.items() if key not in overridden}
        fields = {key: _CASES[key](node, key) for key, node in top.items()} | shared
        return list(_contenders(listed.value, path.parent, fields, top, check))
    except Fault as fault:
        raise InvalidRequest(f"{path}, line {fault.line}: {str(fault).rstrip('.')}.", "plan") from None


def _contenders(
    nodes: list[Node], folder: Path, shared: Json, top: dict[str, Node], check: Callable[[RunSpec], object]
) -> Iterator[Contender]:
    readers, names = _SETTINGS | {"system_prompt": partial(_prompt, folder)}, set()
    for node in nodes:
        entries = _entries(node, readers, "A contender")
        own: Json = {key: readers[key](value, key) for key, value in entries.items()}
        own |= own.pop("price", {})
        try:
            spec = RunSpec(**shared | own)
            check(spec)
        except DeskbenchError as error:
            field = next(iter(getattr(error, "loc", ())), "")
            raise Fault((top | entries).get(_KEY_OF_FIELD.get(field, field), node), str(error)) from None
        if spec.name.casefold() in names:
            raise Fault(entries.get("label", node), f"two contenders are called {quoted(spec.name)}; label each")
        names.add(spec.name.casefold())
        yield Contender(spec, list(entries))


def _entries(node: Node, known: Mapping[str, Any], what: str) -> dict[str, Node]:
    """A key may be spelt as its flag is. One with no value is as if it were not there."""
    entries: dict[str, Node] = {}
    for key, value in _pairs(node, what):
        name = re.sub("[ -]", "_", key.value.strip().lower())
        if name not in known:
            near = get_close_matches(name, known, 1)
            hint = f" Did you mean {near[0]}?" if near else ""
            if SECRET_NAME.search(name) and not name.endswith("headers"):
                hint = " A plan holds no keys: `key_env` names the variable that does."
            raise Fault(key, f"unknown key {quoted(key.value)}.{hint} Valid: {', '.join(known)}")
        if name in entries:
            raise Fault(key, f"{name} is given twice")
        entries[name] = value
    return {name: value for name, value in entries.items() if not _is_null(value)}


def _pairs(node: Node, what: str) -> list[tuple[ScalarNode, Node]]:
    if not isinstance(node, MappingNode):
        raise Fault(node, f"{what} must be a mapping of keys to values")
    seen = set()
    for key, _ in node.value:
        if _text(key, "a key") == "<<":
            raise Fault(key, "merge keys (<<) are not supported; write the keys out")
        if key.value in seen:
            raise Fault(key, f"{quoted(key.value)} is given twice")
        seen.add(key.value)
    return list(node.value)


def _is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in ("", "~", "null")


def _text(node: Node, key: str) -> str:
    if not isinstance(node, ScalarNode):
        raise Fault(node, f"{key} must be a single value")
    return str(node.value).strip()


def _word(node: Node, key: str) -> str:
    return _text(node, key).lower()


def _texts(node: Node, key: str) -> list[str]:
    items = node.value if isinstance(node, SequenceNode) else [node]
    return [part.strip() for item in items for part in _text(item, key).split(",")]


def _number(kind: Callable[[str], float], node: Node, key: str) -> float:
    try:
        return kind(_text(node, key))
    except ValueError:
        raise Fault(node, f"{key} must be a {'whole ' * (kind is int)}number, not {quoted(node.value)}") from None


def _expanded(node: Node, key: str) -> str:
    """`${NAME}` is that variable's value, so that a plan need hold no secret."""

    def value(found: re.Match[str]) -> str:
        if not os.environ.get(found[1], "").strip():
            raise Fault(node, f"the variable {found[1]} is not set")
        return os.environ[found[1]].strip()

    return _VARIABLE.sub(value, _text(node, key))


def _headers(node: Node, key: str) -> dict[str, str]:
    return {name.value: _expanded(value, "a header") for name, value in _pairs(node, key)}


def _price(node: Node, key: str) -> Json:
    try:
        given, taken = map(float, _texts(node, key))
    except ValueError:
        raise Fault(node, "price must be two numbers, as in [0.15, 0.60]") from None
    return {"input_price": given, "output_price": taken}


def _prompt(folder: Path, node: Node, key: str) -> str:
    if isinstance(node, ScalarNode) and node.style in ("|", ">"):
        return _text(node, key)
    try:
        return read_prompt(folder / _text(node, key))
    except InvalidRequest as error:
        raise Fault(node, f"{error} system_prompt names a file, or is a block of text after |") from None


def _json(root: Node, key: str) -> Any:
    left = _MOST_VALUES

    def value(node: Node, depth: int) -> Any:
        nonlocal left
        left -= 1
        if left < 0 or depth > MAX_DEPTH:
            raise Fault(root, f"{key} may hold {_MOST_VALUES:,} values, nested up to {MAX_DEPTH} deep")
        if isinstance(node, MappingNode):
            return {name.value: value(item, depth + 1) for name, item in _pairs(node, key)}
        if isinstance(node, SequenceNode):
            return [value(item, depth + 1) for item in node.value]
        if _is_null(node):
            return None
        if isinstance(node, ScalarNode) and not node.style:
            with suppress(ValueError):
                return json.loads(node.value.lower(), parse_constant=int)
        return _expanded(node, key) if _VARIABLE.search(node.value) else node.value

    return value(root, 1)


_Reader = Callable[[Node, str], Any]
_whole, _real = partial(_number, int), partial(_number, float)
_CASES: dict[str, _Reader] = {
    **{"suite": _word, "tasks": _texts, "split": _text, "cases": _whole, "repeats": _whole, "seed": _whole},
    **{"kinds": _texts, "level": _whole, "language": _word},
}
_SETTINGS: dict[str, _Reader] = {
    **{"label": _text, "model": _text, "agent": _expanded, "endpoint": _expanded, "key_env": _text},
    **{"headers": _headers, "temperature": _real, "top_p": _real, "max_tokens": _whole, "reasoning_effort": _word},
    **{"extra_body": _json, "tools": _word, "concurrency": _whole, "timeout": _real, "price": _price},
}
