"""Lists what a program may rely on: names, commands, settings, ids and routes."""

import ast
import inspect
import re
from importlib import import_module

import gymnasium
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from deskbench.registry import all_tasks
from episodes.protocol.bases import all_bases
from tests.releases import surface

# Commands are pinned by their flags, and migrations by the stored databases.
_NOT_IMPORTED = re.compile(r"\.(_|migrations|management)")
_SAMPLES = ["walk_in", "1", "csv", "00000000-0000-4000-8000-000000000000"]


def names():
    """One row for each public module, and for each public name that it defines, with its members."""
    for module_name, path in surface.source_files():
        if _NOT_IMPORTED.search(module_name):
            continue
        module = import_module(module_name)
        yield {"module": module_name, "name": ""}
        defined = _defined(ast.parse(path.read_text()).body, imports=path.name == "__init__.py")
        for name in dict.fromkeys([*defined, *getattr(module, "__all__", ())]):
            if not name.startswith("_") and hasattr(module, name):
                yield from ({"module": module_name} | row for row in _rows(name, getattr(module, name)))


def _defined(body, imports=False):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (each.id for each in ast.walk(target) if isinstance(each, ast.Name))
        elif imports and isinstance(node, ast.ImportFrom) and node.module.split(".")[0] in surface.PACKAGES:
            yield from (alias.asname or alias.name for alias in node.names)


def _is_ours(value):
    return str(getattr(value, "__module__", "")).split(".")[0] in surface.PACKAGES


def _rows(name, value):
    row = {"name": name}
    if _is_ours(value) and (signature := surface.signature_of(value)):
        row["async"] = inspect.iscoroutinefunction(value)
        row["parameters"] = [
            [each.name, each.kind.name, each.default is each.empty] for each in signature.parameters.values()
        ]
    yield row
    if inspect.isclass(value) and _is_ours(value) and "." not in name:
        members = {member for base in value.__mro__ if _is_ours(base) for member in vars(base)}
        for member in sorted(members):
            if not member.startswith("_") and hasattr(value, member):
                yield from _rows(f"{name}.{member}", getattr(value, member))


def commands(overview):
    """`overview` is what `deskbench --help` prints."""
    for name in [*re.findall(r"^  ([a-z-]+) ", overview, re.MULTILINE), "inference.py", "benchmark_report.py"]:
        yield {"command": name, "arguments": surface.arguments_of(surface.command_parser(name))}


def ids():
    import_module("deskbench.adapters.gymnasium")
    return {
        "environment_variables": surface.environment_variables(),
        "gymnasium": [name for name in gymnasium.registry if name.startswith("deskbench/")],
        "inspect": [f"deskbench/{task_id}" for task_id in all_tasks()],
        "sockets": [f"{prefix}/ws" for prefix in all_bases()],
    }


def routes(patterns=None, prefix="/"):
    """An example of each route's path."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if path := _example(entry.pattern):
            if isinstance(entry, URLResolver):
                yield from routes(entry.url_patterns, prefix + path[0])
            elif entry.name or not prefix.startswith("/admin/"):
                yield {"path": prefix + path[0], "name": entry.name, "methods": surface.methods_of(entry.callback)}


def _example(pattern):
    template, parameters = normalize(pattern.regex.pattern)[0]
    paths = (template % dict.fromkeys(parameters, sample) for sample in [*_SAMPLES, "episodes"])
    return [path for path in paths if pattern.match(path)]
