"""A Start form that is sent twice starts one run."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from deskbench.errors import Conflict
from evaluations import receipts
from evaluations.models import Run, StartReceipt
from tests.admin.records import RUN_FORM

START = "/admin/evaluations/run/add/"


@pytest.mark.parametrize(
    ("page", "form"), [("evaluations/run", RUN_FORM), ("leaderboard/submission", {"suite": "hard"})]
)
def test_a_form_sent_four_times_at_once_leads_to_one_run(admin_site, page, form):
    form = {**form, "model": f"raced/{page}", "form_id": "one"}
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: admin_site.admin.post(f"/admin/{page}/add/", data=form), range(4)))
    assert len({reply.headers["Location"] for reply in replies}) == 1
    assert admin_site.sql(f"SELECT status FROM evaluations_run WHERE agent = 'raced/{page}'") == [("running",)]


def test_a_fresh_form_or_a_changed_one_starts_another(admin_client):
    first, second = ({**RUN_FORM, "form_id": admin_client.get(START).context["form_id"]} for _ in range(2))
    counts = []
    for form in (first, first, {**first, "seed": 1}, second, RUN_FORM, RUN_FORM):
        admin_client.post(START, form)
        counts.append(Run.objects.count())
    assert counts == [1, 1, 2, 3, 4, 5]


def test_a_refused_form_can_be_sent_again(admin_client, settings):
    form = {**RUN_FORM, "judge": "on", "form_id": "one"}
    assert "JUDGE_MODEL" in admin_client.post(START, form).text
    settings.JUDGE_MODEL = "judge"
    assert admin_client.post(START, form).status_code == 302


def test_a_form_whose_server_died_is_not_waited_for_for_ever(db, monkeypatch):
    monkeypatch.setattr(receipts, "_WAIT_SECONDS", 0)
    StartReceipt.objects.create(digest="lost")
    with pytest.raises(Conflict, match="sent already"):
        receipts.create_once("lost", pytest.fail)
