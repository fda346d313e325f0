"""The README and the docs: every Python sample runs, every command parses, and every link leads somewhere."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class

from tests.support import forks
from tests.support.environment import clean_environment
from tests.support.model_endpoint import ModelEndpoint

ROOT = Path(__file__).parent.parent
PAGES = {
    str(page.relative_to(ROOT)): page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def found(pattern):
    return [
        pytest.param(page, match[1], id=f"{page}:{text.count(chr(10), 0, match.start()) + 1}")
        for page, text in PAGES.items()
        for match in re.finditer(pattern, text, re.MULTILINE)
    ]


@pytest.mark.parametrize(("page", "code"), found(r"^```python\n((?s:.*?))^```"))
def test_a_python_sample_runs(page, code, server, tmp_path):
    (tmp_path / "sample.py").write_text(code)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    with ModelEndpoint(lambda call: '{"action_type": "escalate"}') as endpoint:
        env = clean_environment(
            ENV_URL=server.url, API_BASE_URL=endpoint.url, MODEL_NAME="test", DESKBENCH_HOME=tmp_path
        )
        result = forks.run([sys.executable, "sample.py"], cwd=tmp_path, env=env)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("page", "line"), found(r"(?:^ {0,4}(?:\.venv/bin/)?|`)deskbench ([a-z](?:\\\n|[^`#|>\n])*)"))
def test_a_command_and_its_flags_exist(page, line):
    name = shlex.split(line)[0].replace("-", "_")
    options = load_command_class(get_commands()[name], name).create_parser("deskbench", name)._option_string_actions
    assert [flag for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]*", line) if flag not in options] == []


@pytest.mark.parametrize(("page", "target"), found(r"\]\((?!https?:)([^)]+)\)"))
def test_a_link_leads_somewhere(page, target):
    name, _, anchor = target.partition("#")
    path = (ROOT / page).parent / name if name else ROOT / page
    assert path.exists()
    if anchor:
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_hosting_page_names_every_setting():
    source = "".join((ROOT / "deskbench_config" / name).read_text() for name in ("settings.py", "environment.py"))
    names = set(re.findall(r'(?:text|words|choice|switch|number)\("([A-Z_]+)"', source))
    assert len(names) > 15
    assert [name for name in names if f"`{name}`" not in PAGES["docs/hosting.md"]] == []
