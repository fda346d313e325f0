import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from evaluations.reports.cli import main

ROOT = Path(__file__).parents[3]
BUILT = {"report.html", "summary.csv", "results.json"} | {
    "average_scores.png",
    "task_heatmap.png",
    "efficiency_scatter.png",
}


def test_the_script_builds_its_files_without_django(older, tmp_path):
    arguments = ["--run-dir", older, "--output-dir", tmp_path / "out", "--strict"]
    script = [sys.executable, "-X", "importtime", ROOT / "benchmark_report.py"]
    done = subprocess.run([*script, *arguments], capture_output=True, text=True, check=True)
    assert "matplotlib" in done.stderr
    assert "django" not in done.stderr
    assert {path.name for path in (tmp_path / "out").iterdir()} == BUILT
    header, first, second = (tmp_path / "out" / "summary.csv").read_text(encoding="utf-8").splitlines()
    assert header == (
        "model_name,status,average_score,task_1_score,task_2_score,total_steps,negative_reward_steps,error_type,log_path"
    )
    assert first.startswith("Qwen/Qwen2.5-7B-Instruct,Completed,0.75,1.0,0.5,3,1,,../reports/")
    assert second.startswith("acme/café-1b,Timeout,0.0,0.0,,1,1,timeout,")


@pytest.mark.parametrize("way", ["latest", "timestamp", "csv"])
def test_each_way_to_name_a_bundle(older, table, qwen_log, tmp_path, monkeypatch, way):
    monkeypatch.chdir(tmp_path)
    shutil.copy(table, older.parent / "leaderboard_20250101_000000.csv")
    arguments = {
        "latest": ["--latest"],
        "timestamp": ["--timestamp", "20260404_124255"],
        "csv": ["--csv", str(table), "--logs-dir", str(qwen_log.parent)],
    }
    assert main([*arguments[way], "--strict"]) == 0
    assert {path.name for path in older.iterdir()} > BUILT


def test_strict_fails_on_a_warning_and_writes_nothing(older, qwen_log, capsys):
    qwen_log.unlink()
    assert main(["--run-dir", str(older), "--strict"]) == 1
    assert qwen_log.name in capsys.readouterr().err
    assert not (older / "summary.csv").exists()
    assert main(["--run-dir", str(older)]) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--run-dir", "nowhere"], "no folder nowhere"),
        (["--csv", "none.csv"], "no file none.csv"),
        (["--timestamp", "1"], "no leaderboard_1.csv"),
        (["--output-dir", "a-file/x"], "Cannot write to"),
    ],
)
def test_a_bad_path_is_named(older, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a-file").touch()
    assert main(arguments) == 1
    assert cause in capsys.readouterr().err


def test_the_example_bundle_is_what_its_own_csv_and_logs_give(tmp_path):
    example = ROOT / "examples" / "report"
    copy = shutil.copytree(example, tmp_path / "report")
    assert main(["--run-dir", str(copy), "--strict"]) == 0
    for name in ("summary.csv", "results.json"):
        assert (copy / name).read_text() == (example / name).read_text()
