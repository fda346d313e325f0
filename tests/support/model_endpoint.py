"""A real, scriptable, OpenAI-compatible endpoint on loopback.

    with ModelEndpoint(lambda call: Reply("hello", delay=0.2)) as endpoint:
        ...  # API_BASE_URL=endpoint.url; afterwards endpoint.calls holds every request

A handler takes a `Call` and returns a `Reply`, or a string as short for `Reply(string)`. It may be async, and may be
replaced at any time (`endpoint.handler = ...`). It runs on the endpoint's event loop, so it must not block.
"""

import asyncio
import inspect
import json
import socket
import threading
import time
from dataclasses import dataclass, field
from http import HTTPStatus


@dataclass
class Call:
    number: int
    """0 for the first request."""
    path: str
    headers: dict
    """Names are in lower case."""
    body: dict
    at: float
    """`time.monotonic()` on arrival."""

    @property
    def model(self):
        return self.body.get("model")

    @property
    def messages(self):
        return self.body.get("messages", [])


@dataclass
class Reply:
    content: object = ""
    """The message's content (None is sent as null), or the error's message when `status` is not 200."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0
    hang: bool = False
    """Never answer."""
    drop: bool = False
    """Close the connection without an answer."""
    body: object = None
    """Sent in place of the usual body: bytes or text as they are, anything else as JSON."""
    message: dict = field(default_factory=dict)
    """More fields of the message, such as `tool_calls`."""
    finish_reason: str = "stop"
    prompt_tokens: int = 10
    completion_tokens: int = 5

    def payload(self, call):
        body = self._usual_body(call) if self.body is None else self.body
        if isinstance(body, bytes):
            return body
        return (body if isinstance(body, str) else json.dumps(body)).encode()

    def _usual_body(self, call):
        if self.status != 200:
            return {"error": {"message": self.content or f"Status {self.status}", "type": "error", "code": None}}
        message = {"role": "assistant", "content": self.content, **self.message}
        return {
            "id": f"chatcmpl-{call.number}",
            "object": "chat.completion",
            "created": 0,
            "model": call.model,
            "choices": [{"index": 0, "message": message, "finish_reason": self.finish_reason}],
            "usage": {
                "prompt_tokens": self.prompt_tokens,
                "completion_tokens": self.completion_tokens,
                "total_tokens": self.prompt_tokens + self.completion_tokens,
            },
        }


def in_turn(*replies):
    """A handler that gives these replies in order, and then the last one for ever."""
    waiting = list(replies)
    return lambda call: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class ModelEndpoint:
    """Starts on creation. Use it as a context manager, or call `close`."""

    def __init__(self, handler=lambda call: ""):
        self.handler = handler
        self.calls = []
        self.in_flight = 0
        self.most_in_flight = 0
        self._handler_errors = []
        self._connections = {}
        listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self._serve, sock=listener, backlog=2048))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def wait_for_calls(self, count, timeout=60):
        deadline = time.monotonic() + timeout
        while len(self.calls) < count:
            assert time.monotonic() < deadline, f"The endpoint saw {len(self.calls)} calls, not {count}."
            time.sleep(0.01)

    def close(self):
        """Drops every connection and refuses new ones. Raises what a handler raised."""
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._handler_errors:
            raise self._handler_errors[0]

    async def _stop(self):
        self._server.close()
        while others := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in self._connections:
                task.cancel()
            await asyncio.wait(others, timeout=0.05)

    async def _serve(self, reader, writer):
        task = asyncio.current_task()
        self._connections[task] = writer
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            while await self._answer(await self._read(reader), reader, writer):
                pass
        except (asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            pass
        except Exception as error:
            self._handler_errors.append(error)
        finally:
            del self._connections[task]
            writer.close()

    async def _read(self, reader):
        request_line, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        call = Call(len(self.calls), request_line.split()[1], headers, json.loads(body or "{}"), time.monotonic())
        self.calls.append(call)
        return call

    async def _answer(self, call, reader, writer):
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            reply = self.handler(call)
            if inspect.isawaitable(reply):
                reply = await reply
            if not isinstance(reply, Reply):
                reply = Reply(reply)
            if reply.delay:
                await asyncio.sleep(reply.delay)
            if reply.hang:
                await reader.read()  # until the caller gives up
            if reply.hang or reply.drop:
                return False
        finally:
            self.in_flight -= 1
        payload = reply.payload(call)
        headers = {"Content-Type": "application/json", "Content-Length": len(payload), **reply.headers}
        head = [f"HTTP/1.1 {reply.status} {HTTPStatus(reply.status).phrase}"]
        head += [f"{name}: {value}" for name, value in headers.items()]
        writer.write("\r\n".join([*head, "", ""]).encode("latin-1") + payload)
        await writer.drain()
        return True
