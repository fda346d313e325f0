import json
import logging

import httpx
from prometheus_client.parser import text_string_to_metric_families

from deskbench_config.logs import JsonFormatter
from tests.support.play import finish
from tests.support.servers import bearer


def test_metrics_are_for_staff_or_the_token(make_site):
    site = make_site(DESKBENCH_METRICS_TOKEN="token")
    server = site.serve()
    keys = [None, "wrong", site.create_key("asha"), site.create_key("op", staff=True), "token"]
    statuses = [server.http.get("/metrics", headers=key and bearer(key)).status_code for key in keys]
    assert statuses == [401, 401, 403, 200, 200]


def test_without_a_token_set_an_empty_one_opens_nothing(server):
    assert server.http.get("/metrics", headers={"Authorization": "Bearer"}).status_code == 401


def test_every_web_process_reports_the_steps_of_all(make_site):
    site = make_site(DESKBENCH_METRICS_TOKEN="token", JUDGE_MODEL="judge")
    server = site.serve("--workers", "2")
    server.http = httpx.Client(base_url=server.url, limits=httpx.Limits(max_keepalive_connections=0), timeout=60)
    for task_id in ["missing_data"] * 10 + ["card_block"] * 3:
        finish(server, task_id)
    site.sql("UPDATE episodes_grade SET status = 'failed' WHERE id = (SELECT max(id) FROM episodes_grade)")
    [(steps,)] = site.sql("SELECT count(*) FROM episodes_step")
    for _ in range(4):
        families = text_string_to_metric_families(server.http.get("/metrics", headers=bearer("token")).text)
        figures = {sample.name: sample.value for family in families for sample in family.samples}
        assert (figures["deskbench_steps_total"], figures["deskbench_commit_seconds_count"]) == (steps, steps + 13)
        assert (figures["deskbench_judge_queue_depth"], figures["deskbench_judge_failures"]) == (2, 1)


def test_a_log_entry_is_one_line_of_json():
    entry = logging.makeLogRecord({"msg": "said %s", "args": ('x\n{"level": "error"}',), "path": "/step"})
    [line] = JsonFormatter().format(entry).splitlines()
    assert (json.loads(line)["message"], json.loads(line)["path"]) == ('said x\n{"level": "error"}', "/step")


def test_a_direct_scrape_is_answered_on_a_site_that_is_behind_tls(make_site):
    settings = {"DESKBENCH_HTTPS": "on", "DESKBENCH_ALLOWED_HOSTS": "bench.example.org"}
    server = make_site(DESKBENCH_METRICS_TOKEN="token", **settings).serve()
    assert "deskbench_database_up 1" in server.http.get("/metrics", headers=bearer("token")).text
    assert server.http.get("/metrics").status_code == 401
    named = {"Host": "bench.example.org"}
    assert [server.http.get(path, headers=named).status_code for path in ("/", "/schemeenv/splits")] == [301, 200]


def test_every_mapped_file_has_its_room_on_the_disk_before_the_first_count(shared_sites):
    """Writing to a hole in a mapped file, on a full disk, is a SIGBUS."""
    site = shared_sites("sqlite")
    finish(site.server, "missing_data")
    files = [path.stat() for path in site.home.glob("meters/*/*.db")]
    assert files
    assert all(file.st_blocks * 512 >= file.st_size for file in files)


def test_with_no_room_for_the_shared_files_a_process_counts_alone(make_site, tmp_path):
    script = """
import resource
from episodes.play.meters import meters
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
meters().count_commit(0.1, 2, 3)
print(meters().shared, meters().registry.get_sample_value("deskbench_steps_total"))
"""
    result = make_site().run("shell", "-v0", "-c", script, PROMETHEUS_MULTIPROC_DIR=tmp_path)
    assert (result.stdout, list(tmp_path.iterdir())) == ("False 3.0\n", [])
    assert "keeps its metrics to itself" in result.stderr
