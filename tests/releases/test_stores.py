"""Whatever a release stored opens, whole, and goes on as it would have under that release."""

import json
import os
import shutil

import httpx
import pytest

from deskbench.registry import find_task
from tests.releases.pinned import DATA, RELEASES, assert_holds, json_lines, read_bytes, read_lines
from tests.releases.stand_ins import PASSWORD, model_and_judge, site_settings
from tests.support.model_endpoint import ModelEndpoint
from tests.support.servers import bearer

pytestmark = pytest.mark.parametrize("release", RELEASES)


@pytest.fixture(params=["with_trial_version", pytest.param("as_shipped", marks=pytest.mark.slow)])
def installed(request, trial_environment):
    """The settings of a site that has a next version of the tasks too, which is the harder test, or has not."""
    return trial_environment if request.param == "with_trial_version" else {}


@pytest.fixture
def endpoint():
    with ModelEndpoint(model_and_judge(0.5)) as endpoint:
        yield endpoint


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.param


@pytest.fixture
def noted(release, database):
    return next(read_lines(release, f"{database}/noted.jsonl"))


@pytest.fixture
def old_site(request, release, database, make_site, installed, endpoint, tmp_path):
    """This product on the release's database, which is not yet migrated."""
    (rulebook := tmp_path / "rulebook.yaml").write_bytes(read_bytes(release, "rulebook.yaml"))
    site = make_site(database, migrated=False, **site_settings(endpoint, rulebook), **installed)
    if database == "sqlite":
        (site.home / "deskbench.sqlite3").write_bytes(read_bytes(release, "sqlite/deskbench.sqlite3"))
    else:
        (dump := tmp_path / "dump.sql").write_bytes(read_bytes(release, "postgres/dump.sql"))
        options = [
            f"--output={os.devnull}",
            "--no-psqlrc",
            "--single-transaction",
            "--set=ON_ERROR_STOP=1",
            f"--file={dump}",
        ]
        request.getfixturevalue("postgres").client("psql", *options, site.settings["DATABASE_URL"])
    # A submission stays open for a day.
    site.sql("UPDATE leaderboard_submission SET created_at = CURRENT_TIMESTAMP WHERE status = 'open'")
    return site


def repeat(server, noted, part):
    assert noted[part]
    for call in noted[part]:
        method, headers = "GET" if call["body"] is None else "POST", bearer(noted["keys"][call["who"]])
        response = server.http.request(method, call["path"], json=call["body"], headers=headers)
        assert response.is_success, f"{call['path']}: {response.text}"
        assert_holds(response.json(), call["reply"], call["path"])


def test_the_api_and_the_pages_show_what_was_stored(release, database, old_site, noted):
    server = old_site.serve()
    repeat(server, noted, "reads")

    header, *episodes = read_lines(release, f"{database}/episodes.jsonl")
    download = server.http.get(f"/submissions/{header['submission']['id']}/episodes.jsonl")
    assert_holds(json_lines(download.text), [header, *episodes], "episodes.jsonl")

    with httpx.Client(base_url=server.url, timeout=90, trust_env=False) as admin:
        admin.get("/admin/login/")
        form = {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": admin.cookies["csrftoken"]}
        assert admin.post("/admin/login/", data=form).status_code == 302
        for path, text in noted["pages"].items():
            page = admin.get(path)
            assert (page.status_code, text in page.text) == (200, True), path


def test_finished_episodes_export_and_regrade_the_same(release, database, old_site, noted, endpoint):
    for name in ("records", "messages"):
        exported = json_lines(old_site.run("export", "--format", name).stdout)
        then = list(read_lines(release, f"{database}/{name}.jsonl"))
        assert [each["id"] for each in exported] == [each["id"] for each in then]
        assert_holds(exported, then, name)

    endpoint.handler = model_and_judge(0.25)
    old_site.run("regrade", "--all")
    grades = {each["id"]: each["grades"] for each in json_lines(old_site.run("export").stdout)}
    assert_holds(grades, noted["regraded"], "grades")


def test_open_episodes_submissions_and_runs_finish_under_their_versions(release, old_site, noted, installed):
    server = old_site.serve()
    newest = server.http.post("/reset", json={"task_id": "live_call"}).json()["observation"]["metadata"]
    assert newest["task_version"] == find_task("live_call")[1].version + bool(installed)
    old_site.spawn("worker")
    repeat(server, noted, "open_episodes")
    repeat(server, noted, "open_submission")

    runs = noted["unfinished_runs"]
    resumed = old_site.run("eval", "--json", *(f"--resume={run['id']}" for run in runs))
    assert_holds(json.loads(resumed.stdout)["runs"], runs, "runs")
    for run in runs:
        played = json_lines(old_site.run("export", "--run", run["id"]).stdout)
        versions = {(task_id, task["version"]) for task_id, task in run["tasks"].items()}
        assert {(each["task_id"], each["task_version"]) for each in played} == versions


def test_a_downloaded_submission_replays_to_its_score(release, make_site, installed):
    site = make_site(**installed)
    (site.home / "episodes.jsonl").write_bytes(read_bytes(release, "sqlite/episodes.jsonl"))
    assert "Every case, reward and score matches." in site.run("replay", "episodes.jsonl").stdout


def test_a_bundle_builds_the_same_report(release, make_site, installed):
    site = make_site(**installed)
    shutil.unpack_archive(DATA / release / "sqlite/bundle.tar.xz", site.home)
    (bundle,) = site.home.glob("report_*")
    summary, results = (bundle / "summary.csv").read_text(), json.loads((bundle / "results.json").read_text())
    for name in ("summary.csv", "results.json"):
        (bundle / name).unlink()

    site.run("report", "--run-dir", bundle.name, "--strict")
    assert (bundle / "summary.csv").read_text() == summary
    assert_holds(json.loads((bundle / "results.json").read_text()), results, "results.json")
    assert len(list(bundle.glob("*.png"))) == 3
