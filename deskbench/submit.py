"""Playing a ranked submission from the user's own machine. The site sees actions, and never the model's key."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from deskbench.agents import Agent, AgentCrashed, AgentError, ProviderFailed
from deskbench.agents.tokens import Tokens, read_tokens
from deskbench.client import AsyncEnv
from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.errors import Conflict, DeskbenchError, InvalidRequest
from deskbench.registry import installed_task, suite_tasks
from deskbench.site import Site

_OUTAGE = 5  # After this many failed cases in a row, the others would only wait for the same failure.


@dataclass(frozen=True)
class EntryDetails:
    name: str
    suite: str
    model: str = ""
    organisation: str = ""
    link: str = ""


Entry = EntryDetails  # The released name.


class Watcher(Protocol):
    def begun(self, submission: Json, resumed: bool) -> None: ...

    def played(self) -> None: ...


async def submit(
    url: str,
    key: str,
    agent: Agent,
    entry: EntryDetails,
    watcher: Watcher,
    concurrency: int = 8,
    fresh: bool = False,
    report_tokens: bool = True,
) -> Json:
    """Opens the entry, or takes up the owner's open one of the same name, suite and model; plays it; publishes it.

    If a case cannot be played, this raises and leaves the submission open: a failure never becomes a 0 unasked.
    """
    site = Site(url, key)
    try:
        for desk, task in suite_tasks(entry.suite):
            if not agent.plays(desk):
                raise InvalidRequest(f"{agent.name!r} does not play {desk.name}, which the suite needs.", "agent")
            if agent.is_privileged(desk):
                message = f"On {task.id}, {agent.name!r} is told what each text means, so it cannot be submitted."
                raise InvalidRequest(message, "agent")
        earlier = await _find_open(site, entry)
        if resumed := bool(earlier and not fresh):
            submission = await _with_details(site, await site.call("GET", f"submissions/{earlier}/"), entry)
        else:
            await _try_out(agent, entry.suite)
            submission = await site.call("POST", "submissions/", json=asdict(entry), repeatable=False)
        watcher.begun(submission, resumed)
        cases = _RemainingCases(site, submission, agent, watcher)
        try:
            await cases.play(lambda: AsyncEnv(url, api_key=key), concurrency)
        except BaseException:
            if report_tokens:
                with suppress(DeskbenchError):  # It would hide why the play stopped.
                    await _add_tokens(site, submission, cases.tokens, repeatable=False, timeout=10)
            raise
        if report_tokens:
            await _add_tokens(site, submission, cases.tokens)
        finished = await site.call("POST", f"submissions/{submission['id']}/finish/")
        return {**finished, "page": site.url + finished["page"]}
    finally:
        await site.aclose()
        await agent.aclose()


async def _find_open(site: Site, entry: EntryDetails) -> str | None:
    wanted = {"mine": "true", "status": "open", "suite": entry.suite, "name": entry.name}
    found = (await site.call("GET", "submissions/", params=wanted)).get("results", [])
    return next((submission["id"] for submission in found if submission["model"] == entry.model.strip()), None)


async def _with_details(site: Site, submission: Json, entry: EntryDetails) -> Json:
    """A detail that is given anew replaces the open submission's. One that is left out stays."""
    given = {"organisation": entry.organisation.strip(), "link": entry.link.strip()}
    changes = {name: value for name, value in given.items() if value not in ("", submission[name])}
    if not changes:
        return submission
    try:
        return await site.call("PATCH", f"submissions/{submission['id']}/", json=changes)
    except DeskbenchError as error:
        raise type(error)(f"The open submission's {' and '.join(changes)} could not be changed. {error}") from None


async def _add_tokens(site: Site, submission: Json, tokens: list[int], **options: Any) -> None:
    """To those of the cases that earlier commands played. A site of an earlier release takes none."""
    if not any(tokens) or "tokens_per_case" not in submission:
        return
    earlier = submission["token_cases"] or 0
    total, cases = (submission["tokens_per_case"] or 0) * earlier + sum(tokens), earlier + len(tokens)
    report = {"tokens_per_case": total / cases, "token_cases": cases}
    await site.call("PATCH", f"submissions/{submission['id']}/", json=report, **options)


async def _try_out(agent: Agent, suite: str) -> None:
    """One step of a practice case, so that a wrong model name or key costs no submission."""
    desk, task = suite_tasks(suite)[0]
    await agent.begin(desk).act(desk.start(desk.new_case(task.id, 0))[1])


class _RemainingCases:
    def __init__(self, site: Site, submission: Json, agent: Agent, watcher: Watcher) -> None:
        self._site, self._id, self._agent, self._watcher = site, submission["id"], agent, watcher
        self._desks = {
            task_id: installed_task(task_id, version, "This submission")[0]
            for task_id, version in submission["task_versions"].items()
        }
        self._remaining: list[int] = submission["remaining"]
        self._unplayed = len(self._remaining)
        self._failure: AgentError | None = None
        self._failures_in_a_row = 0
        self.tokens: list[int] = []
        """Of each case that was played here from start to end, unless a reply came without its counts."""

    async def play(self, connect: Callable[[], AsyncEnv], concurrency: int) -> None:
        indexes = iter(self._remaining)
        lanes = [asyncio.ensure_future(self._lane(connect(), indexes)) for _ in self._remaining[:concurrency]]
        try:
            await asyncio.gather(*lanes)
        finally:
            for lane in lanes:
                lane.cancel()
            await asyncio.gather(*lanes, return_exceptions=True)
        if self._failure:
            raise type(self._failure)(f"{self._unplayed} cases are still to be played. {self._failure}")

    async def _lane(self, env: AsyncEnv, indexes: Iterator[int]) -> None:
        async with env:
            for index in indexes:
                try:
                    await self._play_case(env, index)
                except (ProviderFailed, AgentCrashed) as error:
                    self._failure = error
                    self._failures_in_a_row += 1
                    if self._failures_in_a_row >= _OUTAGE:
                        return
                except Conflict as error:
                    raise Conflict(f"{error} Was the submission finished, or is another process playing it?") from None
                else:
                    self._failures_in_a_row = 0
                    self._unplayed -= 1
                    self._watcher.played()

    async def _play_case(self, env: AsyncEnv, index: int) -> None:
        observation = await env.reset(submission=self._id, index=index)
        desk = self._desks[observation["metadata"]["task_id"]]
        player = self._agent.begin(desk, Dice("agent", self._id, index).between(0, 2**31))
        spent = Tokens(known=not env.step_count)
        if env.step_count and not env.done:
            so_far = await self._site.call("GET", f"submissions/{self._id}/cases/{index}/")
            for seen, action in zip(so_far["observations"], so_far["actions"], strict=False):
                player.recall(seen, action)
        while not env.done:
            move = await player.act(observation)
            spent = spent.plus(read_tokens(move.usage)) if move.usage else spent
            observation = (await env.step(move.action)).observation
        if spent.known:
            self.tokens.append(spent.prompt + spent.completion)
