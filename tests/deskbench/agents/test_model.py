import asyncio
import json

import pytest

from deskbench.agents import Endpoint, FatalAgentError, ModelAgent, ProviderFailed, ProviderTimedOut, Sampling
from deskbench.agents.model import MAX_STORED_OUTPUT
from deskbench.registry import get_desk
from tests.support.model_endpoint import Reply, in_turn

ASK = {"action_type": "ask_question", "value": "occupation"}
GOOD = json.dumps(ASK)
KEY = "sk-very-secret"


@pytest.fixture
def desk():
    return get_desk("schemeenv")


@pytest.fixture
def opening(desk):
    return desk.start(desk.new_case("missing_data", 1))[1]


@pytest.fixture
def moves(server, desk, opening):
    """The first move of each of `episodes`, played at once."""

    def play(handler, episodes=1, **settings):
        server.handler = handler
        agent = ModelAgent("org/model", Endpoint(server.url, KEY), **{"retries": 2, "backoff": 0.001, **settings})

        async def run():
            try:
                return await asyncio.gather(*(agent.begin(desk).act(opening) for _ in range(episodes)))
            finally:
                await agent.aclose()

        return asyncio.run(run())

    return play


def test_a_move_carries_the_output_tokens_and_latency(moves, server, desk, opening):
    reply = Reply(f"Here: {GOOD}", prompt_tokens=321, completion_tokens=12, delay=0.05)
    ((action, usage),) = moves(in_turn(reply), sampling=Sampling(temperature=0.0, max_tokens=99))
    assert action == ASK
    assert usage.pop("latency_ms") >= 50
    assert usage == {"output": f"Here: {GOOD}", "prompt_tokens": 321, "completion_tokens": 12, "finish_reason": "stop"}
    (call,) = server.calls
    assert (call.path, call.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert call.body == {
        "model": "org/model",
        "temperature": 0.0,
        "max_tokens": 99,
        "messages": [
            {"role": "system", "content": opening["instructions"]},
            {"role": "user", "content": desk.describe_observation(opening)},
        ],
    }


@pytest.mark.parametrize(
    "reply",
    [
        Reply(None, message={"tool_calls": [{"type": "function", "function": {"name": "act", "arguments": GOOD}}]}),
        Reply([{"type": "text", "text": GOOD}]),
        Reply(body={"choices": [{"message": {"content": GOOD, "tool_calls": None}}], "usage": None}),
        Reply(f"<think>{'hm ' * 100_000}</think>\x00\ud800{GOOD}"),
    ],
    ids=["tool call", "parts", "bare", "long"],
)
def test_other_shapes_of_reply_are_read_and_can_be_stored(moves, reply):
    ((action, usage),) = moves(in_turn(reply))
    assert action == ASK
    assert "ask_question" in usage["output"]
    assert len(usage["output"]) <= MAX_STORED_OUTPUT
    assert b"\x00" not in usage["output"].encode()


def test_null_content_is_the_models_own_fault_and_is_not_retried(moves, server, desk):
    ((action, _),) = moves(in_turn(Reply(None), GOOD))
    assert (action, len(server.calls)) == (desk.action_from_text(""), 1)


PASSING_FAULTS = [
    *(Reply(status=status) for status in (402, 408, 429, 500, 503)),
    Reply(drop=True),
    Reply(body="<html>Gateway</html>"),
    Reply(body={"choices": []}),
    Reply(body={"error": {"message": "Upstream failed"}}),
]


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_passing_fault_is_retried(moves, fault):
    assert moves(in_turn(fault, fault, GOOD))[0].action == ASK


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_lasting_fault_gives_no_move(moves, server, fault):
    with pytest.raises(ProviderFailed, match="3 tries"):
        moves(in_turn(fault))
    assert len(server.calls) == 3


def test_a_hang_times_out(moves):
    with pytest.raises(ProviderTimedOut, match="timed out"):
        moves(in_turn(Reply(hang=True)), timeout=0.1)


def test_a_providers_own_words_do_not_make_a_failure_a_timeout(moves):
    with pytest.raises(ProviderFailed, match="timed out") as failure:
        moves(in_turn(Reply("Your session timed out.", status=400)))
    assert not isinstance(failure.value, ProviderTimedOut)


def test_retry_after_is_honoured(moves, server):
    moves(in_turn(Reply(status=429, headers={"Retry-After": "1"}), GOOD))
    assert server.calls[1].at - server.calls[0].at >= 1


def test_a_rate_limit_uses_up_no_retries_while_other_calls_get_through(moves):
    played = moves(in_turn(GOOD, *[Reply(status=429, delay=0.1)] * 6, GOOD), episodes=2)
    assert [move.action for move in played] == [ASK, ASK]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(f"Incorrect API key provided: {KEY}", status=401), "key is wrong"),
        (Reply(status=403), "key is wrong"),
        (Reply("Please pass a valid API key", status=400), "key is wrong"),
        (Reply(status=404), "model name"),
        (Reply("The requested model 'org/model' does not exist.", status=400), "model name"),
    ],
)
def test_a_wrong_key_or_model_is_fatal_at_once(moves, server, reply, cause):
    with pytest.raises(FatalAgentError, match=cause) as failure:
        moves(in_turn(reply))
    assert len(server.calls) == 1
    assert KEY not in str(failure.value)
    assert failure.value.__context__ is None


def test_a_refused_request_fails_only_its_own_episode(moves, server):
    with pytest.raises(ProviderFailed, match="malformed"):
        moves(in_turn(Reply("The request is malformed.", status=400)))
    assert len(server.calls) == 1


def test_the_token_limit_is_renamed_for_a_model_that_asks(moves, server):
    refusal = Reply("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", status=400)
    moves(lambda call: refusal if "max_tokens" in call.body else GOOD)
    assert server.calls[-1].body["max_completion_tokens"] == Sampling().max_tokens


def test_calls_run_at_once(moves):
    everyone = asyncio.Event()

    async def answer_when_all_have_called(call):
        if call.number == 127:
            everyone.set()
        await everyone.wait()
        return GOOD

    assert [move.action for move in moves(answer_when_all_have_called, 128, retries=0)] == [ASK] * 128


def test_a_resumed_player_sends_the_same_prompt(server, desk, opening):
    server.handler = in_turn(f"<think>hm</think>I ask. {GOOD}")
    agent = ModelAgent("m", Endpoint(server.url))

    async def run():
        first, resumed = agent.begin(desk), agent.begin(desk)
        resumed.recall(opening, *await first.act(opening))
        await first.act(opening)
        await resumed.act(opening)
        await agent.aclose()

    asyncio.run(run())
    _, unbroken, after_resume = server.calls
    assert after_resume.messages == unbroken.messages
    assert unbroken.messages[2] == {"role": "assistant", "content": f"I ask. {GOOD}"}
