import asyncio

import pytest

from tests.support.play import MISSING_DATA_PLAY, record


def test_the_official_client_plays_an_episode(server):
    from mcp import ClientSession
    from mcp.client.streamable_http import streamable_http_client

    async def play():
        async with streamable_http_client(f"{server.url}/schemeenv/mcp") as streams, ClientSession(*streams[:2]) as mcp:
            await mcp.initialize()
            assert [tool.name for tool in (await mcp.list_tools()).tools] == [
                "start_episode",
                "take_action",
                "get_state",
            ]
            started = await mcp.call_tool("start_episode", {"task_id": "missing_data"})
            episode = {"episode_id": started.structuredContent["episode_id"]}
            steps = [await mcp.call_tool("take_action", episode | {"action": action}) for action in MISSING_DATA_PLAY]
            assert [step.structuredContent["reward"] for step in steps] == [1, 1, 10]
            late = await mcp.call_tool("take_action", episode | {"action": MISSING_DATA_PLAY[0]})
            assert late.isError
            assert "finished" in late.content[0].text
            return (await mcp.call_tool("get_state", episode)).structuredContent

    state = asyncio.run(play())
    assert state["score"] == record(server, state["episode_id"])["score"] == 1


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("{}", -32600),
        ("[]", -32600),
        ("{", -32700),
        ('{"jsonrpc": "2.0", "id": 1, "method": "dance"}', -32601),
        ('{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "dance"}}', -32602),
        ('{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": [1]}', -32602),
    ],
)
def test_a_bad_message_gets_a_json_rpc_error(server, body, code):
    response = server.http.post("/mcp", content=body)
    assert (response.status_code, response.json()["jsonrpc"], response.json()["error"]["code"]) == (200, "2.0", code)
