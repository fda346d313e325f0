"""Python processes that start quickly, because they are forked from one that has imported the libraries.

Each is a real process, with its own environment, folder, output, process group and exit status. A test of what a
process imports, or of how Python starts it, needs a new interpreter: use `subprocess`, or `forked=False`.
"""

import atexit
import multiprocessing
import multiprocessing.util
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from pathlib import Path

_FORK_SERVER = multiprocessing.get_context("forkserver")
_FORK_SERVER.set_forkserver_preload(["tests.support.preloaded"])
_MAY_START_A_WORKER = {"eval", "regrade", "serve"}


class Fork:
    """The part of `subprocess.Popen` that the tests and the product use."""

    def __init__(self, process, args):
        self._process, self.args, self.pid = process, args, process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def start(command, env, cwd, stdout, stderr):
    """`command` is `sys.executable`, then `-m MODULE`, `-c CODE` or a script. Output is appended to the two paths."""
    command = [str(word) for word in command]
    assert command[0] == sys.executable
    for path in (stdout, stderr):
        Path(path).touch()
    process = _FORK_SERVER.Process(target=_child, args=(command, dict(env), cwd, stdout, stderr))
    process.start()
    return Fork(process, command)


def kill_group(process):
    process.kill()  # It may not have made its group yet.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def run(command, env=os.environ, cwd=None, timeout=240):
    """Like `subprocess.run` with `capture_output` and `text`."""
    with tempfile.TemporaryDirectory() as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        process = start(command, env, cwd or Path.cwd(), stdout, stderr)
        try:
            status = process.wait(timeout)
        except BaseException:
            kill_group(process)
            raise
        return subprocess.CompletedProcess(command, status, stdout.read_text(), stderr.read_text())


def _child(command, env, cwd, stdout, stderr):
    os.setsid()
    os.chdir(cwd)
    # A suite that a shell runs in the background has Ctrl-C ignored, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, path, mode in ((0, os.devnull, "rb"), (1, stdout, "ab"), (2, stderr, "ab")):
        with Path(path).open(mode) as file:
            os.dup2(file.fileno(), number)
    if _MAY_START_A_WORKER.intersection(command) and "--no-worker" not in command:
        _keep_spare_for_worker()
    _be_python(command, env)


def _keep_spare_for_worker():
    """The product's worker must be its own child, so that child is forked now, before any state is built."""
    context, popen = multiprocessing.get_context("fork"), subprocess.Popen
    reader, writer = context.Pipe(duplex=False)

    def wait_to_be_needed():
        writer.close()
        with suppress(EOFError):
            command, env = reader.recv()
            os.dup2(2, 1)
            _be_python(command, env)
        os._exit(0)

    spare = context.Process(target=wait_to_be_needed)
    spare.start()

    class SpareFirst(popen):
        def __new__(cls, args, *more, **options):
            if writer.closed or args[0] != sys.executable or "worker" not in args:
                return super().__new__(cls)
            with writer:
                writer.send((args, dict(options.get("env") or os.environ)))
            return Fork(spare, args)

    subprocess.Popen = SpareFirst


def _be_python(command, env):
    """Runs the command line as the interpreter would, and never returns."""
    os.environ.clear()
    os.environ.update(env)
    atexit.unregister(multiprocessing.util._exit_function)
    first, *rest = command[1:]
    folder = {"-m": str(Path.cwd()), "-c": ""}.get(first, str(Path(first).resolve().parent))
    sys.path[:] = [folder, *filter(None, env.get("PYTHONPATH", "").split(os.pathsep)), *_INSTALLED]
    status = 0
    try:
        if first == "-m":
            sys.argv = rest
            runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
        elif first == "-c":
            sys.argv = [first, *rest[1:]]
            exec(rest[0], vars(sys.modules["__main__"]))
        else:
            sys.argv = command[1:]
            runpy.run_path(first, run_name="__main__")
    except SystemExit as exit:
        status = exit.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    try:
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)


# As the fork server found it, before `multiprocessing` gave a child the path of the test's own process.
_INSTALLED = sys.path[1:]
