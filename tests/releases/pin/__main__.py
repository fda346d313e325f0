"""Pins the installed release: writes its test data to tests/releases/data/COMMIT.

Run it once, in a clean checkout of the release: `.venv/bin/python -m tests.releases.pin`.
"""

import argparse
import json
import lzma
import os
import subprocess
from dataclasses import asdict
from pathlib import Path

import django

from deskbench.registry import all_tasks
from tests.releases.pin.stores import stores
from tests.releases.pin.transcripts import transcripts
from tests.releases.pinned import DATA, json_lines
from tests.releases.surface import CHECKOUT
from tests.support.servers import COMMAND

CLIENT_PACKAGES = ["deskbench", "schemeenv", "banksupport"]


def git(*arguments):
    return subprocess.run(["git", "-C", CHECKOUT, *arguments], check=True, capture_output=True).stdout


def as_lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values).encode()


def texts(paths):
    return [row["text"] for path in sorted(paths) for row in json_lines(path.read_text())]


def pin_transcripts(options):
    replies = texts(path for path in (CHECKOUT / "data").rglob("*.jsonl") if "held" not in path.name)
    yield "tasks.jsonl", as_lines(asdict(task) | {"desk": desk.name} for desk, task in all_tasks().values())
    for desk, task in all_tasks().values():
        played = transcripts(desk, task, replies, texts(options.hard_replies))
        yield f"transcripts/{task.id}@{task.version}.jsonl", as_lines(played)


def pin_client(options):
    yield "client.tar", git("archive", "HEAD", *CLIENT_PACKAGES)


def pin_surface(options):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.releases.pin import surface

    overview = subprocess.run([*COMMAND, "--help"], check=True, capture_output=True, text=True).stdout
    yield "names.jsonl", as_lines(surface.names())
    yield "commands.jsonl", as_lines(surface.commands(overview))
    yield "ids.jsonl", as_lines([surface.ids()])
    yield "routes.jsonl", as_lines(surface.routes())


def pin_stores(options):
    return stores(CHECKOUT)


PARTS = {"stores": pin_stores, "transcripts": pin_transcripts, "client": pin_client, "surface": pin_surface}

parser = argparse.ArgumentParser(prog="python -m tests.releases.pin", description=__doc__)
parser.add_argument("--only", choices=PARTS, action="append", help="Write just this part; repeatable.")
parser.add_argument(
    "--hard-replies",
    type=Path,
    action="append",
    default=[],
    metavar="FILE",
    help="JSON Lines with a `text` each: replies that are said at several points of every bank task.",
)
options = parser.parse_args()
if git("status", "--porcelain", "--untracked-files=no"):
    parser.error(f"{CHECKOUT} has changes that are not committed.")
folder = DATA / git("rev-parse", "--short=7", "HEAD").decode().strip()
for part in options.only or PARTS:
    for name, content in PARTS[part](options):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        size = (folder / f"{name}.xz").write_bytes(lzma.compress(content))
        print(f"{folder.name}/{name}.xz: {size:,} bytes")
