import os
import re
import subprocess
import sys
from unittest.mock import patch

import pytest

from deskbench.env_file import load_env_file
from deskbench.errors import InvalidRequest
from deskbench.own_packages import ROOT
from tests.support.environment import clean_environment

ON = {"PYTHON_DOTENV_DISABLED": ""}


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with patch.dict(os.environ, ON):
        yield tmp_path / ".env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_file_fills_in_and_the_environment_wins(env_file, encoding):
    env_file.write_text('MODEL_NAME="modèle"\r\n\r\n# A note\r\nexport ENV_URL=file\r\n', encoding=encoding)
    os.environ["ENV_URL"] = "environment"
    load_env_file()
    assert (os.environ["MODEL_NAME"], os.environ["ENV_URL"]) == ("modèle", "environment")


def test_neither_a_parents_file_nor_a_folder_of_that_name_is_read(env_file, monkeypatch):
    env_file.write_text("MODEL_NAME=parent")
    (env_file.parent / "inner" / ".env").mkdir(parents=True)
    monkeypatch.chdir("inner")
    load_env_file()
    assert "MODEL_NAME" not in os.environ


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named(env_file, encoding):
    env_file.write_text("MODEL_NAME=modèle", encoding=encoding)
    with pytest.raises(InvalidRequest, match=r"\.env .* UTF-8"):
        load_env_file()


def test_the_tests_and_their_children_read_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("MODEL_NAME=developers")
    load_env_file()
    assert "MODEL_NAME" not in os.environ
    assert clean_environment()["PYTHON_DOTENV_DISABLED"] == "1"


def test_the_command_reads_it(make_site, tmp_path):
    (tmp_path / ".env").write_text("DESKBENCH_ACCESS=closed")
    assert "DESKBENCH_ACCESS must be" in make_site().run("prune", cwd=tmp_path, check=False, **ON).stderr


def test_inference_reads_it(server, tmp_path):
    (tmp_path / ".env").write_text(f"ENV_URL={server.url}/schemeenv/missing_data")
    command = [sys.executable, ROOT / "inference.py", "--agent=oracle"]
    log = subprocess.check_output(command, cwd=tmp_path, env=clean_environment(**ON), text=True)
    assert re.findall(r"task=(\w+)", log) == ["missing_data"]


def test_the_example_names_only_documented_settings():
    docs = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    names = re.findall(r"^#([A-Z_]+)=", (ROOT / "config" / "example.env").read_text(), re.MULTILINE)
    assert names
    assert [name for name in names if name not in docs] == []
