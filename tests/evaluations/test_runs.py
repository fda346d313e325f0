"""Runs played in this process, by the same code that a worker's task calls."""

import asyncio
import json
import threading
from collections import Counter
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from deskbench.cases import draw_cases, split_seed
from deskbench.errors import Conflict, InvalidRequest
from deskbench.registry import find_task
from episodes.models import Episode, Persona
from episodes.reservations import reserve_episodes
from evaluations.bundles import write_runs
from evaluations.comparison import compare
from evaluations.console.tables import render, run_tables
from evaluations.creation import create_run, create_run_for_episodes
from evaluations.models import Run
from evaluations.playing.drain import drain_run
from evaluations.reports.locate import from_folder
from evaluations.reports.output import write_report
from evaluations.reports.results import read_results
from evaluations.services import cancel_run, start_run
from evaluations.spec import RunSpec
from evaluations.summary import summarise
from tests.support.interviewer import STEPS, TASK, interviewer
from tests.support.model_endpoint import Reply

pytestmark = pytest.mark.django_db(transaction=True)


def play(run):
    start_run(run)
    drain_run(str(run.id), threading.Event())
    run.refresh_from_db()
    return summarise(run)


def cases_of(**spec):
    return list(create_run(RunSpec(**spec)).attempts.order_by("position").values_list("task_id", "seed", "kind"))


def scored(agent, scores, **spec):
    run = create_run(RunSpec(agent=agent, tasks=[TASK], **spec))
    for attempt, score in zip(run.attempts.order_by("position"), scores, strict=True):
        attempt.status, attempt.cause = ("unscored", "provider") if score is None else ("scored", "")
        attempt.score = score
        attempt.save()
    return run


def test_a_seed_gives_every_agent_the_same_cases_in_the_tasks_mix():
    cases = cases_of(agent="oracle", tasks=["walk_in"], cases=100, seed=7)
    assert cases == cases_of(model="m", tasks=["walk_in"], cases=100, seed=7)
    assert not set(cases) & set(cases_of(agent="oracle", tasks=["walk_in"], cases=100, seed=8))
    kinds = Counter(kind for _, _, kind in cases)
    assert all(abs(kinds[kind] - 100 * share) <= 1 for kind, share in find_task("walk_in")[1].mix.items())


def test_a_split_supplies_the_cases():
    seeds = {seed for _, seed, _ in cases_of(agent="oracle", tasks=[TASK], cases=5, split="dev")}
    assert len(seeds) == 5
    assert all(split_seed("dev", 0) <= seed <= split_seed("dev", 9999) for seed in seeds)


def test_a_seeded_baseline_scores_the_same_at_any_concurrency_and_varies_between_repeats():
    spec = {"agent": "random", "tasks": [TASK], "cases": 10, "repeats": 3}
    first, second = (play(create_run(RunSpec(**spec, concurrency=size))) for size in (1, 16))
    assert first["tasks"] == second["tasks"]
    assert first["pass_k"]["3"] < first["pass_k"]["1"]
    assert sum(first["outcomes"].values()) == sum(kind["n"] for kind in first["tasks"][TASK]["kinds"].values()) == 30


def test_an_imported_set_is_played_whole():
    desk, task = find_task("walk_in")
    for position in range(3):
        case = desk.new_case(task.id, position)
        names = {"environment": desk.name, "task_id": task.id, "task_version": task.version, "kind": case.kind}
        Persona.objects.create(**names, facts=case.facts, collection="office", position=position)
    runs = [create_run(RunSpec(agent=agent, split="office")) for agent in ("oracle", "random")]
    assert [play(run)["n"] for run in runs] == [3, 3]
    assert (runs[0].mean, compare(*runs)["cases"], Persona.objects.count()) == (1, 3, 3)
    with pytest.raises(InvalidRequest, match="walk_in only"):
        create_run(RunSpec(agent="oracle", split="office", suite="hard"))


