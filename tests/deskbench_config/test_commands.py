import json
import re
import subprocess
import sys
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command, get_commands, load_command_class

from deskbench.registry import all_tasks, get_desk
from deskbench_config.management.index import PLAIN, SUMMARIES
from deskbench_config.management.plain import PlainCommand
from tests.support.environment import clean_environment
from workers.commands import DatabaseCommand

DJANGO_FLAGS = "--(version|verbosity|settings|pythonpath|traceback|no-color|force-color|skip-checks)"
EXAMPLE_BUNDLE = Path(__file__).parents[2] / "examples" / "report"


def test_the_overview_lists_our_commands(make_site):
    output = make_site().run("--help").stdout
    assert all(f"  {name} " in output for name in ("serve", "create-key", "import-personas", "eval", "audit"))


def test_no_model_lacks_a_migration(make_site):
    assert "No changes" in make_site().run("makemigrations", "--check", "--dry-run").stdout


def test_a_config_module_of_the_user_does_not_break_the_command(make_site, tmp_path):
    (tmp_path / "config.py").write_text("raise SystemExit('not ours')")
    assert make_site().run("create-key", "asha", cwd=tmp_path, PYTHONPATH=tmp_path).stdout.startswith("dsk_")


@pytest.mark.slow
def test_the_audit_covers_every_baseline_on_every_task(make_site):
    audit = json.loads(make_site().run("audit", "--cases=100", "--json").stdout)
    expected = {(task.id, agent) for desk, task in all_tasks().values() for agent in desk.baselines}
    assert audit["ok"]
    assert {(row["task"], row["agent"]) for row in audit["results"]} == expected


@pytest.mark.parametrize(("agent", "stand_in"), [("always_reject", "oracle"), ("oracle", "always_reject")])
def test_the_audit_fails_a_baseline_over_its_ceiling_or_an_oracle_under_one(monkeypatch, agent, stand_in):
    baselines = get_desk("schemeenv").baselines
    monkeypatch.setitem(baselines, agent, replace(baselines[agent], make=baselines[stand_in].make))
    with pytest.raises(CommandError, match=f"{agent} on walk_in"):
        call_command("audit", "--cases=5", "--task=walk_in")


def test_modules_in_the_current_folder_hide_none_of_ours(make_site, tmp_path):
    for name in ("grading", "workers", "episodes"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('not ours')")
    result = make_site().run("eval", "--agent=oracle", "--task=missing_data", "--cases=1", "--json", cwd=tmp_path)
    assert json.loads(result.stdout)["runs"][0]["mean"] == 1


def test_the_index_lists_every_command_and_all_live_in_one_place():
    ours = {name: app for name, app in get_commands().items() if not app.startswith(("django", "rest_", "drf_"))}
    assert ours == dict.fromkeys(SUMMARIES, "deskbench_config")
    for name, summary in SUMMARIES.items():
        command = load_command_class("deskbench_config", name)
        assert isinstance(command, PlainCommand if name in PLAIN else DatabaseCommand)
        assert command.help == summary
        assert not re.search(DJANGO_FLAGS, command.create_parser("deskbench", name).format_help()) or name in PLAIN


@pytest.fixture
def bare(tmp_path):
    """Runs a command with no home folder, and checks that it makes none. `.django` says if Django was imported."""

    def run(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "deskbench_config", *map(str, arguments)]
        env = clean_environment(DESKBENCH_HOME=tmp_path / "home")
        result = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        result.django = bool(re.search(r"^import time:.* (django|celery)\b", result.stderr, re.MULTILINE))
        assert "Traceback" not in result.stderr
        assert not (tmp_path / "home").exists()
        return result

    return run


@pytest.mark.parametrize("line", ["--help", "help audit", "replay -h", "report --help", "submit --help", "eval --help"])
def test_help_makes_no_home_and_shows_no_flag_of_django(bare, line):
    result = bare(*line.split())
    assert (result.returncode, result.django) == (0, line.startswith("eval"))
    assert result.stdout.startswith("usage: deskbench")
    assert not re.search(DJANGO_FLAGS, result.stdout)


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["audit", "--cases=100", "--task=missing_data", "--json"], 0, '"ok": true'),
        (["report", "--run-dir", EXAMPLE_BUNDLE, "--output-dir=."], 0, "three charts"),
        (["replay", "absent.jsonl"], 1, "deskbench: Cannot read absent.jsonl"),
        (["submit", "--agent=oracle"], 1, "deskbench: Name the site with --url"),
        (["judge-check"], 1, "deskbench: No judge is configured"),
    ],
)
def test_a_plain_command_runs_without_django_and_still_takes_its_flags(bare, arguments, code, said):
    result = bare(*arguments, "--verbosity", "2", "--no-color", "--settings=deskbench_config.settings")
    assert (result.returncode, result.django) == (code, False)
    assert said in result.stdout + result.stderr


def test_call_command_takes_a_plain_commands_options_and_output():
    output = StringIO()
    call_command("audit", cases=100, task=["missing_data"], json=True, verbosity=0, stdout=output)
    assert json.loads(output.getvalue())["ok"]


def test_a_command_is_still_importable_from_the_app_that_held_it():
    from leaderboard.management.commands import replay
    from workers.management.commands.worker import Command

    assert Command is type(load_command_class("deskbench_config", "worker"))
    with pytest.raises(CommandError, match="Cannot read absent"):
        call_command(replay.Command(), "absent")
