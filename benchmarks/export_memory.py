"""Peak memory of `deskbench export` at 10,000 and at 100,000 episodes: `python -m benchmarks.export_memory`."""

import os
import subprocess
import tempfile

from tests.support.servers import COMMAND, Server, Site

APPROVE = {"action_type": "approve_scheme", "value": "PMKVY"}


def play(server: Server, episodes: int) -> None:
    for _ in range(episodes // 1000):
        begun = server.http.post("/batch", json={"calls": [{"type": "reset"}] * 1000}).json()["results"]
        steps = [{"type": "step", "data": {"episode_id": reply["episode_id"], "action": APPROVE}} for reply in begun]
        server.http.post("/batch", json={"calls": steps}).raise_for_status()


def peak_kilobytes(site: Site, form: str, expected: int) -> int:
    command = [*COMMAND, "export", f"--format={form}"]
    process = subprocess.Popen(command, env=site.env(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdout is not None
    assert sum(1 for _ in process.stdout) == expected
    return os.wait4(process.pid, 0)[2].ru_maxrss


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Site(home) as site:
        server = site.serve()
        play(server, 10_000)
        small = {form: peak_kilobytes(site, form, 10_000) for form in ("records", "messages")}
        play(server, 90_000)
        for form, before in small.items():
            after = peak_kilobytes(site, form, 100_000)
            print(f"{form}: {before / 1024:.0f} MB, then {after / 1024:.0f} MB: {after / before:.2f}×")


if __name__ == "__main__":
    main()
