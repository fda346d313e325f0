import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from deskbench.registry import all_tasks, get_desk


def test_the_overview_lists_our_commands(make_site):
    output = make_site().run("--help").stdout
    assert all(f"  {name} " in output for name in ("serve", "create-key", "import-personas", "eval", "audit"))


def test_no_model_lacks_a_migration(make_site):
    assert "No changes" in make_site().run("makemigrations", "--check", "--dry-run").stdout


def test_a_config_module_of_the_user_does_not_break_the_command(make_site, tmp_path):
    (tmp_path / "config.py").write_text("raise SystemExit('not ours')")
    assert make_site().run("create-key", "asha", cwd=tmp_path, PYTHONPATH=tmp_path).stdout.startswith("dsk_")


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
