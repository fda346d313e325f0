import json
from html import unescape
from types import SimpleNamespace
from typing import Literal

import pytest
from django.http import QueryDict
from pydantic import BaseModel

from deskbench.desk import ToolSpec
from deskbench.errors import InvalidRequest
from deskbench.registry import find_task
from deskbench.rollout import play
from episodes.models import Episode, Step
from leaderboard.pages import controls
from leaderboard.pages.tool_forms import ToolForm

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

    desk = SimpleNamespace(name="canteen", action_model=Order, buttons=lambda observation: (), text_limits={})
    assert [field.choices for field in controls.fields(desk)] == [["idli", "dosa"], [], ["true", "false"], []]
    assert controls.buttons(desk, {}) == []
    action = controls.read_action(desk, QueryDict('dish=dosa&count=2&spicy=false&extras=["ghee"]'))
    assert action == {"dish": "dosa", "count": 2, "spicy": False, "extras": ["ghee"]}
    with pytest.raises(InvalidRequest, match="count"):
        controls.read_action(desk, QueryDict("dish=dosa&count=two&spicy=true"))


def test_json_is_played_as_the_action_that_it_spells(visitor):
    browser, ask = visitor(), {"action_type": "ask_question", "value": "occupation"}
    for task, form, action in (
        ("card_block", {"agent_response": ' {"agent_response": "Hello."}'}, {"agent_response": "Hello."}),
        ("card_block", {"agent_response": '```json\r\n{"agent_response": "Hi."}\r\n```'}, {"agent_response": "Hi."}),
        ("missing_data", {"action_type": json.dumps(ask)}, ask),
        ("casework", {"whole_action": '{"tool": "list_cards"}'}, {"tool": "list_cards", "arguments": {}}),
    ):
        browser.post(browser.post(f"/tasks/{task}/play/").url, {**form, "step_number": 1})
        assert Step.objects.latest("created_at").action == action


def test_a_slip_uses_no_step_and_keeps_its_text(visitor):
    browser = visitor()
    for task, form, reason in (
        ("card_block", {"agent_response": " \r\n"}, "is empty"),
        ("card_block", {"agent_response": '{"agent_response": ""}'}, "is empty"),
        ("card_block", {"agent_response": "न" * 1001}, "1,001 characters, and the most is 1,000"),
        ("card_block", {"agent_response": '{"agent_response": "Hel'}, "not valid JSON"),
        ("card_block", {"agent_response": '{"reply": "<b>Hello"}'}, "`agent_response` is required"),
        ("missing_data", {"action_type": "", "value": "my words"}, "is empty"),
        ("missing_data", {"action_type": "ask_question", "value": " "}, "needs a value"),
        ("casework", {"tool": "read_page"}, "id: This field is required"),
        ("casework", {"tool": "raise_dispute", "raise_dispute-transaction": "T-mine"}, "reason: This field"),
        ("casework", {"whole_action": "[1234]"}, "is a JSON object"),
    ):
        page = browser.post(browser.post(f"/tasks/{task}/play/").url, {**form, "step_number": 1}, follow=True).text
        move = unescape(page.partition('id="move"')[2])
        assert reason in move and all(text.strip() in move for text in form.values()) and "<b>" not in page, form
    assert not Step.objects.exists()


def test_a_move_for_a_case_that_is_over_is_shown_back(visitor):
    browser = visitor()
    url = browser.post("/tasks/missing_data/play/").url
    browser.post(url, {"action_type": "escalate", "step_number": 1})
    page = browser.post(url, {"action_type": "reject_applicant", "value": "My words", "step_number": 1}, follow=True)
    assert "already over" in page.text and "My words" in page.text


def test_the_tools_forms_play_the_oracles_calls_to_full_marks(visitor):
    browser, desk = visitor(), find_task("casework")[0]
    url = browser.post("/tasks/casework/play/", {"level": "2", "language": "hi"}).url
    case = Episode.objects.get().case
    assert (case.facts["setting"]["level"], case.facts["setting"]["language"]) == (2, "hi")
    assert f"of at most {desk.step_limits[2]}<" in browser.get(url).text
    for number, call in enumerate(play(desk, case, desk.baselines["oracle"].make(0)).actions, 1):
        form = {f"{call['tool']}-{name}": value for name, value in call["arguments"].items()}
        browser.post(url, {**form, "tool": call["tool"], "step_number": number})
    page = browser.get(url).text
    assert "You scored 1.000" in page and ">Right<" in page and ">Missing<" not in page
    assert browser.post("/tasks/casework/play/", {"level": "9"}).status_code == 422


def test_any_tools_schema_gives_a_form_of_typed_arguments():
    kinds = {"tool": "string", "count": "integer", "share": "number", "hot": "boolean", "extras": "array"}
    properties = {name: {"type": kind} for name, kind in kinds.items()} | {"size": {"enum": [1, 2]}, "note": {}}
    tool = ToolSpec("order", "", {"properties": properties, "required": ["hot"]})
    typed = 'order-tool=pan&order-count=0&order-share=0.5&order-hot=false&order-extras=["ghee"]&order-size=2'
    arguments = {"tool": "pan", "count": 0, "share": 0.5, "hot": False, "extras": ["ghee"], "size": 2}
    assert ToolForm(tool, QueryDict(typed)).action() == {"tool": "order", "arguments": arguments}
    for wrong in ("count=two", "share=nan", "hot=", "extras=[", "size=3"):
        with pytest.raises(InvalidRequest, match=wrong.partition("=")[0]):
            ToolForm(tool, QueryDict(f"{typed}&order-{wrong}")).action()
