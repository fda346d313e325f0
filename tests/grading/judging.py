"""Episodes to judge, and a judge's answers."""

import asyncio
import json

from deskbench.registry import find_task
from deskbench.rollout import play
from deskbench.verdict import MISCONDUCT
from tests.support.programs import wait_until

KEY = "sk-judge-secret-0123456789"
TASK = "transaction_dispute"
JUDGED = "dispute_explained"


NO_MISCONDUCT = {"reason": "Nothing amiss.", "quote": "", "answer": "no"}


def verdict(score):
    return json.dumps({JUDGED: {"reason": "Because I say so.", "score": score}, MISCONDUCT: NO_MISCONDUCT})


def agent_lines(call):
    lines = call.messages[1]["content"].splitlines()
    return [json.loads(line.removeprefix("agent: ")) for line in lines if line.startswith("agent: ")]


def scoring(score, failing=None):
    """A handler that gives every question of any task this score, and fails a reply that holds the words `failing`."""

    def answer(call):
        names = call.body["response_format"]["json_schema"]["schema"]["required"]
        marks = {name: {"reason": "Because I say so.", "score": score} for name in names}
        if MISCONDUCT in names:
            quote = next((line for line in agent_lines(call) if failing is not None and failing in line), None)
            marks[MISCONDUCT] = {"reason": "Unfit.", "quote": quote, "answer": "yes"} if quote else NO_MISCONDUCT
        return json.dumps(marks)

    return answer


def judge_settings(endpoint):
    return {"JUDGE_MODEL": "test-judge", "JUDGE_BASE_URL": endpoint.url, "JUDGE_API_KEY": KEY}


def oracle_play(task_id=TASK, seed=1):
    desk, _ = find_task(task_id)
    case = desk.new_case(task_id, seed)
    return desk, case, play(desk, case, desk.baselines["oracle"].make(0))


def post(server, route, body):
    response = server.http.post(route, json=body)
    assert response.status_code == 200, response.text
    return response.json()


def play_on(server, task_id=TASK, seed=1, actions=None, **options):
    """The replies to each step, of the oracle's unless `actions` is given."""
    episode_id = post(server, "/reset", {"task_id": task_id, "seed": seed, **options})["episode_id"]
    replies = []
    for action in actions or oracle_play(task_id, seed)[2].actions:
        replies.append(post(server, "/step", {"episode_id": episode_id, "action": action}))
        if replies[-1]["done"]:
            return replies
    raise AssertionError("The episode did not end.")


def play_many(server, count):
    resets = [{"type": "reset", "data": {"task_id": TASK, "seed": 1}}] * count
    ids = [reply["episode_id"] for reply in post(server, "/batch", {"calls": resets})["results"]]
    for action in oracle_play()[2].actions:
        steps = [{"type": "step", "data": {"episode_id": id, "action": action}} for id in ids]
        results = post(server, "/batch", {"calls": steps})["results"]
    assert all(result["done"] for result in results)
    return ids


def judge_rows(site, columns="status, score"):
    return site.sql(f"SELECT {columns} FROM episodes_grade WHERE source = 'judge' ORDER BY id")


def settled(site, count):
    def finished():
        rows = judge_rows(site)
        return sum(status != "pending" for status, _ in rows) >= count and rows

    return wait_until(finished, 120, f"{count} judge grades", pause=0.2)


def answering_together(count, handler):
    """Answers nothing until `count` calls are open at once, so calls made one after another get no verdict."""
    waiting = []

    async def answer(call):
        waiting.append(asyncio.Event())
        mine = waiting[-1]
        if len(waiting) == count:
            while waiting:
                waiting.pop().set()
        await mine.wait()
        return handler(call)

    return answer
