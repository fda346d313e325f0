import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from select import select

import psutil
import psycopg
import pytest
from websockets.sync.client import connect

from tests.support.play import ASK_AADHAAR, ASK_OCCUPATION, ask, record, reset, step
from tests.support.programs import wait_until
from tests.support.servers import bearer


def test_while_postgres_is_away_every_route_says_503_and_then_play_goes_on(make_site, own_postgres):
    server = make_site(DATABASE_URL=own_postgres.new_database(), DESKBENCH_METRICS_TOKEN="token").serve()
    episode_id = reset(server)
    with connect(f"{server.socket_url}/ws", proxy=None) as ws:
        ask(ws, "reset", {"resume": episode_id})
        own_postgres.stop()
        refusals = [
            server.http.get(path) for path in ("/health", "/", "/api/v1/episodes/", f"/state?episode_id={episode_id}")
        ]
        refusals += [server.http.post("/reset"), step(server, episode_id, ASK_AADHAAR)]
        assert [(refusal.status_code, refusal.headers["Retry-After"]) for refusal in refusals] == [(503, "1")] * 6
        assert ask(ws, "step", ASK_AADHAAR)["data"]["status"] == 503
        assert "deskbench_database_up 0" in server.http.get("/metrics", headers=bearer("token")).text
        own_postgres.start()
        assert ask(ws, "step", ASK_OCCUPATION)["data"]["reward"] == 1
    assert [item["action"] for item in record(server, episode_id)["steps"]] == [ASK_OCCUPATION]


def test_a_full_disk_gets_503_and_loses_nothing(make_site):
    site = make_site()
    server = site.serve()
    episode_id = reset(server)
    step(server, episode_id, ASK_OCCUPATION)
    process = psutil.Process(server.process.pid)
    unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, ((site.home / "deskbench.sqlite3-wal").stat().st_size, unlimited[1]))
    assert step(server, episode_id, ASK_AADHAAR).status_code == 503
    assert server.http.get("/health").status_code == 503
    process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    assert step(server, episode_id, ASK_AADHAAR).json()["reward"] == 1
    assert len(record(server, episode_id)["steps"]) == 2
    assert server.http.get("/health").is_success


def test_health_finds_by_itself_that_nothing_can_be_written_and_that_it_can_again(site):
    server = site.serve()
    if url := site.settings.get("DATABASE_URL"):
        name = url.rpartition("/")[2]

        def allow_writes(allowed):
            with psycopg.connect(url, autocommit=True, options="-c default_transaction_read_only=off") as database:
                database.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {not allowed}")
            others = f"datname = '{name}' AND pid <> pg_backend_pid()"
            site.sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
    else:
        process = psutil.Process(server.process.pid)
        unlimited = process.rlimit(psutil.RLIMIT_FSIZE)

        def allow_writes(allowed):
            full = (site.home / "deskbench.sqlite3-wal").stat().st_size, unlimited[1]
            process.rlimit(psutil.RLIMIT_FSIZE, unlimited if allowed else full)

    allow_writes(False)
    wait_until(lambda: server.http.get("/health").status_code == 503, pause=0.2)
    assert server.http.get("/api/v1/episodes/").is_success
    allow_writes(True)
    wait_until(lambda: server.http.get("/health").is_success, pause=0.2)
    assert site.sql("SELECT * FROM workers_heartbeat") == []


@pytest.mark.slow
def test_while_postgres_is_frozen_pages_say_503_and_then_come_back(make_site, own_postgres):
    server = make_site(DATABASE_URL=own_postgres.new_database()).serve()
    paths = ["/", "/api/v1/episodes/", "/health"] * 4
    with ThreadPoolExecutor(len(paths)) as threads:
        assert all(response.is_success for response in threads.map(server.http.get, paths))
        first = psutil.Process(int((own_postgres.folder / "data" / "postmaster.pid").read_text().split()[0]))
        with ExitStack() as stack:
            for process in (first, *first.children()):
                process.suspend()
                stack.callback(process.resume)
            assert [response.status_code for response in threads.map(server.http.get, paths)] == [503] * len(paths)
    wait_until(lambda: server.http.get("/").is_success)


def stalled_request(server):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    client.sendall(b"POST /reset HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
    return client


def test_too_many_requests_at_once_get_429(make_site):
    server = make_site(DESKBENCH_MAX_REQUESTS=2).serve()
    with ExitStack() as stack:
        clients = [stack.enter_context(stalled_request(server)) for _ in range(3)]
        [refused], _, _ = select(clients, [], [], 60)
        assert refused.recv(12) == b"HTTP/1.1 429"
        assert server.http.post("/reset").headers["Retry-After"] == "1"
    wait_until(lambda: server.http.post("/reset").is_success)


def test_a_stalled_request_gives_up_its_place(make_site):
    server = make_site(DESKBENCH_MAX_REQUESTS=1, DESKBENCH_BODY_SECONDS=1).serve()
    with stalled_request(server) as client:
        assert client.recv(12) == b"HTTP/1.1 408"
        assert server.http.post("/reset").is_success
