"""YAML as nodes that know their lines. No tag is ever constructed, and every scalar stays text."""

from collections.abc import Mapping
from difflib import get_close_matches

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from deskbench.errors import quoted
from schemeenv.env.facts import squash
from schemeenv.env.files.values import tidy

MAX_DEPTH = 8
MAX_ALIASES = 100
MAX_ITEMS = 50


class Fault(Exception):
    def __init__(self, where: Node | yaml.Event | int, message: str) -> None:
        super().__init__(message)
        self.line = where if isinstance(where, int) else where.start_mark.line + 1 if where.start_mark else 1


def parse(text: str) -> Node:
    text = text.replace("\xa0", " ")
    try:
        _check_limits(text)
        documents = [node for node in yaml.compose_all(text, yaml.BaseLoader) if node.value]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        began = f" ({error.context} at line {error.context_mark.line + 1})" if error.context_mark else ""
        hint = "; indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise Fault(mark.line + 1 if mark else 1, f"not valid YAML: {error.problem}{began}{hint}") from None
    except yaml.reader.ReaderError as error:
        raise Fault(text.count("\n", 0, error.position) + 1, "holds a control character") from None
    if not documents:
        raise Fault(1, "the file is empty")
    if len(documents) > 1:
        raise Fault(documents[1], "a second YAML document starts here; give each rulebook its own file")
    return documents[0]


def _check_limits(text: str) -> None:
    depth = aliases = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_DEPTH:
            raise Fault(event, f"nested more than {MAX_DEPTH} deep")
        if aliases > MAX_ALIASES:
            raise Fault(event, f"more than {MAX_ALIASES} aliases")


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
