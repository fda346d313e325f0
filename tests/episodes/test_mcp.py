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


PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.mark.parametrize(
    ("version", "status"),
    [("2025-11-25", 200), ("2025-06-18", 200), ("2025-03-26", 200), ("2024-11-05", 400), ("x", 400)],
)
def test_only_a_version_that_is_met_is_accepted_or_agreed(server, version, status):
    assert server.http.post("/mcp", json=PING, headers={"MCP-Protocol-Version": version}).status_code == status
    hello = server.http.post("/mcp", json=PING | {"method": "initialize", "params": {"protocolVersion": version}})
    assert hello.json()["result"]["protocolVersion"] == (version if status == 200 else "2025-11-25")


def test_a_batch_is_answered_under_the_version_that_has_them(server):
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    replies = server.http.post("/mcp", json=[PING, notice, 7, PING | {"id": "b", "method": "dance"}]).json()
    assert [(reply["id"], "result" in reply) for reply in replies] == [(1, True), (None, False), ("b", False)]
    assert server.http.post("/mcp", json=[notice]).status_code == 202
    assert "at most 64" in server.http.post("/mcp", json=[PING] * 65).json()["error"]["message"]
    later = server.http.post("/mcp", json=[PING], headers={"MCP-Protocol-Version": "2025-06-18"})
    assert later.json()["error"]["code"] == -32600
