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
