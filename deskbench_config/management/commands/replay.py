import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from deskbench.client.urls import is_http_url, public_url
from deskbench.site import refusal
from deskbench.text import one_line
from deskbench.verify import verify
from deskbench_config.management.index import SUMMARIES
from deskbench_config.management.plain import CommandFailed, PlainCommand, for_django

MAX_DOWNLOAD_BYTES = 1024**3
MAX_LINE_CHARS = 16_000_000
_PROBLEMS_SHOWN = 20


class Plain(PlainCommand):
    help = SUMMARIES["replay"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="FILE_OR_URL", help="Its episodes.jsonl, or the address of its page.")

    def handle(self, *args: Any, **options: Any) -> None:
        result = verify(_lines(options["source"]))
        lines = [result.name]
        for task_id, tally in result.tasks.items():
            if estimate := tally.estimate():
                lines.append(f"  {task_id:<22}{estimate.mean:.3f}  {tally.cases} cases")
        mean, low, high = result.estimate
        lines.append(f"  {'replayed score':<22}{mean:.3f}  ({low:.3f} to {high:.3f})")
        lines.append(f"  {'on the board':<22}{result.claimed:.3f}")
        print("\n".join(map(one_line, lines)))
        if result.problems:
            for problem in result.problems[-_PROBLEMS_SHOWN:]:
                print(one_line(problem), file=sys.stderr)
            raise CommandFailed(f"The replay does not match: {len(result.problems)} found wrong.")
        print("Every case, reward and score matches. So do the desk's replies, the grades and the intervals.")
        print("A replay cannot check the entry's names, rank or cost, or what a judge said.")


def _lines(source: str) -> Iterator[str]:
    if not is_http_url(source):
        yield from _read(Path(source))
        return
    url = public_url(source).replace("/api/v1/submissions/", "/submissions/").removesuffix("/episodes.jsonl")
    with TemporaryDirectory() as folder:
        path = Path(folder, "episodes.jsonl")
        _download(f"{url}/episodes.jsonl", path)
        yield from _read(path)


def _read(path: Path) -> Iterator[str]:
    """Exactly as written: normalising a reply could change what it earns."""
    try:
        with path.open("rb") as raw:
            encoding = json.detect_encoding(raw.read(4))
        with path.open(encoding=encoding) as file:
            while line := file.readline(MAX_LINE_CHARS + 1):
                if len(line) > MAX_LINE_CHARS:
                    raise CommandFailed(f"A line is over {MAX_LINE_CHARS:,} characters, which no episode is.")
                yield line
    except OSError as error:
        raise CommandFailed(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise CommandFailed(f"{path.name} is not UTF-8 or UTF-16 text. Download it again.") from None


def _download(url: str, path: Path) -> None:
    try:
        with httpx.stream("GET", url, timeout=120, follow_redirects=True) as response, path.open("wb") as file:
            if response.status_code == 404:
                raise CommandFailed(f"There is no published submission at {url}.")
            if not response.is_success:
                response.read()
                raise refusal(response, url)
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > MAX_DOWNLOAD_BYTES:
                    raise CommandFailed("The download is over 1 GB, which no submission is.")
    except (httpx.RequestError, httpx.InvalidURL) as error:
        raise CommandFailed(f"Cannot download {url}: {str(error) or type(error).__name__}") from None


__getattr__ = for_django(Plain)
