"""What an agent behind HTTP is sent, and what it or a Python agent may give back."""

import asyncio
import json

import pytest

from deskbench.agents import AgentCrashed, FatalAgentError, HttpAgent, ProviderFailed
from deskbench.agents.custom import CustomAgent
from deskbench.registry import get_desk
from tests.support.model_endpoint import Reply, in_turn

ASK = {"action_type": "ask_question", "value": "occupation"}
USAGE = {"prompt_tokens": 7, "completion_tokens": 2}
SECRET = "gate-4711"


def second_move(agent):
    desk = get_desk("schemeenv")
    state, opening = desk.start(desk.new_case("missing_data", 1))

    async def run():
        player = agent.begin(desk)
        player.recall(opening, ASK)
        try:
            return await player.act(desk.step(state, ASK)[1])
        finally:
            await agent.aclose()

    return asyncio.run(run())


@pytest.fixture
def ask(server):
    def ask(*replies, timeout=30):
        server.handler = in_turn(*replies)
        return second_move(HttpAgent(f"{server.url}/act?v=2", {"X-Key": SECRET}, timeout, backoff=0.001))

    return ask


@pytest.mark.parametrize(
    "reply",
    [
        Reply(body=ASK),
        Reply(body={"action": ASK}),
        Reply(body=json.dumps(f"I ask: {json.dumps(ASK)}")),
        Reply(body=f"I ask: {json.dumps(ASK)}", headers={"Content-Type": "text/plain"}),
    ],
)
def test_an_http_agent_gets_the_whole_episode_and_gives_an_action(ask, server, reply):
    assert ask(Reply(status=503), Reply(drop=True), reply) == (ASK, None)
    call = server.calls[-1]
    assert (call.path, call.headers["x-key"], call.body["step"], call.body["actions"]) == (
        "/v1/act?v=2",
        SECRET,
        2,
        [ASK],
    )
    assert "occupation" in call.body["observation"]["known_profile"]
    assert [message["role"] for message in call.messages] == ["system", "user", "assistant", "user"]


@pytest.mark.parametrize(
    ("reply", "error", "cause"),
    [
        (Reply(f"Bad key {SECRET}", status=401), FatalAgentError, "--header"),
        (Reply(f"KeyError with {SECRET}", status=500), AgentCrashed, "HTTP 500"),
        (Reply(status=503), ProviderFailed, "5 tries"),
        (Reply(body={"got": SECRET}), AgentCrashed, "no action of schemeenv"),
        (Reply(body="{"), AgentCrashed, "Not valid JSON"),
        (Reply(body=" " * 1_100_000), AgentCrashed, "more than 1,048,576 bytes"),
        (Reply(body={"action": ASK, "usage": {"tokens": 5}}), AgentCrashed, "needs prompt_tokens"),
    ],
)
def test_an_http_agents_fault_is_named_without_its_header(ask, reply, error, cause):
    with pytest.raises(error, match=cause) as failure:
        ask(reply)
    assert SECRET not in str(failure.value)


def test_an_http_agent_that_hangs_gives_no_move(ask):
    with pytest.raises(AgentCrashed, match=r"within 0\.1 seconds"):
        ask(Reply(hang=True), timeout=0.1)


def test_an_agent_may_give_its_token_usage(ask):
    from openai.types import CompletionUsage

    by_python = second_move(CustomAgent("mine", lambda _: (ASK, CompletionUsage(**USAGE, total_tokens=9))))
    for action, usage in (by_python, ask(Reply(body={"action": ASK, "usage": USAGE}))):
        assert action == ASK
        assert usage.items() > USAGE.items()
