"""The Model Context Protocol over plain HTTP, with no sessions: every tool call names its episode."""

import asyncio
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from deskbench import __version__
from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest, quoted
from deskbench.options import Base
from episodes.protocol import mcp_tools
from episodes.protocol.openapi import OBJECT, TEXT, WHOLE, described, shape
from episodes.protocol.view import ProtocolView, body, caller

# 2024-11-05 is left out: its HTTP transport is an event stream, which is not served here.
_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26")
_VERSION_WITH_BATCHES = "2025-03-26"
"""The only one that has them, and the one that a request with no version is taken to speak."""
_MAX_BATCH_MESSAGES = 64
_PARSE_ERROR, _INVALID_REQUEST, _UNKNOWN_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_MESSAGE = shape(jsonrpc=TEXT, id=WHOLE, method=TEXT, params=OBJECT)
_REPLY = {"anyOf": [OBJECT, {"type": "array", "items": OBJECT}]}
_EXAMPLE = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


class _RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        self.code, self.message = code, message


def _failure(code: int, message: str, id: Any = None) -> Json:
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}


class McpView(ProtocolView):
    @described("JSON-RPC 2.0, for MCP clients", _REPLY, request=_MESSAGE, example=_EXAMPLE)
    async def post(self, request: Request, base: Base) -> Response:
        version = request.META.get("HTTP_MCP_PROTOCOL_VERSION", _VERSION_WITH_BATCHES)
        if version not in _VERSIONS:
            problem = f"Unsupported MCP-Protocol-Version {quoted(version)}. Supported: {', '.join(_VERSIONS)}."
            return Response(_failure(_INVALID_REQUEST, problem), status=400)
        try:
            sent = body(request)
        except InvalidRequest as error:
            return Response(_failure(_PARSE_ERROR, str(error)))
        is_batch = isinstance(sent, list) and sent and version == _VERSION_WITH_BATCHES
        reply = await (_answer_batch if is_batch else _answer)(request, base, sent)
        return Response(reply) if reply else Response(status=202)


async def _answer_batch(request: Request, base: Base, messages: Any) -> Any:
    if len(messages) > _MAX_BATCH_MESSAGES:
        return _failure(_INVALID_REQUEST, f"A batch holds at most {_MAX_BATCH_MESSAGES} messages.")
    replies = []
    for message in messages:
        replies.append(await _answer(request, base, message))
        await asyncio.sleep(0)  # Other clients get their turn.
    return [reply for reply in replies if reply]


async def _answer(request: Request, base: Base, message: Any) -> Any:
    """None for a notification, which gets no reply."""
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0" or not isinstance(message.get("method"), str):
        return _failure(_INVALID_REQUEST, 'A request is {"jsonrpc": "2.0", "id": ..., "method": ...}.')
    if "id" not in message:
        return None
    try:
        result = await _call(request, base, message["method"], message.get("params") or {})
    except _RpcError as error:
        return _failure(error.code, error.message, message["id"])
    return {"jsonrpc": "2.0", "id": message["id"], "result": result}


async def _call(request: Request, base: Base, method: str, params: Any) -> Json:
    if not isinstance(params, dict):
        raise _RpcError(_INVALID_PARAMS, "`params` must be an object.")
    if method == "initialize":
        asked = params.get("protocolVersion")
        return {
            "protocolVersion": asked if asked in _VERSIONS else _VERSIONS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "deskbench", "version": __version__},
            "instructions": mcp_tools.usage(base),
        }
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": mcp_tools.list_tools(base)}
    if method != "tools/call":
        raise _RpcError(_UNKNOWN_METHOD, f"Unknown method {quoted(method)}.")
    who = await caller(request)
    name, valid = params.get("name"), mcp_tools.tool_names(base)
    if name not in valid:
        raise _RpcError(_INVALID_PARAMS, f"Unknown tool {quoted(name)}. Valid: {', '.join(valid)}.")
    try:
        text, result = await mcp_tools.use_tool(who, base, str(name), params.get("arguments") or {})
    except DeskbenchError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    return {"content": [{"type": "text", "text": text}], "structuredContent": result, "isError": False}
