"""A model that always knows the right move, and the forms in which providers wrap its reply."""

import asyncio
import json

from deskbench.agents import Endpoint, ModelAgent
from deskbench.rollout import play
from tests.support.model_endpoint import Reply


def right_moves(desk, case):
    return play(desk, case, desk.baselines["oracle"].make(0)).actions


def knowing(moves, form):
    """A handler. `form` wraps the right move: the speech at the bank desk, and otherwise the action's JSON."""

    def answer(call):
        move = moves[sum(message["role"] == "assistant" for message in call.messages)]
        return form(move.get("agent_response") or json.dumps(move))

    return answer


def tool_call(name, arguments, **more):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"type": "function", "function": {"name": name, "arguments": text}, **more}


def calling(*calls, **message):
    return Reply(None, message={"tool_calls": list(calls), **message}, finish_reason="tool_calls")


def strictly(handler):
    """Refuses what a strict provider refuses: each call needs its own `tool` message next, and nothing else does."""

    def answer(call):
        waiting = []
        for message in call.messages:
            if waiting or message["role"] == "tool":
                assert message["tool_call_id"] == waiting.pop(0)
            for each in message.get("tool_calls", ()):
                assert isinstance(json.loads(each["function"]["arguments"]), dict)
                assert each["id"] not in waiting
                waiting.append(each["id"])
        assert not waiting
        return handler(call)

    return answer


def in_batches(moves, size, **message):
    """A handler that gives a tool task's moves as native calls, `size` to a reply."""

    def answer(call):
        done = sum(len(each.get("tool_calls", ())) for each in call.messages)
        batch = enumerate(moves[done : done + size], done)
        return calling(*(tool_call(a["tool"], a["arguments"], id=f"call_{n}") for n, a in batch), **message)

    return strictly(answer)


def play_model(url, desk, case, recalled=(), **settings):
    """The score and the moves of one episode, whose first moves may be `recalled`."""
    agent = ModelAgent("m", Endpoint(url), **{"retries": 1, "backoff": 0.001, **settings})

    async def run():
        player, moves, done = agent.begin(desk), [], False
        state, observation = desk.start(case)
        try:
            while not done:
                if len(moves) < len(recalled):
                    player.recall(observation, *(move := json.loads(json.dumps(recalled[len(moves)]))))
                else:
                    move = await player.act(observation)
                moves.append(move)
                state, observation, _, done = desk.step(state, move[0])
        finally:
            await agent.aclose()
        return desk.grade(state).score, moves

    return asyncio.run(run())
