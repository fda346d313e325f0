"""A team's own rulebook, read from YAML into a practice task."""

import re
from collections.abc import Iterable
from pathlib import Path

from yaml import MappingNode, Node

from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.yaml_nodes import Fault, parse
from schemeenv.env.classic.cases import TASKS as CLASSIC_TASKS
from schemeenv.env.facts import FACT_NAMES, HELD_IF, NUMBERS, PAPER_NAMES, Value, squash
from schemeenv.env.files.nodes import entries_of, items_of, name_in, text_of
from schemeenv.env.files.text import decode, read_bytes
from schemeenv.env.files.values import read_value
from schemeenv.env.rulebook import rulebook_from_json
from schemeenv.env.walk_in.tasks import TASK_ID, WalkInTask, practice_task

MAX_BYTES = 64 * 1024
MAX_SCHEMES = 16
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


def read_rulebooks(paths: Iterable[str | Path]) -> list[WalkInTask]:
    taken = dict.fromkeys((*CLASSIC_TASKS, TASK_ID), "a built-in task")
    tasks = []
    for path in dict.fromkeys(map(Path, paths)):
        try:
            tasks.append(_task(parse(decode(path, read_bytes(path, MAX_BYTES))), path, taken))
        except Fault as fault:
            raise InvalidRequest(f"{path}, line {fault.line}: {fault}.") from None
        taken[tasks[-1].task.id] = str(path)
    return tasks


def _keys(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def _task(root: Node, path: Path, taken: dict[str, str]) -> WalkInTask:
    top = entries_of(root, _keys("name", "title", "schemes"), "a rulebook")
    where = top.get("name", root)
    task_id = _name(where, text_of(where, "name") if "name" in top else path.stem, "the rulebook's `name`")
    if task_id in taken:
        raise Fault(where, f"the name {task_id} is taken by {taken[task_id]}; set another `name`")
    nodes = items_of(top["schemes"], "schemes") if "schemes" in top else []
    if not 1 <= len(nodes) <= MAX_SCHEMES:
        raise Fault(top.get("schemes", root), f"`schemes` must list 1 to {MAX_SCHEMES} schemes, best first")
    schemes: dict[str, Json] = {}
    for node in nodes:
        scheme = _scheme(node)
        if schemes.setdefault(squash(scheme["name"]), scheme) is not scheme:
            raise Fault(node, f"there are two schemes named {scheme['name']}")
    title = text_of(top["title"], "title") if "title" in top else ""
    rulebook = rulebook_from_json(list(schemes.values()))
    task = practice_task(task_id, title or task_id.replace("_", " ").capitalize(), rulebook)
    for unreachable in task.generator.planner.unreachable():
        cause = "a higher scheme takes all its applicants, or it leaves no room for a family income above the income"
        raise Fault(nodes[rulebook.index(unreachable)], f"{unreachable.name} can never be the best scheme: {cause}")
    return task


def _name(node: Node, text: str, what: str) -> str:
    name = re.sub(r"[-\s.]+", "_", text.lower())
    if not _NAME.fullmatch(name):
        raise Fault(node, f"{what} must be up to 40 Latin letters, digits and _, from a letter on; not {quoted(text)}")
    return name


def _scheme(node: Node) -> Json:
    entries = entries_of(node, _keys("name", "conditions", "papers"), "a scheme")
    for required in ("name", "conditions"):
        if required not in entries or not entries[required].value:
            raise Fault(node, f"this scheme has no `{required}`")
    name = _name(entries["name"], text_of(entries["name"], "name"), "a scheme's name").upper()
    written = entries_of(entries["conditions"], FACT_NAMES, "conditions", "fact")
    conditions = {fact: _condition(fact, wanted) for fact, wanted in written.items()}
    papers = []
    for item in items_of(entries["papers"], "papers") if "papers" in entries else ():
        papers.append(paper := name_in(item, PAPER_NAMES, "paper"))
        if paper in HELD_IF and conditions.get(HELD_IF[paper]) != [True]:
            raise Fault(item, f"{name} calls for {paper}, so it needs the condition `{HELD_IF[paper]}: true`")
    return {"name": name, "conditions": conditions, "papers": papers}


def _condition(fact: str, node: Node) -> Json | list[Value]:
    if fact in NUMBERS:
        return _limits(fact, node)
    if fact != "occupation":
        return [_value(fact, node)]
    if not (items := items_of(node, fact)):
        raise Fault(node, "occupation has no value")
    for item in items:
        if re.search(r"[,;/|]| or ", text_of(item, fact)):
            raise Fault(item, "write several occupations as a list, such as [mason, carpenter]")
    return list(dict.fromkeys(_value(fact, item) for item in items))


def _limits(fact: str, node: Node) -> Json:
    if not isinstance(node, MappingNode) or not node.value:
        raise Fault(node, f"{fact} needs `min`, `max` or both, such as {{min: 18, max: 35}}")
    if any(text_of(key, "a key").isdigit() for key, _ in node.value):
        raise Fault(node, "a comma splits a number inside { }; write 9999 or '9,999'")
    limits = {end: int(_value(fact, limit)) for end, limit in entries_of(node, _keys("min", "max"), fact).items()}
    if len(limits) == 2 and limits["min"] > limits["max"]:
        raise Fault(node, f"{fact} has its min above its max")
    return limits


def _value(fact: str, node: Node) -> Value:
    try:
        return read_value(fact, text_of(node, fact))
    except ValueError as error:
        raise Fault(node, str(error)) from None
