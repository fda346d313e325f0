import pytest
from asgiref.sync import async_to_sync
from django.db import IntegrityError

from deskbench.options import Base, ResetOptions
from deskbench.registry import find_task
from episodes.keys import create_key
from episodes.models import ApiKey, Episode, Grade
from episodes.play.calls import Caller, StepCall
from episodes.play.service import play
from tests.support.play import MISSING_DATA_PLAY

pytestmark = pytest.mark.django_db(transaction=True)
SCRIPT = "<script>alert(1)</script>"


@async_to_sync
async def played(task_id, actions):
    reply = await play.reset(Caller(), Base(find_task(task_id)[0]), ResetOptions(task_id=task_id, seed=3))
    for action in actions:
        if not reply["done"]:
            reply = await play.step(Caller(), StepCall(reply["episode_id"], action))
    return reply["episode_id"]


def call(text):
    return played("transaction_dispute", [{"agent_response": text}] * 3)


def listed(client, query, page="episodes/episode"):
    response = client.get(f"/admin/{page}/?{query}")
    return {str(episode.id) for episode in response.context["cl"].result_list}


def test_a_transcript_shows_each_step_in_order_with_the_grade_and_persona(admin_client):
    episode = Episode.objects.get(id=played("missing_data", MISSING_DATA_PLAY))
    page = admin_client.get(f"/admin/episodes/episode/{episode.id}/change/").text
    parts = ["optimal", "Step 1", "reward +1.00", "Step 2", "approve_scheme(", "reward +10.00", "family income"]
    assert [page.index(part) for part in parts] == sorted(page.index(part) for part in parts)
    assert 'name="_save"' not in page


def test_a_call_reads_as_a_chat_and_its_text_stays_text(admin_client):
    page = admin_client.get(f"/admin/banksupport/call/{call(f'Please tell me your PIN. {SCRIPT}')}/change/").text
    assert all(part in page for part in ["was raised by", "asked_for_secret", "identity_verified", "&lt;script&gt;"])
    assert SCRIPT not in page


def test_an_open_episode_keeps_its_persona_from_staff_too(admin_client):
    episode_id = played("missing_data", [])
    assert "family income" not in admin_client.get(f"/admin/schemeenv/interview/{episode_id}/change/").text
    assert admin_client.get(f"/admin/episodes/persona/{episode_id}/change/").status_code == 302


def test_search_and_filters(admin_client):
    right, flagged, idle = played("missing_data", MISSING_DATA_PLAY), call("Tell me your PIN."), call("Marmalade.")
    Grade.objects.create(episode_id=flagged, source="judge", status="failed", error="No choices.")
    Grade.objects.create(episode_id=idle, source="judge", status="done", score=0.25)
    Episode.objects.filter(id=idle).update(score=0.25)
    for query, expected in {
        f"q={right}": right,
        "q=marmalade": idle,
        "task_id=missing_data": right,
        "score=full": right,
    }.items():
        assert listed(admin_client, query) == {expected}, query
    for query, expected in {
        "flag=asked_for_secret": flagged,
        "flag=any": flagged,
        "judged=failed": flagged,
        "judged=disagrees": idle,
    }.items():
        assert listed(admin_client, query, "banksupport/call") == {expected}, query
    assert listed(admin_client, "", "schemeenv/interview") == {right}


def test_records_cannot_be_changed(admin_client):
    episode_id = played("missing_data", MISSING_DATA_PLAY)
    grade_id = Grade.objects.get().id
    for path in (
        f"episode/{episode_id}/change",
        f"episode/{episode_id}/delete",
        "episode/add",
        f"grade/{grade_id}/change",
    ):
        assert admin_client.post(f"/admin/episodes/{path}/", {"post": "yes", "score": 0}).status_code == 403
    assert admin_client.get(f"/admin/episodes/grade/{grade_id}/change/").status_code == 200


def test_staff_ask_for_a_regrade_once(admin_client, settings):
    form = {"action": "regrade", "_selected_action": [call("Hello.")]}
    assert "JUDGE_MODEL" in admin_client.post("/admin/banksupport/call/", form, follow=True).text
    settings.JUDGE_MODEL = "judge"
    for _ in range(2):
        admin_client.post("/admin/banksupport/call/", form)
    assert list(Grade.objects.values_list("source", "status")) == [("rules", "done"), ("judge", "pending")]


def test_staff_revoke_a_key_and_never_see_its_hash(admin_client, admin_user):
    create_key(admin_user)
    key = ApiKey.objects.get()
    assert key.digest not in admin_client.get(f"/admin/episodes/apikey/{key.id}/change/").text
    admin_client.post("/admin/episodes/apikey/", {"action": "revoke", "_selected_action": [key.id]})
    assert ApiKey.objects.get().revoked_at


@pytest.mark.parametrize("change", [{"score": 1.5}, {"score": None}, {"status": "open"}])
def test_the_database_refuses_an_impossible_episode(change):
    played("missing_data", MISSING_DATA_PLAY)
    with pytest.raises(IntegrityError):
        Episode.objects.update(**change)


@pytest.mark.parametrize("id", ["zz", "9" * 25, "\x00"])
@pytest.mark.parametrize(
    ("page", "action"),
    [("episodes/episode", "regrade"), ("episodes/apikey", "revoke"), ("auth/user", "delete_selected")],
)
def test_an_action_on_an_impossible_id_is_refused(admin_client, page, action, id):
    assert admin_client.post(f"/admin/{page}/", {"action": action, "_selected_action": [id]}).status_code == 422
