"""Short ways to play over HTTP and the socket."""

import json

from deskbench.options import choose_case, read_options
from deskbench.registry import find_task
from deskbench.rollout import following

ASK_OCCUPATION = {"action_type": "ask_question", "value": "occupation"}
ASK_AADHAAR = {"action_type": "ask_question", "value": "has_aadhaar"}
APPROVE_MGNREGS = {"action_type": "approve_scheme", "value": "MGNREGS"}
MISSING_DATA_PLAY = [ASK_OCCUPATION, ASK_AADHAAR, APPROVE_MGNREGS]


def oracle(task_id, **options):
    """A privileged oracle needs the reset options that name its case."""
    desk, task = find_task(task_id)
    policy = desk.baselines["oracle"].make(0)
    if not desk.baselines["oracle"].privileged:
        return policy
    return following(desk, choose_case(desk, task, read_options(options))[0], policy)


def reset(server, headers=None, **options):
    response = server.http.post("/reset", json={"task_id": "missing_data", **options}, headers=headers)
    assert response.status_code == 200, response.text
    return response.json()["episode_id"]


def step(server, episode_id, action, headers=None, **more):
    return server.http.post("/step", json={"episode_id": episode_id, "action": action, **more}, headers=headers)


def finish(server, task_id, headers=None, **options):
    """The last reply of an episode that the oracle plays."""
    policy = oracle(task_id, **options)
    reply = server.http.post("/reset", json={"task_id": task_id, **options}, headers=headers).json()
    while not reply["done"]:
        reply = step(server, reply["episode_id"], policy(reply["observation"]), headers).json()
    return reply


def record(server, episode_id, headers=None):
    return server.http.get(f"/api/v1/episodes/{episode_id}/", headers=headers).json()


def ask(socket, kind, data=None):
    socket.send(json.dumps({"type": kind} if data is None else {"type": kind, "data": data}))
    return json.loads(socket.recv(60))
