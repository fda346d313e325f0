"""For verifiers 0.4: a taskset of cases, and a harness that plays each in this process."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import httpx
import verifiers.v1 as vf
from openai import APIStatusError, AsyncOpenAI, DefaultAsyncHttpxClient
from pydantic import ValidationError
from verifiers.v1.dialects.chat import message_to_wire
from verifiers.v1.harnesses.utils.compaction import is_context_overflow

from deskbench.adapters._cases import case_label, name_cases, require_named_case, row_options
from deskbench.adapters._graded_env import GradedEnv, refuse_key_in_url
from deskbench.adapters._replies import Replies, one_message, well_formed
from deskbench.desk import Json
from deskbench.errors import InvalidRequest

PLUGIN = "deskbench-verifiers"


class DeskTasksetConfig(vf.TasksetConfig):
    task_id: str = "walk_in"
    """One of those that `deskbench tasks` lists."""
    version: int | None = None
    """The task's version. The default is the newest that is installed."""
    split: str = "train"
    """`train`, `dev`, `test` or, on a server, an imported set."""
    cases: int = 10_000
    """How many, from the start of the split."""
    seeds: list[int] | None = None
    """These seeds, in place of the split."""
    rows: list[Json] | None = None
    """Cases of your own, in place of the split. Each is an object of reset options."""
    level: int | None = None
    language: str | None = None
    kind: str | None = None
    base_url: str | None = None
    """Play on this server. Its key goes in DESKBENCH_API_KEY."""
    judge: str | None = None
    """`wait` makes the score the judge's."""
    tools: str | None = None
    """`native` or `text`."""


class DeskData(vf.TaskData):
    """All that a rollout needs, since a trainer sends it to another process."""

    arguments: Json
    """Of `GradedEnv`."""
    tools: str | None = None
    case: Json
    """Reset options."""


class DeskTask(vf.Task[DeskData]):
    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        if not isinstance(trace.agent.config.harness, DeskHarnessConfig):
            raise InvalidRequest(f"Only the harness {PLUGIN} can play a desk. Leave the agent's harness unset.")

    @vf.reward
    async def desk_score(self, trace: vf.Trace) -> float:
        return float(trace.info.get("score", 0.0))


class DeskTaskset(vf.Taskset[DeskTask, DeskTasksetConfig]):
    def __init__(self, config: DeskTasksetConfig) -> None:
        """A wrong argument or row fails now, and not in a rollout."""
        super().__init__(config)
        refuse_key_in_url(config.base_url, "verifiers")
        arguments = config.model_dump(include={"task_id", "version", "base_url", "judge", "level", "language", "kind"})
        env = GradedEnv(**arguments)
        Replies(env, config.tools)
        self._arguments = arguments | {"task_id": env.task.id, "version": env.task.version}
        if config.rows is None:
            self._rows = name_cases(config.split, config.cases, config.seeds)
            env.check(**self._rows[0])
            return
        if not config.rows or config.model_dump(include={"split", "cases", "seeds"}, exclude_defaults=True):
            raise InvalidRequest("`rows` needs one row or more, and no `split`, `cases` or `seeds` beside it.", "rows")
        self._rows = [row_options({}, row) for row in config.rows]
        for row in self._rows:
            require_named_case(row)
            env.check(**row)

    def load(self) -> Iterator[DeskTask]:
        for row in self._rows:
            # The real prompt comes with the episode, because only a server can open an imported case.
            label = case_label(row)
            data = DeskData(name=label, prompt=label, arguments=self._arguments, tools=self.config.tools, case=row)
            yield DeskTask(data, self.config.task)


class DeskHarnessConfig(vf.HarnessConfig):
    id: vf.ID = PLUGIN


class DeskHarness(vf.Harness[DeskHarnessConfig]):
    """A trace's `info` gains `score`, `outcome`, `step_rewards` and, on a server, `episode_id`."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        assert isinstance(data, DeskData)
        env = GradedEnv(**data.arguments)
        # `endpoint` is verifiers' own relay, which records the trace, so no proxy stands before it.
        http = DefaultAsyncHttpxClient(verify=_ssl_context(), trust_env=False)
        try:
            async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None, http_client=http) as client:
                await _play(env, data, client, ctx.model, trace)
        except APIStatusError as error:
            if is_context_overflow(error):
                trace.stop("prompt_too_long")
            elif trace.stop_condition is None:  # The relay refuses the call that would pass a limit.
                raise
        finally:
            trace.info.update(env.result)
            await env.unblocked(env.close)
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


_ssl_context = cache(httpx.create_ssl_context)  # Making one costs more than playing an episode.


async def _play(env: GradedEnv, data: DeskData, client: AsyncOpenAI, model: str, trace: vf.Trace) -> None:
    replies = Replies(env, data.tools)
    await env.unblocked(env.reset, **data.case)
    messages: list[Any] = [
        {"role": "system", "content": replies.system_message(data.system_prompt)},
        {"role": "user", "content": env.message},
    ]
    tools = [{"type": "function", "function": tool} for tool in replies.native_tools]
    offered: Json = {"tools": tools} if tools else {}
    while env.verdict is None:
        await client.chat.completions.create(model=model, messages=messages, **offered)
        reply = trace.assistant_messages[-1]  # As it was recorded, so that the next turn continues the same branch.
        calls = reply.tool_calls or []
        sent = [{"name": call.name, "arguments": call.arguments} for call in calls]
        played = await env.unblocked(replies.play, reply.content or "", sent)
        mended = [call.model_copy(update={"arguments": well_formed(call.arguments)}) for call in calls]
        messages.append(message_to_wire(reply.model_copy(update={"tool_calls": mended})))
        answers = zip(calls, played, strict=False)
        messages += [{"role": "tool", "tool_call_id": call.id, "content": each.message} for call, each in answers]
        if not calls:
            messages.append({"role": "user", "content": one_message(played)})


class DeskEnvConfig(vf.EnvConfig):
    # verifiers' default is a rented sandbox for each rollout, and nothing here would run in it.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class DeskEnvironment(vf.Env[DeskEnvConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        await agents.agent.run(task)


def load_environment(
    task_id: str = "walk_in",
    *,
    system_prompt: str | None = None,
    max_turns: int | None = None,
    dataset: Iterable[Mapping[str, Any]] | None = None,
    **arguments: Any,
) -> DeskEnvironment:
    """`arguments` are the fields of `DeskTasksetConfig`. A row of `dataset` has its options in `info` or as columns."""
    for name, instead in _ONLY_IN_0_3.items():
        if name in arguments:
            raise InvalidRequest(f"On verifiers 0.4 there is no `{name}`: {instead}.", name)
    if dataset is not None:
        arguments["rows"] = [row_options(row, row.get("info")) for row in dataset]
    taskset = {"id": PLUGIN, "task_id": task_id, **arguments}
    try:
        config = DeskEnvConfig.model_validate({"taskset": taskset, "agent": {"max_turns": max_turns}})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidRequest(f"`{'.'.join(map(str, problem['loc'][1:]))}`: {problem['msg']}.") from None
    env = DeskEnvironment(config)
    env.taskset.system_prompt = system_prompt  # The config's own field names a file.
    return env


_ONLY_IN_0_3 = {
    "api_key": "verifiers saves its settings, so put the key in DESKBENCH_API_KEY",
    **dict.fromkeys(("eval_split", "eval_cases", "eval_dataset"), "an environment has one split, so load a second"),
}
