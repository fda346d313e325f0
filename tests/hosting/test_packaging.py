"""The wheel, the container's files and OpenEnv's manifest."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from deskbench.agents.endpoint import HUGGING_FACE_MODEL
from tests.support.environment import clean_environment
from tests.support.play import finish
from tests.support.servers import Server

ROOT = Path(__file__).parents[2]
NOT_SHIPPED = ("tests", "training")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The project's files, without the virtual environment and caches."""
    copy = tmp_path_factory.mktemp("source") / "deskbench"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist", "build"))
    return copy


@pytest.mark.slow
def test_the_installed_wheel_serves_by_itself(source, tmp_path):
    target = tmp_path / "installed"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*install, f"--target={target}", source], check=True, capture_output=True)
    env = clean_environment(DESKBENCH_HOME=tmp_path / "home", PYTHONPATH=target)
    server = Server(["--no-worker"], env, tmp_path / "log", [sys.executable, target / "bin" / "deskbench"])
    try:
        assert finish(server, "live_call")["observation"]["metadata"]["score"] == 1
        for page in ("/", "/admin/login/", "/api/v1/docs/", "/tasks/walk_in/"):
            files = re.findall(r'"(/static/[^"]+)"', server.http.get(page).raise_for_status().text)
            assert files
            assert all(server.http.get(file).is_success for file in files)
    finally:
        server.kill()
    packages = [
        folder for folder in source.iterdir() if (folder / "__init__.py").exists() and folder.name not in NOT_SHIPPED
    ]
    wanted = {file.relative_to(source) for package in packages for file in package.rglob("*") if file.is_file()}
    wanted |= {"deskbench_config" / file.relative_to(source) for file in (source / "templates").rglob("*.html")}
    assert [file for file in wanted if not (target / file).exists()] == []
    installed = {path.name for path in target.iterdir() if path.suffix != ".dist-info"}
    assert installed == {"bin", *(package.name for package in packages)}


@pytest.mark.slow
def test_openenv_accepts_the_directory(source):
    command = [sys.executable, "-m", "openenv.cli", "validate", "--skip-build", "--json", source]
    report = json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    assert {result["check_id"]: result["status"] for result in report["results"]}["static.manifest"] == "pass"


def container_settings(**given):
    result = subprocess.run(
        [ROOT / "config" / "entrypoint.sh", "env", "-0"], env=clean_environment(**given), capture_output=True, text=True
    )
    return dict(entry.split("=", 1) for entry in result.stdout.split("\0") if entry)


@pytest.mark.parametrize(
    ("given", "judge"),
    [
        ({}, None),
        ({"HF_TOKEN": "hf_x"}, HUGGING_FACE_MODEL),
        ({"HF_TOKEN": "hf_x", "JUDGE_MODEL": "mine"}, "mine"),
        ({"HF_TOKEN": "hf_x", "JUDGE_MODEL": ""}, ""),
    ],
)
def test_in_the_container_a_token_turns_the_judge_on(given, judge):
    assert container_settings(**given).get("JUDGE_MODEL") == judge


def test_in_a_space_pages_may_be_framed_and_work_behind_the_proxy(make_site):
    settings = container_settings(SPACE_HOST="example.hf.space")
    names = ("DESKBENCH_HTTPS", "DESKBENCH_FRAME_ANCESTORS", "FORWARDED_ALLOW_IPS")
    server = make_site(**{name: settings[name] for name in names}).serve()
    page = server.http.get("/accounts/login/", headers={"X-Forwarded-Proto": "https", "Host": "example.hf.space"})
    assert (page.status_code, "X-Frame-Options" in page.headers) == (200, False)
    assert "frame-ancestors https://huggingface.co" in page.headers["Content-Security-Policy"]
    assert all(part in page.headers["Set-Cookie"] for part in ("SameSite=None", "Secure"))


@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt", "requirements-light.txt"])
def test_a_lock_holds_only_pins(name):
    assert all(re.fullmatch(r"[\w.-]+==[^ ]+( ; [^/]+)?", line) for line in (ROOT / name).read_text().splitlines())
