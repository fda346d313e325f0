"""Many calls to the judge at once, on an event loop beside the thread that uses the database."""

import asyncio
import threading
from concurrent.futures import Future

from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.desk import Json
from grading.call import Answer, ask


class Caller:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._endpoint = endpoint
        self._timeout = timeout
        self._client = endpoint.async_client(timeout)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="judge-calls", daemon=True)
        self._thread.start()

    def start(self, request: Json) -> "Future[Answer | Failure]":
        return asyncio.run_coroutine_threadsafe(ask(self._endpoint, self._client, request, self._timeout), self._loop)

    def close(self) -> None:
        """Abandons the calls that are still open."""
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _shut_down(self) -> None:
        while calls := asyncio.all_tasks() - {asyncio.current_task()}:
            for call in calls:
                call.cancel()
            await asyncio.wait(calls, timeout=0.1)
        await self._client.close()
        await self._loop.shutdown_asyncgens()
