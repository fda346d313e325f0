"""Against real servers, on each database."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID, uuid4

import pytest

from tests.support.servers import bearer

URL = "/api/v1/submissions/"
NEW = {"name": "Cheat", "suite": "hard"}
# Each desk takes its own fields. The first ends a scheme case at once.
GIVE_UP = {"action_type": "escalate", "agent_response": ""}
GO_ON = {"action_type": "ask_question", "value": "age", "agent_response": "How can I help you?"}


class Owner:
    def __init__(self, site):
        self._http, self._headers = site.server.http, bearer(site.create_key(f"cheat-{uuid4().hex[:8]}"))

    def post(self, path, body=None):
        return self._http.post(path, json=body, headers=self._headers)

    def get(self, path, **query):
        return self._http.get(path, params=query, headers=self._headers)

    def open(self):
        self.id = self.post(URL, NEW).json()["id"]
        return self

    def reset(self, index, **more):
        return self.post("/reset", {"submission": self.id, "index": index, **more})

    def step(self, episode, action, **more):
        return self.post("/step", {"episode_id": episode, "action": action, **more})

    def lose(self, index):
        reply = self.reset(index).json()
        while not reply["done"]:
            reply = self.step(reply["episode_id"], GIVE_UP).json()
        return reply


@pytest.fixture(scope="module")
def owners():
    return {}


@pytest.fixture
def owner(shared_site, owners):
    """One for each site, with an open submission. Each test uses indexes of its own."""
    if shared_site not in owners:
        owners[shared_site] = Owner(shared_site).open()
    return owners[shared_site]


def together(calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: call(), calls))


def test_a_case_has_one_try(owner):
    lost = owner.lose(0)
    again = owner.reset(0).json()
    assert (again["episode_id"], again["done"]) == (lost["episode_id"], True)
    assert owner.step(lost["episode_id"], GO_ON).status_code == 409
    assert owner.step(lost["episode_id"], GO_ON, step_number=1).status_code == 409


def test_requests_at_once_get_one_episode_and_one_first_step(owner):
    (episode,) = {reply.json()["episode_id"] for reply in together([lambda: owner.reset(1)] * 8)}
    actions = [{**GO_ON, "value": f"guess {n}", "agent_response": f"Guess {n}?"} for n in range(8)]
    replies = together([lambda action=action: owner.step(episode, action, step_number=1) for action in actions])
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 7
    assert len(owner.get(f"/api/v1/episodes/{episode}/").json()["steps"]) == 1


@pytest.mark.parametrize(
    "option", [{"seed": 1}, {"task_id": "walk_in"}, {"split": "dev"}, {"index": 200}, {"kind": "reject"}, {"level": 1}]
)
def test_a_case_cannot_be_chosen(owner, option):
    assert owner.reset(**{"index": 2, **option}).status_code == 422


def test_seed_kind_and_persona_stay_secret_even_after_a_case_ends(owner, shared_site):
    replies = [owner.lose(3), owner.reset(4).json()]
    rows = shared_site.sql(
        "SELECT e.id, p.seed, p.kind FROM episodes_episode e JOIN episodes_persona p ON p.id = e.persona_id "
        f"WHERE e.\"group\" = '{UUID(owner.id).hex}' AND e.position IN (3, 4, 199) ORDER BY e.position"
    )
    seen = [json.dumps(replies), owner.get(f"{URL}{owner.id}/").text, owner.get(f"{URL}{owner.id}/cases/4/").text]
    for reply in replies:
        record = owner.get(f"/api/v1/episodes/{reply['episode_id']}/")
        state = owner.get("/state", episode_id=reply["episode_id"])
        assert [record.json()[name] for name in ("seed", "kind", "persona")] == [None] * 3
        assert not state.json().get("persona") and not state.json().get("scenario")
        seen += [record.text, state.text]
    listed = owner.get("/api/v1/episodes/", submission=owner.id)
    assert 199 not in [episode["index"] for episode in listed.json()["results"]]
    for _, seed, kind in rows:
        assert str(seed) not in "".join([*seen, listed.text])
        assert owner.get("/api/v1/episodes/", submission=owner.id, kind=kind).json()["results"] == []
    assert owner.get(f"/api/v1/episodes/{UUID(str(rows[-1][0]))}/").status_code == 404
    assert owner.get(f"{URL}{owner.id}/cases/199/").status_code == 404
    assert owner.get(f"/submissions/{owner.id}/episodes.jsonl").status_code == 404


def test_nobody_else_can_play_a_submission(owner, shared_site):
    episode, other = owner.reset(5).json()["episode_id"], Owner(shared_site)
    for post in (other.post, lambda path, body: shared_site.server.http.post(path, json=body)):
        assert post("/step", {"episode_id": episode, "action": GIVE_UP}).status_code == 404
        assert post("/reset", {"resume": episode}).status_code == 404
        assert post("/reset", {"submission": owner.id, "index": 5}).status_code in (401, 404)
    assert other.get(f"{URL}{owner.id}/cases/5/").status_code == 404
    assert owner.get("/state", episode_id=episode).json()["step_count"] == 0


def test_no_case_can_be_dropped_and_no_score_or_mark_sent(shared_site):
    owner, claims = Owner(shared_site), {"score": 1.0, "verified": True, "table": "verified", "cases": 1, "rank": 1}
    owner.id = owner.post(URL, NEW | claims).json()["id"]
    left_open = owner.reset(0).json()["episode_id"]
    for method in ("PUT", "PATCH", "DELETE"):
        for path in (f"{URL}{owner.id}/", f"/api/v1/episodes/{left_open}/"):
            # A PATCH of a submission is for its details, and the claims in it have no effect.
            expected = 200 if (method, path) == ("PATCH", f"{URL}{owner.id}/") else 405
            assert owner._http.request(method, path, json=claims, headers=owner._headers).status_code == expected

    finished = owner.post(f"{URL}{owner.id}/finish/", claims).json()

    assert [finished[name] for name in ("score", "verified", "table", "cases")] == [0, False, "community", 200]
    assert [task["n"] for task in finished["tasks"].values()] == [100, 100]
    # The answers are public now, so it is too late to play.
    assert owner.step(left_open, GIVE_UP).status_code == 409
    assert owner.reset(1).status_code == 409


def test_racing_does_not_pass_the_quota(shared_site):
    owner = Owner(shared_site)
    replies = together([lambda: owner.post(URL, NEW)] * 8)
    assert sorted(reply.status_code for reply in replies) == [201] * 5 + [429] * 3
    assert len(owner.get(URL, mine="true").json()["results"]) == 5


def test_guesses_sent_at_once_do_not_pass_the_sign_in_limit(shared_site):
    token, name = "t" * 32, uuid4().hex
    form = {"username": name, "password": "wrong", "csrfmiddlewaretoken": token}

    def guess():
        return shared_site.server.http.post("/accounts/login/", data=form, headers={"Cookie": f"csrftoken={token}"})

    assert sorted(reply.status_code for reply in together([guess] * 13)) == [200] * 10 + [429] * 3
