from types import SimpleNamespace
from typing import Literal

import pytest
from django.http import QueryDict
from pydantic import BaseModel

from deskbench.errors import InvalidRequest
from episodes.models import Episode, Step
from leaderboard.pages import controls

ASK = {"action_type": "ask_question", "value": "occupation", "step_number": 1}


def test_a_case_is_played_to_its_score_and_a_double_click_plays_once(visitor):
    browser = visitor()
    url = browser.post("/tasks/missing_data/play/").url
    opening = browser.get(url).text
    assert 'value="has_aadhaar"' in opening and 'value="MGNREGS"' in opening
    assert str(Episode.objects.get().persona.seed) not in opening
    browser.post(url, ASK), browser.post(url, ASK)
    assert "already played" in browser.post(url, ASK | {"value": "age"}, follow=True).text
    assert "no step number" in browser.post(url, ASK | {"step_number": "x"}, follow=True).text
    browser.post(url, ASK | {"value": "has_aadhaar", "step_number": 2})
    end = browser.post(url, {"action_type": "approve_scheme", "value": "MGNREGS", "step_number": 3}, follow=True)
    assert "You scored 1.000" in end.text
    assert Step.objects.count() == 3


def test_with_keys_only_a_signed_in_user_plays_and_as_themselves(visitor, settings):
    settings.DESKBENCH_ACCESS = "keys"
    assert visitor().post("/tasks/card_block/play/").url == "/accounts/login/?next=/tasks/card_block/"
    url = visitor("asha").post("/tasks/card_block/play/").url
    assert Episode.objects.get().owner.username == "asha"
    reply = {"agent_response": "Hello.\r\nWho is calling?", "step_number": 1}
    assert visitor().post(url, reply).url.startswith("/accounts/login/")
    assert visitor("ravi").post(url, reply).status_code == 404
    visitor("asha").post(url, reply)
    assert Step.objects.get().action == {"agent_response": "Hello.\nWho is calling?"}


def test_another_desk_gets_a_form_from_its_action_model():
    class Order(BaseModel):
        dish: Literal["idli", "dosa"]
        count: int
        spicy: bool
        extras: list[str] = []

    desk = SimpleNamespace(name="canteen", action_model=Order, buttons=lambda observation: ())
    assert [field.choices for field in controls.fields(desk)] == [["idli", "dosa"], [], ["true", "false"], []]
    assert controls.buttons(desk, {}) == []
    action = controls.read_action(desk, QueryDict('dish=dosa&count=2&spicy=false&extras=["ghee"]'))
    assert action == {"dish": "dosa", "count": 2, "spicy": False, "extras": ["ghee"]}
    with pytest.raises(InvalidRequest, match="count"):
        controls.read_action(desk, QueryDict("dish=dosa&count=two&spicy=true"))
