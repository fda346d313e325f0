"""Episodes played on a server. Every step names its episode and its number, which makes any retry safe."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from deskbench.client.address import Address
from deskbench.client.backoff import pause_after
from deskbench.client.exchange import Flow, Request, ServerReply
from deskbench.desk import Json
from deskbench.errors import Conflict, DeskbenchError, InvalidRequest, Unavailable, error_for
from deskbench.registry import split_version
from deskbench.wire import MAX_BATCH_CALLS

_PASSING = (None, 429, 502, 503, 504)
_FIRST_CONTACT_PATIENCE = 3.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0
_NO_VERSION_OPTION = "Unknown option 'version'"
_REPLY_FIELD = {"reset": "observation", "step": "observation", "batch": "results", "state": "step_count"}


@dataclass(slots=True)
class RemoteEpisode:
    id: str
    observation: Json
    done: bool
    steps: int = 0
    reward: float = 0.0


class Server:
    def __init__(self, address: Address, patience: float) -> None:
        self._address = address
        self._patience = patience
        self._reached = False

    def reset(self, options: Sequence[Json]) -> Flow[list[RemoteEpisode]]:
        replies = yield from self._call_resets([_with_version_apart(each) for each in options])
        episodes = [RemoteEpisode(reply["episode_id"], reply["observation"], reply["done"]) for reply in replies]
        for episode, each in zip(episodes, options, strict=True):
            if each.get("resume") is not None or each.get("submission") is not None:
                episode.steps = (yield from self.state(episode))["step_count"]
        return episodes

    def step(self, moves: Sequence[tuple[RemoteEpisode, Json]]) -> Flow[None]:
        """No episode moves on unless all do: the same steps can be sent again, and the server repeats its replies."""
        replies = yield from self._call_all(
            [
                Request("step", {"action": action, "episode_id": episode.id, "step_number": episode.steps + 1})
                for episode, action in moves
            ]
        )
        for (episode, _), reply in zip(moves, replies, strict=True):
            episode.observation, episode.reward, episode.done = reply["observation"], reply["reward"], reply["done"]
            episode.steps += 1

    def state(self, episode: RemoteEpisode) -> Flow[Json]:
        state = yield from self._call(Request("state", {"episode_id": episode.id}))
        state.pop("state", None)
        return state

    def _call_resets(self, options: Sequence[Json]) -> Flow[list[Json]]:
        """The first release's server refuses `version`. It plays one version of a task, which may be the one meant."""
        try:
            return (yield from self._call_all([Request("reset", each) for each in options]))
        except InvalidRequest as refusal:
            if not str(refusal).startswith(_NO_VERSION_OPTION):
                raise
        without = [{name: value for name, value in each.items() if name != "version"} for each in options]
        replies = yield from self._call_all([Request("reset", each) for each in without])
        for each, reply in zip(options, replies, strict=True):
            played, wanted = reply["observation"]["metadata"], each.get("version")
            if wanted not in (None, played["task_version"]):
                task = f"{played['task_id']}@{played['task_version']}"
                raise Conflict(f"The server plays only {task}, not version {wanted}. Upgrade it, or ask for {task}.")
        return replies

    def _call_all(self, requests: Sequence[Request]) -> Flow[list[Json]]:
        if len(requests) == 1 and not self._address.socket_url:
            return [(yield from self._call(requests[0]))]
        replies: list[Json] = []
        for start in range(0, len(requests), MAX_BATCH_CALLS):
            replies += yield from self._call_batch(requests[start : start + MAX_BATCH_CALLS])
        return replies

    def _call_batch(self, requests: Sequence[Request]) -> Flow[list[Json]]:
        replies: list[Json] = [{}] * len(requests)
        waiting, retries = list(range(len(requests))), _Retries()
        while True:
            calls = [{"type": requests[place].route, "data": requests[place].data} for place in waiting]
            batch = yield from self._call(Request("batch", {"calls": calls}))
            for place, result in zip(waiting, batch["results"], strict=True):
                replies[place] = result
            waiting = [place for place in waiting if "error" in replies[place]]
            if not waiting:
                return replies
            errors = [replies[place]["error"] for place in waiting]
            refusals = [error_for(error.get("status", 500), error["message"]) for error in errors]
            if lasting := next((refusal for refusal in refusals if refusal.status not in _PASSING), None):
                raise lasting
            yield retries.pause(refusals[0], self._patience, errors[0].get("retry_after"))

    def _call(self, request: Request) -> Flow[Json]:
        retries = _Retries()
        while True:
            answer: ServerReply = yield request
            self._reached = self._reached or answer.status is not None
            if answer.status == 200 and isinstance(answer.body, dict) and _REPLY_FIELD[request.route] in answer.body:
                return answer.body
            refusal = self._refusal(request, answer)
            if answer.status not in _PASSING:
                raise refusal
            patience = self._patience if self._reached else min(self._patience, _FIRST_CONTACT_PATIENCE)
            yield retries.pause(refusal, patience, answer.retry_after)

    def _refusal(self, request: Request, answer: ServerReply) -> DeskbenchError:
        url = self._address.url
        if answer.status is None:
            if self._reached:
                return Unavailable(f"Lost the server at {url}: {answer.body}")
            return Unavailable(f"Cannot reach a server at {url}: {answer.body}. Is `deskbench serve` running there?")
        detail: Any = answer.body.get("detail") if isinstance(answer.body, dict) else None
        if isinstance(detail, list) and detail and isinstance(detail[0], dict):
            where = [part for part in detail[0].get("loc", ()) if part != "body"]
            return InvalidRequest(str(detail[0].get("msg")), *where, kind=detail[0].get("type", "value_error"))
        if not isinstance(detail, str):
            hint = " Is that the address of a Deskbench server?" if answer.status < 500 else ""
            detail = f"{url}/{request.route} gave HTTP {answer.status} and no reply of a desk.{hint}"
        return error_for(503 if answer.status in (502, 504) else answer.status, detail)


def _with_version_apart(options: Json) -> Json:
    """`live_call@1` as two options, because the first release's server knows no such task."""
    name = options.get("task_id")
    if not (isinstance(name, str) and "@" in name):
        return options
    task_id, version = split_version(name, options.get("version"))
    return options | {"task_id": task_id, "version": version}


class _Retries:
    def __init__(self) -> None:
        self._failures = 0
        self._first_failure = 0.0

    def pause(self, refusal: DeskbenchError, patience: float, retry_after: float | None = None) -> float:
        """Raises the refusal once the next try would come more than `patience` seconds after the first failure."""
        now = time.monotonic()
        self._failures += 1
        if self._failures == 1:
            self._first_failure = now
        pause = pause_after(self._failures, _FIRST_PAUSE, _LONGEST_PAUSE, retry_after)
        if now + pause - self._first_failure > patience:
            raise refusal
        return pause
