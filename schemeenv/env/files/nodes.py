"""Reading the YAML nodes of a rulebook."""

from collections.abc import Mapping
from difflib import get_close_matches

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from deskbench.errors import quoted
from deskbench.yaml_nodes import MAX_ALIASES, MAX_DEPTH, Fault, parse  # noqa: F401 (released names)
from schemeenv.env.facts import squash
from schemeenv.env.files.values import tidy

MAX_ITEMS = 50


def text_of(node: Node, what: str) -> str:
    if not isinstance(node, ScalarNode):
        raise Fault(node, f"{what} must be a single value")
    return tidy(node.value)


def items_of(node: Node, what: str) -> list[Node]:
    """A single value stands for a list of one."""
    if isinstance(node, ScalarNode):
        return [] if node.value in ("", "~", "null") else [node]
    if not isinstance(node, SequenceNode):
        raise Fault(node, f"{what} must be a list")
    if len(node.value) > MAX_ITEMS:
        raise Fault(node, f"{what} may have at most {MAX_ITEMS} items")
    return list(node.value)


def name_in(node: Node, names: Mapping[str, str], what: str) -> str:
    """`names` is keyed by `squash`."""
    text = text_of(node, f"a {what}")
    if squash(text) in names:
        return names[squash(text)]
    if text == "<<":
        raise Fault(node, "merge keys (<<) are not supported; write the keys out")
    near = get_close_matches(squash(text), names, 1)
    hint = f" Did you mean {names[near[0]]}?" if near else ""
    raise Fault(node, f"unknown {what} {quoted(text)}.{hint} Valid: {', '.join(dict.fromkeys(names.values()))}")


def entries_of(node: Node, names: Mapping[str, str], what: str, key_noun: str = "key") -> dict[str, Node]:
    if not isinstance(node, MappingNode):
        raise Fault(node, f"{what} must be a mapping of {key_noun}s to values")
    entries: dict[str, Node] = {}
    for key, value in node.value:
        name = name_in(key, names, key_noun)
        if name in entries:
            raise Fault(key, f"{name} is given twice")
        entries[name] = value
    return entries
