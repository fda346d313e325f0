"""Where each release's test data is, and how it is read."""

import lzma
from pathlib import Path

import orjson

from deskbench.registry import find_task

DATA = Path(__file__).parent / "data"
RELEASES = sorted(folder.name for folder in DATA.glob("*/"))


def read_bytes(release, name):
    return lzma.decompress((DATA / release / f"{name}.xz").read_bytes())


def json_lines(text):
    return [orjson.loads(line) for line in text.split("\n") if line]


def read_lines(release, name):
    with lzma.open(DATA / release / f"{name}.xz") as lines:
        yield from map(orjson.loads, lines)


def released_task(task_id, version):
    desk, task = find_task(task_id, version)
    assert task.version == version
    return desk, task


def assert_holds(now, then, where="value"):
    """`now` has all that `then` had. An object may have gained keys; nothing else may differ."""
    if now == then:
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            assert key in now, f"{where} has lost {key!r}"
            assert_holds(now[key], value, f"{where}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for index, (new, old) in enumerate(zip(now, then, strict=True)):
            assert_holds(new, old, f"{where}[{index}]")
    else:
        raise AssertionError(f"{where} was {then!r}, and is {now!r}")
