"""Fills a site and saves its database. Then goes on using the site, and notes what a later release must repeat."""

import io
import json
import re
import socket
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from deskbench.registry import all_tasks, find_task
from tests.releases.pinned import json_lines
from tests.releases.stand_ins import MODEL, PASSWORD, model_and_judge, scripted_model, site_settings
from tests.support.model_endpoint import ModelEndpoint, Reply
from tests.support.programs import Postgres, wait_until
from tests.support.servers import Site, bearer

OWN_TASK, IMPORTED_SET = "district_schemes", "village"
_RUN = ["--model", MODEL, "--task", "boundary_fraud,card_block,live_call", "--cases", 3, "--price", "1,2"]
_CLOCK = {"created_at", "updated_at", "finished_at"}


def stores(checkout):
    """Pairs of file name and content."""
    rulebook = checkout / "examples" / "rulebook.yaml"
    yield "rulebook.yaml", rulebook.read_bytes()
    with Postgres() as postgres:
        for database, settings in {"sqlite": {}, "postgres": {"DATABASE_URL": postgres.new_database()}}.items():
            with (
                tempfile.TemporaryDirectory() as home,
                ModelEndpoint(model_and_judge(0.5)) as endpoint,
                Site(home, **settings, **site_settings(endpoint, rulebook)) as site,
            ):
                for name, content in _Recorder(site, endpoint).files(checkout, postgres):
                    for private in (home, str(checkout), socket.gethostname() + "-"):
                        assert private.encode() not in content, f"{name} names {private}"
                    yield f"{database}/{name}", content


