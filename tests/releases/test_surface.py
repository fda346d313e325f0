"""A program written against a release finds its names, flags, settings, ids and routes in every later one."""

import inspect
from functools import reduce
from importlib import import_module

import gymnasium
import pytest
from django.urls import Resolver404, resolve
from websockets.sync.client import connect

from tests.releases import surface
from tests.releases.pinned import RELEASES, read_lines
from tests.support.play import ask

pytestmark = pytest.mark.parametrize("release", RELEASES)


def pinned_ids(release, kind):
    (ids,) = read_lines(release, "ids.jsonl")
    assert ids[kind]
    return ids[kind]


def problems(rows, find_problem):
    rows = list(rows)
    assert rows
    return "\n".join(filter(None, map(find_problem, rows)))


def name_problem(row):
    where = f"{row['module']}:{row['name']}"
    try:
        value = reduce(getattr, filter(None, row["name"].split(".")), import_module(row["module"]))
    except (ImportError, AttributeError) as error:
        return f"{where} is gone: {error}"
    if "parameters" not in row:
        return None
    if (signature := surface.signature_of(value)) is None or inspect.iscoroutinefunction(value) != row["async"]:
        return f"{where} cannot be called as before"
    problem = call_problem(signature, row["parameters"])
    return problem and f"{where}{signature}: {problem}"


def call_problem(signature, parameters):
    """Tries the old calls: with the fewest arguments and with all, each by place and by name."""
    for only_required in (True, False):
        given = [(name, kind) for name, kind, required in parameters if required or not only_required]
        for placed in ({"POSITIONAL_ONLY"}, {"POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD"}):
            by_place = [name for name, kind in given if kind in placed]
            by_name = {name: name for name, kind in given if kind not in placed and not kind.startswith("VAR_")}
            try:
                bound = signature.bind(*by_place, **by_name)
            except TypeError as error:
                return str(error)
            if moved := [value for name, value in bound.arguments.items() if value in by_place and value != name]:
                return f"{moved[0]} has lost its place or its name"
    kinds = {each.kind.name for each in signature.parameters.values()}
    return next((f"{name} is gone" for name, kind, _ in parameters if "VAR_" in kind and kind not in kinds), None)


def test_every_name_imports_and_takes_the_same_arguments(release):
    found = problems(read_lines(release, "names.jsonl"), name_problem)
    assert not found, found


def command_problem(row):
    now, then = surface.arguments_of(surface.command_parser(row["command"])), row["arguments"]
    broken = [name for name, old in then.items() if name not in now or not accepts_as_much(now[name], old)]
    broken += [name for name, new in now.items() if name not in then and new["required"]]
    return broken and f"{row['command']}: {', '.join(broken)}"


def accepts_as_much(new, old):
    wider = {None: ["?", "*", "+"], "?": ["*"], "+": ["*"], 0: ["?"]}.get(old["nargs"], [])
    return (
        new["nargs"] in [old["nargs"], *wider]
        and new["required"] <= old["required"]
        and new["repeatable"] >= old["repeatable"]
        and (new["choices"] is None or (old["choices"] is not None and set(new["choices"]) >= set(old["choices"])))
    )


@pytest.mark.django_db
def test_every_command_takes_the_same_flags(release):
    found = problems(read_lines(release, "commands.jsonl"), command_problem)
    assert not found, found


def test_every_setting_is_still_named_in_the_source(release):
    assert set(pinned_ids(release, "environment_variables")) <= set(surface.environment_variables())


def route_problem(row):
    try:
        match = resolve(row["path"])
    except Resolver404:
        return f"{row['path']} is gone"
    # The admin answers every path under it, so only the name shows that a page is still there.
    if row["name"] not in (None, match.url_name):
        return f"{row['path']} is no longer {row['name']}"
    methods = surface.methods_of(match.func)
    lost = methods is not None and set(row["methods"] or ()) - set(methods)
    return lost and f"{row['path']} has lost {lost}"


def test_every_route_takes_the_same_methods(release):
    found = problems(read_lines(release, "routes.jsonl"), route_problem)
    assert not found, found


def test_every_socket_plays(release, server):
    for path in pinned_ids(release, "sockets"):
        with connect(server.socket_url + path, proxy=None) as socket:
            assert ask(socket, "reset", {})["type"] == "observation", path


def test_every_gymnasium_id_plays_its_version(release):
    import_module("deskbench.adapters.gymnasium")
    for name in pinned_ids(release, "gymnasium"):
        metadata = gymnasium.make(name).reset(seed=1)[1]["observation"]["metadata"]
        assert f"deskbench/{metadata['task_id']}-v{metadata['task_version']}" == name


def test_every_inspect_id_builds_its_task(release):
    from inspect_ai.util import registry_create

    for name in pinned_ids(release, "inspect"):
        task = registry_create("task", name, split="dev", cases=2, seeds=None, base_url=None, judge=None)
        assert len(task.dataset) == 2
