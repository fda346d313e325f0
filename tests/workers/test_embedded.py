from concurrent.futures import ThreadPoolExecutor
from queue import Empty

import pytest
from kombu import Connection

import workers.app  # noqa: F401  (names the transport)


@pytest.fixture(autouse=True)
def home(settings, tmp_path, monkeypatch):
    settings.DESKBENCH_HOME = tmp_path / "home"
    monkeypatch.chdir(tmp_path)
    return settings.DESKBENCH_HOME


def put(numbers, queue="work"):
    with Connection("embedded://localhost") as connection, connection.SimpleQueue(queue) as messages:
        for number in numbers:
            messages.put(number)


def take_all(queue="work"):
    taken = []
    with Connection("embedded://localhost") as connection, connection.SimpleQueue(queue, no_ack=True) as messages:
        try:
            while True:
                taken.append(messages.get_nowait().payload)
        except Empty:
            return taken


def test_messages_come_in_order_from_their_own_queue_and_stay_under_home(tmp_path, home):
    put([1, 2, 3])
    put([4], "other")
    assert take_all() == [1, 2, 3]
    assert take_all() == []
    assert list(tmp_path.iterdir()) == [home]


def test_readers_racing_writers_get_each_message_once():
    with ThreadPoolExecutor(6) as pool:
        writers = [pool.submit(put, range(start, 300, 2)) for start in (0, 1)]

        def read():
            taken = []
            while not all(writer.done() for writer in writers):
                taken += take_all()
            return taken + take_all()

        readers = [pool.submit(read) for _ in range(3)]
    assert sorted(number for reader in readers for number in reader.result()) == list(range(300))


def test_a_damaged_message_is_dropped(home):
    put([1])
    (home / "broker" / "work" / "0.json").write_bytes(b"")
    assert take_all() == [1]
    assert not list((home / "broker" / "work").iterdir())
