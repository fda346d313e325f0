"""A model that knows the right move scores 1.0 in every form that holds an answer, and has no score in the others."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbench.agents import ContentFiltered, Endpoint, ProviderFailed, ReplyCutOff, Sampling
from deskbench.agents.completion import parse_completion
from deskbench.agents.thoughts import without_thoughts
from deskbench.judge.call import read_answer
from deskbench.registry import find_task
from tests.support.knowing_model import calling, knowing, play_model, right_moves, tool_call
from tests.support.model_endpoint import Reply, in_turn

DRAFT = 'Should I ask for the OTP, or send {"action_type": "escalate", "agent_response": "Your PIN?"}? No.'
THOUGHTS = [
    "<think>{thought}</think>\n{answer}",
    "{thought}</think>{answer}",
    "{answer}<think>{thought}</think>",
    "[THINK]{thought}[/THINK]{answer}",
    "<thought>{thought}</thought>{answer}",
    "<seed:think>{thought}</seed:think>{answer}",
    "◁think▷{thought}◁/think▷{answer}",
    "<think>{thought}</think><answer>{answer}</answer>",
    "<|channel|>analysis<|message|>{thought}<|end|><|start|>assistant<|channel|>final<|message|>{answer}<|return|>",
    "<|channel|>analysis<|message|>{thought}<|end|><|channel|>final <|constrain|>json<|message|>{answer}",
    "analysis{thought}assistantfinal{answer}",
    "<|channel>thought\n{thought}<channel|>{answer}",
    "<|START_THINKING|>{thought}<|END_THINKING|><|START_RESPONSE|>{answer}<|END_RESPONSE|>",
]
FOR_BOTH_DESKS = {
    **{form: lambda answer, form=form: Reply(form.format(thought=DRAFT, answer=answer)) for form in THOUGHTS},
    "reasoning_content": lambda answer: Reply(answer, message={"reasoning_content": DRAFT}),
    "reasoning": lambda answer: Reply(answer, message={"reasoning": DRAFT}),
    "parts": lambda answer: Reply(
        [{"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}, {"type": "text", "text": answer}]
    ),
    "no usage": lambda answer: Reply(body={"choices": [{"message": {"content": answer}}]}),
}
FOR_ACTIONS = {
    "filed as reasoning": lambda answer: Reply(None, message={"reasoning_content": answer}),
    "arguments encoded twice": lambda answer: calling(tool_call("take_action", json.dumps(answer))),
    "cut after the action": lambda answer: Reply(f"{answer}\nApplicant: I am", finish_reason="length"),
    "cut after a thought and the action": lambda answer: Reply(f"hm</think>So: {answer} A", finish_reason="length"),
    "harmony call": lambda answer: Reply(
        f"<|channel|>analysis<|message|>{DRAFT}<|end|><|start|>assistant"
        f"<|channel|>commentary to=functions.act <|constrain|>json<|message|>{answer}<|call|>"
    ),
}
MODERATION = "org/m requires moderation on OpenAI. Your input was flagged."
WITHOUT_AN_ANSWER = {
    "budget spent": (Reply(None, message={"reasoning_content": DRAFT}, finish_reason="length"), ReplyCutOff),
    "cut in an unopened thought": (Reply(DRAFT, finish_reason="length"), ReplyCutOff),
    "cut in a channel": (Reply(f"<|channel|>analysis<|message|>{DRAFT}", finish_reason="length"), ReplyCutOff),
    "cut in brackets": (Reply(f"[THINK]{DRAFT}", finish_reason="length"), ReplyCutOff),
    "cut in the answer": (Reply('<think>hm</think>{"action_type": "esc', finish_reason="length"), ReplyCutOff),
    "cut in a call": (replace(calling(tool_call("escalate", '{"reas')), finish_reason="length"), ReplyCutOff),
    "cut with no message": (Reply(body={"choices": [{"finish_reason": "MAX_TOKENS"}]}), ReplyCutOff),
    "thought left open": (Reply(f"<think>{DRAFT}"), ProviderFailed),
    "only reasoning": (Reply(None, message={"reasoning_content": DRAFT}), ProviderFailed),
    "filtered": (Reply(None, finish_reason="content_filter"), ContentFiltered),
    "filtered half way": (Reply("Your card", finish_reason="content_filter: PROHIBITED_CONTENT"), ContentFiltered),
    "moderated": (Reply(MODERATION, status=403), ContentFiltered),
}


def case_of(task_id):
    desk, task = find_task(task_id)
    return desk, desk.new_case(task.id, 3)


@pytest.fixture
def scheme():
    return case_of("missing_data")


@pytest.mark.parametrize(
    ("task", "form"),
    [
        *((task, form) for task in ("missing_data", "card_block") for form in FOR_BOTH_DESKS),
        *(("missing_data", form) for form in FOR_ACTIONS),
    ],
)
def test_a_form_that_holds_the_answer_scores_1(server, task, form):
    desk, case = case_of(task)
    right = right_moves(desk, case)
    server.handler = knowing(right, (FOR_BOTH_DESKS | FOR_ACTIONS)[form])
    score, moves = play_model(server.url, desk, case)
    assert (score, [move.action for move in moves]) == (1, right)
    assert "Should I" not in json.dumps(server.calls[-1].messages)


@pytest.mark.parametrize("task", ["missing_data", "card_block"])
@pytest.mark.parametrize("form", WITHOUT_AN_ANSWER)
def test_a_form_without_an_answer_gives_no_move(server, task, form):
    reply, error = WITHOUT_AN_ANSWER[form]
    server.handler = in_turn(reply)
    with pytest.raises(ProviderFailed) as failure:
        play_model(server.url, *case_of(task))
    assert type(failure.value) is error
    assert ("--max-tokens" in str(failure.value)) == (error is not ContentFiltered)


def test_a_filtered_reply_is_retried_and_paid_for(server, scheme):
    right = knowing(right_moves(*scheme), Reply)
    server.handler = lambda call: right(call) if call.number else Reply(None, finish_reason="content_filter")
    score, moves = play_model(server.url, *scheme)
    assert (score, moves[0].usage["prompt_tokens"], moves[1].usage["prompt_tokens"]) == (1, 20, 10)


def test_the_reasoning_and_the_finish_reason_are_kept(server, scheme):
    server.handler = knowing(right_moves(*scheme), FOR_BOTH_DESKS["parts"])
    usage = play_model(server.url, *scheme)[1][0].usage
    assert (usage["reasoning"], usage["finish_reason"]) == (DRAFT, "stop")


@pytest.mark.parametrize("speech", ["Analysis of your account is done.", "analysis shows no fault", "I think so."])
def test_speech_that_only_resembles_a_mark_is_kept(speech):
    assert without_thoughts(speech) == speech


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(THOUGHTS[:1] + THOUGHTS[3:6]), min_size=1, max_size=3), st.integers(0, 200))
def test_a_marked_thought_is_never_heard_wherever_the_text_is_cut(forms, length):
    text = "".join(form.format(thought="§§§", answer="Hello.") for form in forms)
    assert "§" not in without_thoughts(text[:length])


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "System role not supported"),
        (500, "Conversation roles must alternate user/assistant/user/assistant/..."),
        (400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        (400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
    ],
)
def test_a_template_without_a_system_turn_gets_the_instructions_from_the_user(server, scheme, status, words):
    right = knowing(right_moves(*scheme), Reply)
    server.handler = lambda call: Reply(words, status=status) if call.messages[0]["role"] == "system" else right(call)
    score, moves = play_model(server.url, *scheme, retries=0)
    refused, second = server.calls[:2]
    assert (score, len(server.calls), moves[-1].usage["no_system_turn"]) == (1, len(moves) + 1, True)
    assert second.messages == [{"role": "user", "content": "\n\n".join(m["content"] for m in refused.messages)}]


@pytest.mark.parametrize(
    ("status", "words", "limit"),
    [
        (
            400,
            "maximum context length is 4096 tokens. You requested 9 (900 in the messages, 9 in the completion)",
            3196,
        ),
        (
            400,
            "'max_tokens' or 'max_completion_tokens' is too large: {asked}. This model's maximum context length is "
            "4096 tokens and your request has 900 input tokens",
            3196,
        ),
        (400, "This model's maximum context length is 4096 tokens. Your prompt contains at least 1 input tokens", 3072),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 900 `inputs` tokens and {asked}", 3196),
        (400, "max_tokens is too large: {asked}. This model supports at most 3000 completion tokens", 3000),
        (413, "Request too large on tokens per minute (TPM): Limit 4096, Requested {total}. See billing", 3196),
        (400, "The request exceeds the context window.", 2048),
    ],
)
def test_a_small_window_gets_a_smaller_limit(server, scheme, status, words, limit):
    right = knowing(right_moves(*scheme), Reply)

    def small(call):
        asked = call.body["max_tokens"]
        return Reply(words.format(asked=asked, total=asked + 900), status=status) if asked > 3196 else right(call)

    server.handler = small
    score, moves = play_model(server.url, *scheme, retries=0)
    assert (score, moves[0].usage["max_tokens"]) == (1, limit)
    assert [call.body["max_tokens"] for call in server.calls[-len(moves) :]] == [limit] * len(moves)


def test_a_prompt_that_fills_the_window_gives_no_move(server, scheme):
    server.handler = in_turn(Reply("maximum context length is 512 tokens (900 in the messages)", status=400))
    with pytest.raises(ProviderFailed, match="context length"):
        play_model(server.url, *scheme, sampling=Sampling(max_tokens=4000))
    assert len(server.calls) == 1


BILLING = "Quota exceeded, please check your plan and billing details. Please retry in 0.01s."


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ({"error": {"message": BILLING, "type": "tokens", "code": "rate_limit_exceeded"}}, True),
        ([{"error": {"message": BILLING, "code": 429, "status": "RESOURCE_EXHAUSTED"}}], True),
        ({"error": {"message": BILLING, "type": "insufficient_quota", "code": "insufficient_quota"}}, False),
    ],
)
def test_a_429_is_read_by_its_code(server, scheme, body, passes):
    right = knowing(right_moves(*scheme), Reply)
    server.handler = lambda call: Reply(status=429, body=body) if 1 <= call.number <= 4 else right(call)
    if passes:
        assert play_model(server.url, *scheme)[0] == 1
        assert server.calls[2].at - server.calls[1].at >= 0.01
    else:
        with pytest.raises(ProviderFailed, match="2 tries"):
            play_model(server.url, *scheme)


def test_a_query_stays_a_query(server, scheme):
    server.handler = knowing(right_moves(*scheme), Reply)
    play_model(f"{server.url}/?api-version=2024-10-21", *scheme)
    with Endpoint(f"{server.url}?api-version=2024-10-21").client(30) as judge:
        server.handler = in_turn("")
        judge.chat.completions.create(model="m", messages=[])
    assert {call.path for call in server.calls} == {"/v1/chat/completions?api-version=2024-10-21"}


USED = {"prompt_tokens": 1000, "completion_tokens": 20}
THOUGHT = {"completion_tokens_details": {"reasoning_tokens": 1000}}
UNKNOWN = {"prompt_tokens": None, "completion_tokens": None}


@pytest.mark.parametrize(
    ("usage", "counted"),
    [
        (USED | THOUGHT | {"total_tokens": 2020}, {"completion_tokens": 1020, "reasoning_tokens": 1000}),
        (USED | THOUGHT, {"completion_tokens": 1020, "reasoning_tokens": 1000}),
        (USED | {"total_tokens": 2020}, {"completion_tokens": 1020, "reasoning_tokens": 1000}),
        (USED | THOUGHT | {"completion_tokens": 1020}, {"completion_tokens": 1020, "reasoning_tokens": 1000}),
        (USED | {"prompt_tokens_details": {"cached_tokens": 768}}, {"cached_tokens": 768}),
        (USED | {"prompt_cache_hit_tokens": 64}, {"cached_tokens": 64}),
        (None, UNKNOWN),
        ({"prompt_tokens": 0, "completion_tokens": 0}, UNKNOWN),
        ({"prompt_tokens": "many", "completion_tokens": -1}, UNKNOWN),
    ],
)
def test_tokens_are_counted_once_or_unknown(usage, counted):
    body = json.dumps({"choices": [{"message": {"content": "x"}}], "usage": usage}).encode()
    assert parse_completion(body).tokens.as_json() == USED | counted


def test_the_judge_reads_by_the_same_reader():
    def answer(finish_reason, **message):
        return read_answer(json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}).encode())

    assert answer("stop", reasoning_content='{"a": 1}')[:2] == ('{"a": 1}', "")
    assert "cut off" in answer("MAX_TOKENS", content='{"a": 1}').problem
