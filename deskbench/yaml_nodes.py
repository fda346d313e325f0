"""YAML as nodes that know their lines. No tag is ever constructed, and every scalar stays text."""

import yaml
from yaml import Node

MAX_DEPTH = 8
MAX_ALIASES = 100


class Fault(Exception):
    def __init__(self, where: Node | yaml.Event | int, message: str) -> None:
        super().__init__(message)
        self.line = where if isinstance(where, int) else where.start_mark.line + 1 if where.start_mark else 1


def parse(text: str, what: str = "rulebook") -> Node:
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
        raise Fault(documents[1], f"a second YAML document starts here; give each {what} its own file")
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
