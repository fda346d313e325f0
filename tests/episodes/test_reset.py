import pytest

from deskbench.registry import all_tasks
from tests.support.play import ASK_OCCUPATION, finish, record, reset, step


def task_of(response):
    return response.json()["observation"]["metadata"]["task_id"]


def test_an_empty_body_starts_the_first_task(server):
    reply = server.http.post("/reset").json()
    assert set(reply) == {"observation", "reward", "done", "episode_id", "session_id"}
    assert reply["episode_id"] == reply["session_id"] == reply["observation"]["metadata"]["episode_id"]
    assert reply["observation"]["metadata"]["task_id"] == "scheme_discovery"


@pytest.mark.parametrize(
    ("base", "options", "task_id"),
    [
        ("", {"seed": 1}, "scheme_discovery"),
        ("", {"seed": 4}, "escalation_dilemma"),
        ("", {"seed": 0}, "escalation_dilemma"),
        ("", {"seed": 6}, "missing_data"),
        ("", {"task_id": "card_block"}, "card_block"),
        ("/banksupport", {}, "transaction_dispute"),
        ("/banksupport", {"seed": 3}, "loan_enquiry"),
        ("/banksupport", {"split": "dev", "index": 3}, "live_call"),
        ("/schemeenv/walk_in", {"seed": 2}, "walk_in"),
    ],
)
def test_the_base_and_options_choose_the_task(server, base, options, task_id):
    assert task_of(server.http.post(f"{base}/reset", json=options)) == task_id


def test_the_root_plays_the_default_desk(make_site):
    server = make_site(DESKBENCH_DEFAULT_ENV="banksupport").serve()
    assert task_of(server.http.post("/reset")) == "transaction_dispute"


@pytest.mark.parametrize(
    ("base", "options", "message"),
    [
        ("", {"task": 1}, "task_id, version, seed"),
        ("", {"task_id": "nope"}, "walk_in"),
        ("/schemeenv", {"task_id": "card_block"}, "scheme_discovery"),
        ("/schemeenv/walk_in", {"task_id": "missing_data"}, "Valid: walk_in"),
        ("", {"seed": -1}, "seed"),
        ("", {"seed": 2**63}, "seed"),
        ("", {"seed": True}, "seed"),
        ("", {"split": "final", "index": 0}, "train, dev, test"),
        ("", {"split": "dev"}, "index"),
        ("", {"index": 1}, "split"),
        ("", {"split": "dev", "index": 0, "seed": 1}, "seed"),
        ("/banksupport", {"judge": "wait"}, "JUDGE_MODEL"),
    ],
)
def test_a_bad_option_is_named_with_what_is_valid(server, base, options, message):
    response = server.http.post(f"{base}/reset", json=options)
    assert response.status_code == 422
    assert message in response.json()["detail"][0]["msg"]


def test_a_label_is_only_echoed_and_may_be_used_again(server):
    first, second = (reset(server, episode_id="mine", session_id=7) for _ in range(2))
    assert first != second
    state = server.http.get("/state", params={"episode_id": first}).json()
    assert state["episode_id"] == state["state"]["episode_id"] == "mine"
    assert step(server, "mine", ASK_OCCUPATION).status_code == 404


def test_resume_gives_the_current_observation(shared_site):
    server = shared_site.server
    episode_id = reset(server, seed=2**63 - 1)
    last = step(server, episode_id, ASK_OCCUPATION)
    assert server.http.post("/reset", json={"resume": episode_id}).text == last.text


@pytest.mark.parametrize("task_id", all_tasks())
def test_the_oracle_scores_one_and_the_stored_episode_replays(shared_site, task_id):
    server = shared_site.server
    last = finish(server, task_id, seed=11)
    stored = record(server, last["episode_id"])
    assert (stored["status"], stored["score"], stored["seed"]) == ("finished", 1, 11)
    assert stored["persona"] == all_tasks()[task_id][0].new_case(task_id, 11).facts
    assert [(grade["source"], grade["status"], grade["score"]) for grade in stored["grades"]] == [("rules", "done", 1)]
    assert server.http.post("/reset", json={"resume": last["episode_id"]}).json() == last


def test_a_base_resumes_only_what_it_plays(server):
    body = {"resume": reset(server)}
    bases = ["/schemeenv", "/schemeenv/missing_data", "/schemeenv/walk_in", "/banksupport"]
    assert [server.http.post(f"{base}/reset", json=body).status_code for base in bases] == [200, 200, 422, 422]
