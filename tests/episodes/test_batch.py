from tests.support.play import ASK_OCCUPATION, MISSING_DATA_PLAY, record, reset


def batch(server, calls):
    return server.http.post("/batch", json={"calls": calls})


def step_call(episode_id, action):
    return {"type": "step", "data": {"episode_id": episode_id, "action": action}}


def test_a_full_batch_plays_and_one_call_more_is_refused(shared_site):
    server, calls = shared_site.server, [{"type": "reset", "data": {"task_id": "missing_data"}}] * 1024
    results = batch(server, calls).json()["results"]
    ids = [result["episode_id"] for result in results]
    for action in MISSING_DATA_PLAY:
        results = batch(server, [step_call(id, action) for id in ids]).json()["results"]
    assert len(set(ids)) == 1024
    assert [(result["episode_id"], result["observation"]["grader_score"]) for result in results] == [
        (id, 1) for id in ids
    ]
    assert batch(server, [*calls, calls[0]]).status_code == 413


def test_steps_of_one_episode_are_played_in_order(shared_site):
    server = shared_site.server
    episode_id = reset(server)
    spellings = [episode_id, episode_id.upper(), episode_id, episode_id]
    calls = [step_call(id, action) for id, action in zip(spellings, [*MISSING_DATA_PLAY, ASK_OCCUPATION], strict=True)]
    *played, late = batch(server, calls).json()["results"]
    assert [result["reward"] for result in played] == [1, 1, 10]
    assert late["error"]["status"] == 409


def test_a_bad_call_spoils_no_other(shared_site):
    server = shared_site.server
    episode_id = reset(server)
    bad = [7, {"type": "dance"}, {"type": "reset", "data": {"x": 1}}, step_call("nope", {}), step_call(episode_id, {})]
    *refused, played = batch(server, [*bad, step_call(episode_id, ASK_OCCUPATION)]).json()["results"]
    assert [result["error"]["status"] for result in refused] == [422, 422, 422, 404, 422]
    assert all(result["error"]["code"] and result["error"]["message"] for result in refused)
    assert played["reward"] == 1
    assert len(record(server, episode_id)["steps"]) == 1
