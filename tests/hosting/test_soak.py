"""Two servers and two workers under load, while things break. SOAK_SECONDS=600 makes it long."""

import asyncio
import json
import os
import time
from itertools import count, cycle

import pytest
from websockets.sync.client import connect

from deskbench.client import AsyncEnv
from deskbench.desk import Case
from deskbench.registry import all_tasks
from deskbench.rollout import following, replay
from tests.grading.judging import scoring
from tests.support.model_endpoint import ModelEndpoint, Reply
from tests.support.play import ASK_OCCUPATION, ask
from tests.support.programs import wait_until
from tests.support.servers import bearer

SECONDS = float(os.environ.get("SOAK_SECONDS", 0))
CLIENTS = 16


def model_and_judge(call):
    if call.model == "judge":
        return Reply(scoring(0.5)(call), delay=0.3)
    return Reply(json.dumps(ASK_OCCUPATION), delay=0.2)


async def keep_playing(url, seeds, answered, stop):
    tasks = list(all_tasks().values())
    async with AsyncEnv(url) as env:
        while not stop.is_set():
            seed = next(seeds)
            desk, task = tasks[seed % len(tasks)]
            policy = following(desk, desk.new_case(task.id, seed), desk.baselines["oracle"].make(seed))
            observation = await env.reset(task.id, seed=seed)
            steps = answered[env.episode_id] = []
            while not env.done:
                action = policy(observation)
                result = await env.step(action)
                observation = result.observation
                steps.append((desk.read_action(action), result.reward))
                await asyncio.sleep(0.05)


@pytest.mark.slow
@pytest.mark.timeout(SECONDS + 900)
def test_nothing_is_lost_or_doubled_while_things_break(make_site, own_postgres, redis_server):
    with ModelEndpoint(model_and_judge) as endpoint:
        site = make_site(
            DATABASE_URL=own_postgres.new_database(),
            CELERY_BROKER_URL=redis_server.url,
            API_BASE_URL=endpoint.url,
            JUDGE_MODEL="judge",
            JUDGE_DAILY_LIMIT=10**6,
        )
        staff = bearer(site.create_key("op", staff=True))
        steady, killed = site.serve(), site.serve()
        workers = cycle([site.spawn("worker"), site.spawn("worker")])
        wait_until(lambda: len(site.sql("SELECT DISTINCT worker FROM workers_heartbeat")) == 2, 120, "both workers")
        answered = {}

        def crash(process):
            process.kill()
            process.start()

        def crash_postgres():
            own_postgres.stop("immediate")
            time.sleep(1)
            own_postgres.start()

        def break_things():
            deadline = time.monotonic() + SECONDS
            while not rounds or time.monotonic() < deadline:
                run = {"model": "player", "tasks": ["missing_data"], "cases": 16, "concurrency": 4}
                rounds.append(steady.http.post("/api/v1/runs/", json=run, headers=staff).raise_for_status())
                faults = (
                    lambda: crash(killed),
                    lambda: crash(next(workers)),
                    crash_postgres,
                    redis_server.client.flushall,
                )
                for fault in (*faults, lambda: None):
                    before = len(answered)
                    wait_until(lambda before=before: len(answered) >= before + 3 * CLIENTS, 120, "play to go on")
                    fault()

        async def soak():
            stop, seeds = asyncio.Event(), count()
            urls = cycle([steady.url, killed.url, steady.socket_url, killed.socket_url])
            playing = asyncio.gather(*(keep_playing(next(urls), seeds, answered, stop) for _ in range(CLIENTS)))
            try:
                await asyncio.to_thread(break_things)
            finally:
                stop.set()
                await playing

        rounds = []
        with connect(f"{steady.socket_url}/ws", proxy=None, ping_interval=None) as idle:
            ask(idle, "reset", {"task_id": "missing_data"})
            asyncio.run(soak())
            assert ask(idle, "step", ASK_OCCUPATION)["data"]["reward"] == 1

        unfinished = """SELECT 1 FROM episodes_grade WHERE status = 'pending'
            UNION SELECT 1 FROM evaluations_run WHERE finished_at IS NULL"""
        wait_until(lambda: not site.sql(unfinished), 600, "every grade and run", pause=0.5)

    assert site.sql("SELECT status FROM evaluations_run") == [("completed",)] * len(rounds)
    assert site.sql("SELECT status, steps FROM evaluations_attempt") == [("scored", 20)] * 16 * len(rounds)
    records = {record["id"]: record for record in map(json.loads, site.run("export").stdout.splitlines())}
    for episode_id, steps in answered.items():
        assert [(step["action"], step["reward"]) for step in records[episode_id]["steps"]] == steps
    for record in records.values():
        if record["status"] == "finished":
            check_replay_and_grades(record)
    print(f"{len(rounds)} rounds of faults, {len(answered)} episodes, {sum(map(len, answered.values()))} steps")


def check_replay_and_grades(record):
    desk, task = all_tasks()[record["task_id"]]
    case = Case(task.id, record["task_version"], record["kind"], record["persona"])
    again = replay(desk, case, [step["action"] for step in record["steps"]])
    assert again.rewards == [step["reward"] for step in record["steps"]]
    assert desk.grade(again.state).score == record["rules_score"]
    expected = [("rules", "done"), ("judge", "done")] if task.judged else [("rules", "done")]
    assert [(grade["source"], grade["status"]) for grade in record["grades"]] == expected, record["grades"][-1]["error"]
