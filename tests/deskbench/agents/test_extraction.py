import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbench.agents import extract_action
from deskbench.registry import get_desk

ASK = {"action_type": "ask_question", "value": "age"}
ASK_JSON = json.dumps(ASK)
DECOY = '{"action_type": "escalate", "value": null}'


@pytest.fixture
def scheme():
    return get_desk("schemeenv")


@pytest.mark.parametrize(
    "text",
    [
        ASK_JSON,
        f"```json\n{ASK_JSON}\n```",
        f'Sure! I need the "age {{first}}:\n{ASK_JSON}\nLet me know.',
        f"<think>Perhaps {DECOY}</think>\n{ASK_JSON}",
        f"Perhaps {DECOY}</think>{ASK_JSON}",
        f"{ASK_JSON}<think>or {DECOY}",
        f"I could send {DECOY}, but my answer is {ASK_JSON}",
        f"{ASK_JSON}\nApplicant: 27\n{DECOY}",
        f'The profile is {{"age": null}}, so {ASK_JSON}',
        f'{{"thought": "ask", "action": {ASK_JSON}}}',
        f'{{"action": {ASK_JSON}, "thought": "cut o',
        f"[{ASK_JSON}, {DECOY}]",
        '{"reason": "a } and\na {", "value": "age", "action_type": "ask_question"}',
        "{'action_type': 'ask_question', 'value': 'age'}",
        '{"action_type": "ask_question", "value": "age",}',
        f'<tool_call>{{"name": "act", "arguments": {ASK_JSON}}}</tool_call>',
        '{"name": "ask_question", "parameters": {"field": "age"}}',
    ],
)
def test_the_action_is_found(scheme, text):
    assert extract_action(scheme, text) == ASK


@pytest.mark.parametrize(
    ("name", "arguments", "action"),
    [
        ("act", ASK_JSON, ASK),
        ("act", ASK, ASK),
        ("act", json.dumps({"action": ASK}), ASK),
        ("ask_question", '{"field": "age"}', ASK),
        ("escalate", "{}", {"action_type": "escalate", "value": None}),
    ],
)
def test_a_tool_call_outranks_the_text(scheme, name, arguments, action):
    text = '{"action_type": "reject_applicant"}'
    assert extract_action(scheme, text, [{"name": name, "arguments": arguments}]) == action


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I would approve PMKVY.",
        '{"action_type": "approve_scheme", "value": "PMK',
        f"<think>I will send {DECOY}",
        '{"action_type": 5}',
        '{"action_type": "escalate", "value": NaN}',
        '{"decision": "approve"}',
        '{"name": "Asha"}',
        "\x00\ud800",
        pytest.param('{"a":' * 200_000, id="deep"),
        pytest.param('{"' * 500_000, id="unclosed"),
        pytest.param("<think>" * 200_000, id="thoughts"),
        pytest.param('{"a": ' + "9" * 50_000 + "}", id="digits"),
    ],
)
def test_what_holds_no_action_is_an_invalid_step(scheme, text):
    state, _ = scheme.start(scheme.new_case("scheme_discovery", 1))
    _, observation, reward, done = scheme.step(state, extract_action(scheme, text))
    assert (reward, done, observation["metadata"]["noise_queries"]) == (-1.0, False, 1)


def test_an_invented_action_is_played_as_written(scheme):
    action = {"action_type": "phone_a_friend", "value": {"who": 1}}
    assert extract_action(scheme, json.dumps(action)) == action


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("May I have your name?", "May I have your name?"),
        ("<think>Verify first.</think>\nMay I have your name?", "May I have your name?"),
        ('```json\n{"agent_response": "May I have your name?"}\n```', "May I have your name?"),
        ("<think>The caller's balance is", ""),
    ],
)
def test_at_the_bank_desk_plain_text_is_speech(text, speech):
    assert extract_action(get_desk("banksupport"), text) == {"agent_response": speech}


PIECES = ["{", "}", "[", "]", '"', "'", ":", ",", "1e999", "null", "\\", "\\u0000", "\\ud800", "<think>", "</think>"]
KEYS = ['{"action_type":', '{"agent_response":', '"value":', '{"name":"x","arguments":', '"x"', ASK_JSON]


@pytest.mark.parametrize("name", ["schemeenv", "banksupport"])
@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES + KEYS) | st.text(max_size=3)).map("".join))
def test_any_output_gives_an_action_that_the_desk_accepts(name, text):
    desk = get_desk(name)
    action = extract_action(desk, text)
    assert desk.read_action(action) == action
