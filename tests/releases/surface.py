"""Reads the signatures, flags and routes that the installed product offers."""

import argparse
import inspect
import os
import re
import runpy
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

from deskbench_config.cli import main

CHECKOUT = Path(find_spec("deskbench").origin).parent.parent
PACKAGES = [
    *("banksupport", "deskbench", "deskbench_config", "episodes", "evaluations"),
    *("grading", "leaderboard", "schemeenv", "workers"),
]
_SETTING = re.compile(
    r'"((?:DESKBENCH|JUDGE|OPENAI|CELERY)_[A-Z_]+|DATABASE_URL|API_BASE_URL|HF_TOKEN|MODEL_NAME|ENV_URL)"'
)


def source_files():
    """By module name."""
    for package in PACKAGES:
        folder = Path(find_spec(package).origin).parent
        for path in sorted(folder.rglob("*.py")):
            yield ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__"), path


def environment_variables():
    return sorted({name for _, path in source_files() for name in _SETTING.findall(path.read_text())})


def signature_of(value):
    """None for what cannot be called, or does not say how."""
    with suppress(TypeError, ValueError):
        return inspect.signature(value)
    return None


def command_parser(name):
    """The parser whose help `deskbench NAME --help`, or the script of that name, would print."""
    is_script = name.endswith(".py")
    with (
        mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help,
        mock.patch.object(sys, "argv", [name, "--help"] if is_script else ["deskbench", name, "--help"]),
        mock.patch.dict(os.environ),
        suppress(SystemExit),
    ):
        runpy.run_path(str(CHECKOUT / name), run_name="__main__") if is_script else main()
    assert print_help.called, f"{name} is not a command."
    return print_help.call_args.args[0]


def arguments_of(parser):
    """Each flag by its spelling, and each positional argument by its place."""
    positional = [action for action in parser._actions if not action.option_strings]
    actions = parser._option_string_actions | {f"#{place}": action for place, action in enumerate(positional, 1)}
    return {
        name: {
            "nargs": action.nargs,
            "required": action.required,
            "repeatable": isinstance(action, argparse._AppendAction),
            "choices": action.choices and list(action.choices),
        }
        for name, action in actions.items()
    }


def methods_of(view):
    """None for a plain function, which does not say."""
    if actions := getattr(view, "actions", None):
        return sorted(set(actions) - {"head"})
    if view_class := getattr(view, "view_class", None):
        return [method for method in ("delete", "get", "patch", "post", "put") if hasattr(view_class, method)]
    return None
