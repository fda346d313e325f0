import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.play import ASK_OCCUPATION, ask, finish, reset, step
from tests.support.programs import wait_until
from tests.support.servers import bearer


@pytest.fixture(scope="module")
def locked(new_site):
    with new_site(DESKBENCH_ACCESS="keys") as site:
        site.server = site.serve()
        site.asha, site.ravi, site.staff = site.create_key("asha"), site.create_key("ravi"), site.create_key("op", True)
        yield site


def listed(server, headers=None):
    return {item["id"] for item in server.http.get("/api/v1/episodes/", headers=headers).json()["results"]}


@pytest.mark.parametrize("authorization", [None, "Bearer wrong", "Basic !!!", "Basic /w==", "Token x"])
@pytest.mark.parametrize("route", ["/reset", "/step", "/batch"])
def test_play_needs_a_good_key(locked, route, authorization):
    response = locked.server.http.post(route, headers={"Authorization": authorization} if authorization else None)
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_a_key_is_a_bearer_token_or_a_basic_password(locked):
    assert locked.server.http.post("/reset", auth=("x", locked.asha)).status_code == 200
    with connect(locked.server.socket_url.replace("//", f"//x:{locked.asha}@") + "/ws", proxy=None) as socket:
        assert ask(socket, "reset")["type"] == "observation"


def test_a_socket_with_no_key_is_refused_by_its_first_reply(locked):
    with connect(f"{locked.server.socket_url}/ws", proxy=None) as socket:
        assert ask(socket, "reset")["data"]["code"] == "SESSION_ERROR"
        with pytest.raises(ConnectionClosed):
            socket.recv(60)


def test_mcp_tools_need_a_key(locked):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "start_episode"}}
    assert locked.server.http.post("/mcp", json=call).status_code == 401


def test_only_its_owner_plays_an_episode_and_staff_only_read_it(locked):
    server, asha, ravi, staff = locked.server, bearer(locked.asha), bearer(locked.ravi), bearer(locked.staff)
    episode_id = reset(server, asha)
    for other in (ravi, staff):
        assert step(server, episode_id, ASK_OCCUPATION, other).status_code == 404
        assert server.http.post("/reset", json={"resume": episode_id}, headers=other).status_code == 404
        assert server.http.get(f"/state?episode_id={episode_id}", headers=other).status_code == 404
    readers = [asha, staff, ravi, None]
    statuses = [server.http.get(f"/api/v1/episodes/{episode_id}/", headers=who).status_code for who in readers]
    assert statuses == [200, 200, 404, 404]
    assert [episode_id in listed(server, who) for who in readers] == [True, True, False, False]


def test_a_step_with_no_id_follows_the_key(locked):
    mine = reset(locked.server, bearer(locked.asha))
    reset(locked.server, bearer(locked.ravi))
    reply = locked.server.http.post("/step", json={"action": ASK_OCCUPATION}, headers=bearer(locked.asha))
    assert reply.json()["episode_id"] == mine


def test_a_key_is_printed_alone_stored_hashed_and_can_be_revoked(locked):
    key = locked.run("create-key", "leaver").stdout.removesuffix("\n")
    assert key.isidentifier()
    assert key not in str(locked.sql("SELECT * FROM episodes_apikey")) + locked.server.output()
    with connect(f"{locked.server.socket_url}/ws", proxy=None, additional_headers=bearer(key)) as socket:
        assert ask(socket, "reset")["type"] == "observation"
        locked.sql(
            "UPDATE episodes_apikey SET revoked_at = created_at WHERE id = (SELECT max(id) FROM episodes_apikey)"
        )
        wait_until(lambda: ask(socket, "state")["type"] == "error")
    assert locked.server.http.post("/reset", headers=bearer(key)).status_code == 401


def test_in_open_mode_a_keyless_episode_is_reached_by_id_and_listed_to_staff_only(make_site):
    site = make_site()
    server = site.serve()
    episode_id = finish(server, "scheme_discovery")["episode_id"]
    assert server.http.get(f"/api/v1/episodes/{episode_id}/").status_code == 200
    assert listed(server) == listed(server, bearer(site.create_key("asha"))) == set()
    assert listed(server, bearer(site.create_key("op", staff=True))) == {episode_id}
    assert server.http.post("/reset", headers=bearer("wrong")).status_code == 401
