"""Clients that send or read slowly hold no thread, and only so much memory."""

import socket
import struct
from contextlib import ExitStack, suppress
from select import select

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from deskbench.wire import MAX_BATCH_BYTES
from tests.support.play import ask
from tests.support.programs import wait_until
from tests.support.servers import bearer

LARGE_BATCH = b'{"calls": []}'.ljust(MAX_BATCH_BYTES)


def send(server, data):
    """A client with a small window, which reads only when the test does."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(60)
    client.connect(("127.0.0.1", server.port))
    client.sendall(data)
    return client


def get(server, path):
    return send(server, f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())


def nearly_a_batch(server, key=None):
    authorization = f"Authorization: Bearer {key}\r\n" if key else ""
    head = f"POST /batch HTTP/1.1\r\nHost: localhost\r\n{authorization}Content-Length: {len(LARGE_BATCH)}\r\n\r\n"
    return send(server, head.encode() + LARGE_BATCH[:-1])


def status(client):
    return int(client.recv(12, socket.MSG_WAITALL)[-3:])


@pytest.fixture(scope="module")
def large_entry(new_site):
    """A site, and the path of a download that is too large for the system's buffers."""
    with new_site() as site:
        server, owner = site.serve(), bearer(site.create_key("asha"))
        id = server.http.post("/api/v1/submissions/", json={"name": "A", "suite": "hard"}, headers=owner).json()["id"]
        server.http.post(f"/api/v1/submissions/{id}/finish/", headers=owner)
        site.sql("UPDATE episodes_episode SET opening = hex(zeroblob(40000))")
        server.kill()
        yield site, f"/submissions/{id}/episodes.jsonl"


def test_downloads_that_nobody_reads_hold_up_no_page(large_entry):
    site, path = large_entry
    server = site.serve(DESKBENCH_MAX_DOWNLOADS=9)
    with ExitStack() as stack:
        assert [status(stack.enter_context(get(server, path))) for _ in range(10)] == [200] * 9 + [429]
        for page in ("/", "/admin/login/", "/static/leaderboard/mark.svg"):
            assert server.http.get(page).status_code == 200
    whole = wait_until(lambda: (response := server.http.get(path)).is_success and response)
    assert whole.text.count("\n") == 201
    assert "Traceback" not in server.output()


def test_a_stalled_download_gives_up_its_place_and_is_seen_to_be_cut(large_entry):
    site, path = large_entry
    server = site.serve(DESKBENCH_MAX_DOWNLOADS=1, DESKBENCH_BODY_SECONDS=1)
    with get(server, path) as stalled:
        assert status(stalled) == 200
        wait_until(lambda: "without completing" in server.output())
        with get(server, path) as next_one:
            assert status(next_one) == 200
        assert not stalled.makefile("rb").read().endswith(b"\r\n0\r\n\r\n")


def test_large_bodies_share_a_budget_that_strangers_cannot_spend(make_site):
    site = make_site(DESKBENCH_ACCESS="keys", DESKBENCH_MAX_BUFFERED_MB=16)
    server, key = site.serve(), site.create_key("asha")

    def post_a_large_batch():
        return server.http.post("/batch", content=LARGE_BATCH, headers=bearer(key))

    with ExitStack() as stack:
        strangers = [stack.enter_context(nearly_a_batch(server, wrong)) for wrong in (None, None, "wrong", "wrong")]
        assert post_a_large_batch().is_success
        for stranger in strangers:
            stranger.sendall(b" ")
            assert status(stranger) == 401
        trainers = [stack.enter_context(nearly_a_batch(server, key)) for _ in range(6)]
        assert server.http.post("/reset", headers=bearer(key)).is_success
        for trainer in trainers:
            trainer.sendall(b" ")
        assert {status(trainer) for trainer in trainers} == {200, 429}
    wait_until(lambda: post_a_large_batch().is_success)


def nearly_a_message(server):
    client = send(
        server,
        b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
    )
    assert client.recv(4096).startswith(b"HTTP/1.1 101")
    size = 7 * 2**20
    with suppress(ConnectionError):
        client.sendall(struct.pack("!BBQI", 0x81, 0xFF, size, 0) + b" " * (size - 1))
    return client


def test_unfinished_socket_messages_share_a_budget_too(make_site):
    server = make_site(DESKBENCH_MAX_BUFFERED_MB=16).serve()
    with ExitStack() as stack:
        clients = [stack.enter_context(nearly_a_message(server)) for _ in range(4)]
        wait_until(lambda: len(select(clients, [], [], 0)[0]) == 2, what="two sockets to be closed")
        with connect(f"{server.socket_url}/ws", proxy=None) as small:
            assert ask(small, "reset")["type"] == "observation"
    assert "Traceback" not in server.output()


def test_a_stalled_socket_makes_way_when_its_memory_is_needed(make_site):
    server = make_site(DESKBENCH_MAX_BUFFERED_MB=16, DESKBENCH_BODY_SECONDS=1).serve()

    def a_large_batch_is_answered():
        with suppress(ConnectionClosed), connect(f"{server.socket_url}/ws", proxy=None) as client:
            return ask(client, "batch", {"calls": [], "padding": " " * 7 * 2**20})["type"] == "batch"

    with nearly_a_message(server) as first, nearly_a_message(server) as second:
        wait_until(lambda: a_large_batch_is_answered() and select([first, second], [], [], 0)[0], pause=0.3)
