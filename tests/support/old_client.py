"""Runs a script with a released client, as a trainer that has not upgraded would."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache

from tests.releases.pinned import DATA
from tests.support.environment import clean_environment


@cache
def _unpacked(release):
    folder = tempfile.mkdtemp(prefix=f"deskbench-{release}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    subprocess.run([sys.executable, "-m", "tarfile", "-e", DATA / release / "client.tar.xz", folder], check=True)
    return folder


def run_with_old_client(script, *arguments, release="1c58509", check=True, **settings):
    """The finished process. `script` is source code, and imports that release's `deskbench` and desks.

    `arguments` are its `sys.argv[1:]`, and `settings` its environment variables.
    """
    result = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        cwd=_unpacked(release),  # `-c` imports from the current folder first.
        env=clean_environment(**settings),
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert result.returncode == 0 or not check, result.stderr
    return result