def test_reserved_episodes_stay_open_when_the_provider_fails(endpoint, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", endpoint.url)
    desk, answer = find_task(TASK)[0], interviewer()
    episodes = reserve_episodes(uuid4(), None, [(desk, *drawn) for drawn in draw_cases(desk, TASK, 3, "secret")])
    run = create_run_for_episodes(RunSpec(model="m"), episodes)
    endpoint.handler = lambda call: answer(call) if len(call.messages) == 2 else Reply(status=400)
    assert play(run)["unscored"] == 3
    assert list(Episode.objects.values_list("status", "step_count")) == [("open", 1)] * 3

    endpoint.handler = answer
    assert (play(run)["mean"], run.status, len(endpoint.calls)) == (1, "completed", 3 * STEPS + 3)
    assert set(Episode.objects.values_list("id", "purpose")) == {(episode.id, "ranked") for episode in episodes}


def test_an_episode_that_expired_while_its_run_stood_still_goes_on(endpoint, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", endpoint.url)
    run = create_run(RunSpec(model="m", tasks=[TASK], cases=1))
    endpoint.handler = lambda call: Reply(status=400)
    play(run)
    assert Episode.objects.update(status="abandoned") == 1
    endpoint.handler = interviewer()
    assert play(run)["mean"] == 1


def test_a_worker_with_no_endpoint_says_so():
    assert "No model endpoint" in play(create_run(RunSpec(model="m", tasks=[TASK], cases=2)))["error"]


def test_a_shared_worker_never_imports_the_code_that_a_run_names():
    run = create_run(RunSpec(agent="json:dumps", tasks=[TASK], cases=1), allow_code=True)
    assert play(run)["pending"] == 1
    assert not Episode.objects.exists()


def test_the_users_own_agent_cannot_hold_a_run_for_ever(tmp_path, monkeypatch):
    (tmp_path / "sleeper.py").write_text("import asyncio\nasync def act(observation):\n    await asyncio.Future()\n")
    monkeypatch.syspath_prepend(tmp_path)
    run = create_run(RunSpec(agent="sleeper:act", tasks=[TASK], cases=1, timeout=0.1), allow_code=True)
    monkeypatch.setenv("DESKBENCH_OWN_RUNS", str(run.id))
    assert play(run)["error"] == "sleeper:act gave no action within 0.1 seconds."


def test_a_model_that_never_answers_is_reported_as_a_timeout(endpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("API_BASE_URL", endpoint.url)
    endpoint.handler = lambda call: Reply(hang=True)
    run = create_run(RunSpec(model="m", tasks=[TASK], cases=1, timeout=0.1))
    assert play(run)["unscored_causes"] == {"timeout": 1}
    assert next(write_runs([run], tmp_path).glob("leaderboard_*.csv")).read_text().endswith("m,Timeout,,\n")


def test_a_runs_report_comes_from_its_rows_and_its_bundle_bears_it_out(tmp_path, monkeypatch):
    spec = {"tasks": ["walk_in", TASK], "cases": 4, "repeats": 2}
    runs = [create_run(RunSpec(agent=agent, **spec)) for agent in ("random", "oracle")]
    for run in runs:
        play(run)
    runs[0].attempts.filter(task_id=TASK, case=2, repeat=1).update(status="unscored", score=None, cause="provider")
    Run.objects.filter(id=runs[0].id).update(status="partial")
    runs[0].refresh_from_db()
    with monkeypatch.context() as patch:
        patch.delattr("evaluations.reports.text._read_text")
        folder = write_runs(runs, tmp_path)
    written = [(folder / name).read_text() for name in ("results.json", "summary.csv")]
    oracle, random = json.loads(written[0])["models"]
    assert (oracle["average_score"], oracle["scored_episodes"]) == (1, 16)
    assert (random["scored_episodes"], random["unscored_episodes"], random["error_type"]) == (15, 1, "provider")
    assert random["ci95"] == pytest.approx(summarise(runs[0])["ci95"], abs=1e-4)

    write_report(read_results(from_folder(folder)), folder)
    assert [(folder / name).read_text() for name in ("results.json", "summary.csv")] == written


def test_a_large_concurrency_is_reached_and_never_passed(endpoint, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", endpoint.url)
    answer = interviewer(0.01)

    async def once_all_have_come(call):
        while endpoint.most_in_flight < 32:
            await asyncio.sleep(0.2)
        return answer(call)

    endpoint.handler = once_all_have_come
    assert play(create_run(RunSpec(model="m", tasks=[TASK], cases=80, concurrency=32)))["n"] == 80
    assert endpoint.most_in_flight == 32


def test_versions_are_never_pooled():
    old, new = scored("oracle", [1], cases=1), scored("random", [0], cases=1)
    cancel_run(old)
    Run.objects.filter(id=old.id).update(task_versions={TASK: 0})
    with pytest.raises(Conflict, match="version 0"):
        start_run(old)
    with pytest.raises(Conflict, match="versions 0 and"):
        compare(old, new)


def test_figures_match_values_worked_out_on_paper():
    figures = summarise(scored("oracle", [1, 1, 1, 0.5, None, 0, None, None], cases=4, repeats=2))
    assert (figures["n"], figures["unscored"]) == (5, 3)
    assert figures["mean"] == pytest.approx((1 + 0.75 + 0) / 3, abs=1e-6)
    assert figures["pass_k"] == {"1": 0.5, "2": 0.5}


def test_a_comparison_pairs_only_the_cases_that_both_scored():
    first, second = scored("oracle", [1, 0.5, None, 0.2], cases=4), scored("random", [1, 0, 1, 1], cases=4)
    result = compare(first, second)
    assert (result["cases"], result["difference"]) == (3, pytest.approx(-0.1))
    assert [case["difference"] for case in result["largest"]] == [-0.8, 0.5]
    assert compare(first, second, most=0)["cases"] == 3
    with pytest.raises(Conflict, match="no scored case in common"):
        compare(first, scored("random", [1], cases=1, seed=1))


@pytest.mark.parametrize("fields", [{"status": "scored"}, {"score": 0}, {"status": "unscored"}, {"case": 1}])
def test_the_database_refuses_an_impossible_attempt(fields):
    with pytest.raises(IntegrityError):
        create_run(RunSpec(agent="oracle", tasks=[TASK], cases=2)).attempts.update(**fields)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Name who plays"),
        ("--agent oracle --agent nobody", "Unknown agent 'nobody'"),
        ("--agent no_such_module:act", "Cannot import"),
        ("--agent oracle --task nothing", "Unknown task"),
        ("--agent oracle --suite easy", "Unknown suite"),
        ("--agent oracle --suite hard --task walk_in", "not both"),
        ("--agent oracle --split final", "Valid: train, dev, test"),
        ("--agent oracle --cases 0", "`cases` must be from 1"),
        ("--agent oracle --cases 60000", "up to 100,000 attempts"),
        ("--agent oracle --concurrency 9999", "`concurrency` must be"),
        ("--agent oracle --seed -1", "`seed` must be"),
        ("--agent oracle --judge", "No judge is configured"),
        ("--agent oracle --out /dev/null/x", "Cannot write"),
        ("--agent oracle --model m", "No model endpoint"),
        ("--model m --temperature nan", "`temperature` must be"),
        ("--model m --price 3", "two numbers"),
        ("--model m --price other=1,2", "not given as --model"),
        ("--resume 1234abcd", "Unknown run"),
        ("--resume 1234abcd --cases 3", "leave out --cases"),
    ],
)
def test_a_bad_command_names_its_cause_and_leaves_no_run(arguments, cause):
    with pytest.raises(CommandError, match=cause) as refusal:
        call_command("eval", *arguments.split())
    assert refusal.value.returncode == 2
    assert not Run.objects.exists()


def test_the_table_keeps_names_as_text_and_can_list_kinds():
    run = scored("oracle", [1, 0], cases=2)
    run.agent = "[bold]x[/] :smile:"
    text = render(run_tables([summarise(run)], by_kind=True))
    assert run.agent in text
    assert [TASK, run.attempts.first().kind, "2", "0.500"] in [line.split()[:4] for line in text.splitlines()]