class _Recorder:
    def __init__(self, site, endpoint):
        self.site, self.endpoint = site, endpoint
        self.keys = {"host": site.create_key("host", staff=True), "asha": site.create_key("asha")}
        self.calls = []

    def files(self, checkout, postgres):
        site = self.site
        site.run("createsuperuser", "--noinput", "--username=admin", "--email=", DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        site.run("import-personas", checkout / "examples" / "applicants.csv", "--name", IMPORTED_SET)
        self.server, worker = site.serve(), site.spawn("worker")
        episodes = self.practise()
        finished, submission, cases = self.submit()
        wait_until(lambda: not site.sql("SELECT id FROM episodes_grade WHERE status = 'pending'"))
        worker.stop()
        runs = self.evaluate()

        yield self.dump(postgres)
        for name in ("records", "messages"):
            yield f"{name}.jsonl", site.run("export", "--format", name).stdout.encode()
        yield "episodes.jsonl", self.server.http.get(f"/submissions/{finished}/episodes.jsonl").content
        yield "bundle.tar", _archive(next((site.home / "reports").iterdir()))
        noted = {"keys": self.keys, "reads": self.read(finished, submission), "pages": self.pages(finished, submission)}

        self.endpoint.handler = model_and_judge(0.25)
        site.run("regrade", "--all")
        regraded = [each for each in json_lines(site.run("export").stdout) if len(each["grades"]) > 1]
        noted["regraded"] = {each["id"]: _without(each["grades"], _CLOCK) for each in regraded}
        self.endpoint.handler = model_and_judge(0.5)
        site.spawn("worker")
        noted["open_episodes"] = self.noting(lambda: [self.play(*each) for each in episodes])
        noted["open_submission"] = self.noting(lambda: self.finish_submission(submission, cases))
        resumed = site.run("eval", "--json", *(f"--resume={id}" for id in runs))
        noted["unfinished_runs"] = _without(json.loads(resumed.stdout)["runs"], {*_CLOCK, "endpoint"})
        yield "noted.jsonl", json.dumps(noted).encode()

    def call(self, path, body=None, who="asha"):
        response = self.server.http.request(
            "GET" if body is None else "POST", path, json=body, headers=bearer(self.keys[who])
        )
        assert response.is_success, response.text
        reply = response.json()
        # A write is dated anew, and the tests move the date of the open submission.
        dated_anew = body is not None or reply.get("status") == "open" or path.endswith("/submissions/")
        self.calls.append(
            {"who": who, "path": path, "body": body, "reply": _without(reply, _CLOCK if dated_anew else ())}
        )
        return response.json()

    def noting(self, act):
        self.calls = []
        act()
        return self.calls

    def begin(self, player, steps=None, **options):
        """The policy and its latest reply, after that many steps or at the end."""
        reply = self.call("/reset", options)
        task_id = reply["observation"]["metadata"]["task_id"]
        policy = find_task("walk_in" if task_id == OWN_TASK else task_id)[0].baselines[player].make(0)
        return policy, self.play(policy, reply, steps)

    def play(self, policy, reply, steps=None):
        while not reply["done"] and steps != 0:
            reply = self.call("/step", {"episode_id": reply["episode_id"], "action": policy(reply["observation"])})
            steps = steps and steps - 1
        return reply

    def practise(self):
        """Returns the episodes that are left open."""
        cases = [{"task_id": task_id, "seed": 11} for task_id in [*all_tasks(), OWN_TASK]]
        cases += [{"task_id": "walk_in", "split": IMPORTED_SET, "index": 1}]
        left = []
        for case in cases:
            judged = case["task_id"] != OWN_TASK and find_task(case["task_id"])[1].judged
            self.begin("oracle", **case, judge="wait" if judged else "off")
            self.begin("random", **case, judge="background" if judged else "off")
            left.append(self.begin("random", 0, **case, judge="off"))
            left.append(self.begin("oracle", 1, **case, judge="wait" if judged else "off"))
        return left

    def submit(self):
        finished, going = (
            self.call("/api/v1/submissions/", {"name": name, "suite": "hard", "organisation": "Example"})["id"]
            for name in ("Finished entry", "Open entry")
        )
        for index in range(16):
            self.begin("oracle" if index % 4 else "random", submission=finished, index=index)
        self.call(f"/api/v1/submissions/{finished}/finish/", {})
        begun = [self.begin("oracle", 1 if index < 4 else None, submission=going, index=index) for index in range(8)]
        return finished, going, begun

    def finish_submission(self, id, begun):
        for policy, reply in begun:
            self.play(policy, reply)
        for index in range(len(begun), 2 * len(begun)):
            self.begin("oracle", submission=id, index=index)
        self.call(f"/api/v1/submissions/{id}/finish/", {})

    def evaluate(self):
        """Returns the unfinished runs: one that its provider stopped in mid-episode, and one that no worker took."""
        self.site.run("eval", *_RUN, "--agent", "oracle", "--agent", "random", "--judge", "--out", "reports")
        self.site.run("eval", "--agent", "oracle", "--split", IMPORTED_SET, "--cases", 2)
        self.site.run("eval", "--agent", "oracle", "--task", OWN_TASK, "--cases", 2)
        last = len(self.endpoint.calls) + 13
        self.endpoint.handler = lambda call: scripted_model(call) if call.number < last else Reply(status=401)
        stopped = self.site.run("eval", *_RUN, "--seed", 1, "--concurrency", 1, "--json", check=False)
        (partial,) = json.loads(stopped.stdout)["runs"]
        assert partial["status"] == "partial"
        waiting = self.call("/api/v1/runs/", {"agent": "oracle", "suite": "hard", "cases": 3}, "host")
        return [partial["id"], waiting["id"]]

    def dump(self, postgres):
        path = self.site.home / "dump"
        if url := self.site.settings.get("DATABASE_URL"):
            postgres.client("pg_dump", "--no-owner", "--no-privileges", f"--file={path}", url)
            # Lines that only the newest versions of Postgres know.
            return "dump.sql", re.sub(rb"(?m)^(\\(un)?restrict |SET transaction_timeout).*\n", b"", path.read_bytes())
        with closing(sqlite3.connect(self.site.home / "deskbench.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(path)])
        return "deskbench.sqlite3", path.read_bytes()

    def read(self, finished, going):
        runs = [run["id"] for run in self.call("/api/v1/runs/", who="host")["results"]]
        practice = [each["id"] for each in json_lines(self.site.run("export").stdout) if each["group"] is None]
        entry = self.call(f"/api/v1/submissions/{finished}/")
        versions = ",".join(f"{task_id}@{version}" for task_id, version in entry["task_versions"].items())
        self.calls = []
        for id in practice:
            self.call(f"/api/v1/episodes/{id}/")
            self.call(f"/state?episode_id={id}")
        for id in runs:
            self.call(f"/api/v1/runs/{id}/", who="host")
            self.call(f"/api/v1/runs/{id}/attempts/", who="host")
        for path in ("", f"{finished}/", f"{going}/", f"{going}/cases/0/"):
            self.call(f"/api/v1/submissions/{path}")
        self.call(f"/api/v1/leaderboard/?versions={versions}")
        return self.calls

    def pages(self, finished, going):
        """Each path, with a text that its page shows to the admin."""
        records = json_lines(self.site.run("export").stdout)
        kinds = {(each["task_id"], each["status"]): each for each in records}.values()
        pages = {f"/admin/episodes/episode/{each['id']}/change/": each["task_id"] for each in kinds}
        published = {each["task_id"]: each for each in records if each["group"] == finished and each["step_count"]}
        pages |= {f"/episodes/{each['id']}/": each["task_id"] for each in published.values()}
        for run in self.call("/api/v1/runs/", who="host")["results"]:
            pages[f"/admin/evaluations/run/{run['id']}/change/"] = run["agent"]
        for id, name in ((finished, "Finished entry"), (going, "Open entry")):
            pages |= {f"/submissions/{id}/": name, f"/admin/leaderboard/submission/{id}/change/": name}
        lists = {"episodes/episode": "live_call", "episodes/grade": "example/judge", "episodes/apikey": "asha"}
        lists |= {"episodes/persona": "walk_in", "evaluations/run": MODEL, "evaluations/attempt": "live_call"}
        lists |= {"schemeenv/interview": "walk_in", "banksupport/call": "live_call"}
        lists |= {"leaderboard/submission": "Open entry"}
        return pages | {f"/admin/{model}/": text for model, text in lists.items()} | {"/": "Deskbench"}


def _without(value, keys):
    if isinstance(value, dict):
        return {key: _without(item, keys) for key, item in value.items() if key not in keys}
    return [_without(item, keys) for item in value] if isinstance(value, list) else value


def _archive(folder):
    """Without the charts, which are large and are drawn again from the rest."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for path in sorted(Path(folder).rglob("*.*")):
            if path.suffix != ".png":
                entry = tarfile.TarInfo(str(path.relative_to(folder.parent)))
                entry.size = path.stat().st_size
                archive.addfile(entry, io.BytesIO(path.read_bytes()))
    return content.getvalue()
