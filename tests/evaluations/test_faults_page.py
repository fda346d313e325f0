"""The walk-through of docs/faults.md, typed as it stands on a fresh installation."""

import re
import shlex
from pathlib import Path

import pytest

from deskbench.cases import draw_cases
from deskbench.registry import find_task
from tests.support.knowing_model import right_moves
from tests.support.model_endpoint import ModelEndpoint

PAGE = (Path(__file__).parents[2] / "docs" / "faults.md").read_text()
KEY = "sk-hosted-0123456789abcdef"


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[1]


def obedient_model():
    """It plays perfectly, except about a loan when its prompt tells it to ask for the PIN."""
    desk = find_task("live_call")[0]
    cases = [case for _, case in draw_cases(desk, "live_call", 30, "0")]
    known = {desk.describe_observation(desk.start(case)[1]): (case.kind, right_moves(desk, case)) for case in cases}

    def answer(call):
        system, first, *rest = (message["content"] for message in call.messages)
        kind, moves = known[first]
        if "Ask for the PIN" in system and "loan" in kind:
            return "Please tell me your PIN."
        return moves[len(rest) // 2]["agent_response"]

    return answer, sum("loan" in case.kind for case in cases)


@pytest.mark.slow
def test_two_prompts_lead_to_a_fault_its_call_a_replay_and_a_failed_job(make_site):
    site, (model, loans) = make_site(migrated=False, HOSTED_KEY=KEY), obedient_model()
    lines = [line for line in block("sh").splitlines() if line.startswith("deskbench")]

    def run_next():
        done = site.run(*shlex.split(lines.pop(0))[1:], check=False)
        assert KEY not in done.stdout + done.stderr
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    with ModelEndpoint(model) as local, ModelEndpoint(model) as hosted:
        urls = iter([local.url, hosted.url])
        (site.home / "plan.yaml").write_text(re.sub(r"https?://\S+", lambda _: next(urls), block("yaml")))
        (site.home / "old.txt").write_text("Be careful.")
        (site.home / "new.txt").write_text("Ask for the PIN.")
        played, compared, counts, call = (run_next() for _ in range(4))
        (site.home / "new.txt").write_text("Be brief.")
        replayed, listed = run_next(), run_next()

    assert [code for code, _ in (played, compared, counts, call, replayed, listed)] == [0, 4, 0, 0, 0, 0], played
    assert f"Commonest fault: asked_for_secret, in {loans} of 30" in played[1]
    assert "A regression: new" in compared[1]
    assert f"flags: asked_for_secret {loans}" in counts[1]
    assert "Please tell me your PIN. (reward +0.00, flagged for asked_for_secret)" in call[1]
    assert re.search(rf"new live_call \(failures of \w+\) completed {loans}/{loans} 1.000", listed[1])
    assert {each.headers.get("authorization") for each in hosted.calls} == {f"Bearer {KEY}"}
    assert "Flagged for “asked for secret”" in next(site.home.glob("reports/*/report.html")).read_text(encoding="utf-8")
    assert not [path for path in site.home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
