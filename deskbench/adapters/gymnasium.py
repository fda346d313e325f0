"""Importing this registers `deskbench/<task>-v<version>` with Gymnasium, for every installed version of every task."""

from string import ascii_letters
from typing import Any

from deskbench.adapters._extras import needs
from deskbench.adapters._graded_env import GradedEnv
from deskbench.adapters._replies import Replies, one_message
from deskbench.agents.extraction import action_of_call
from deskbench.cases import FIRST_HELD_BACK_SEED, SPLIT_SIZES
from deskbench.desk import Json, ToolSpec
from deskbench.errors import InvalidRequest, quoted
from deskbench.options import CASE_OPTIONS
from deskbench.registry import every_version

with needs("gymnasium", "gymnasium"):
    import gymnasium

__all__ = ["AnyText", "DeskEnv"]

_OPTIONS = ("split", "index", *CASE_OPTIONS)


class AnyText(gymnasium.Space[str]):
    """Gymnasium's `Text` needs a list of its characters, and models write in every script."""

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return "".join(self.np_random.choice(list(ascii_letters), 12))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class DeskEnv(gymnasium.Env[dict[str, str], Any]):
    """An observation is the text that a model needs, and `info["observation"]` the desk's own fields.

    An action is a model's output, or the desk's action as a dict. With `split`, every case comes from that split.
    A task's tools are described in `instructions`.
    """

    def __init__(
        self,
        task_id: str,
        split: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        judge: str | None = None,
        render_mode: None = None,
        version: int | None = None,
        level: int | None = None,
        language: str | None = None,
        kind: str | None = None,
    ) -> None:
        if render_mode is not None:
            raise InvalidRequest("There is nothing to render: observations are text.", "render_mode")
        self._env = GradedEnv(task_id, base_url, api_key, judge, version, level, language, kind)
        self._replies = Replies(self._env, "text")
        self._split = split
        self.observation_space = gymnasium.spaces.Dict(instructions=AnyText(), message=AnyText())  # type: ignore[assignment]
        self.action_space = AnyText()

    @property
    def tools(self) -> tuple[ToolSpec, ...]:
        """Those that the task declares, for a caller that offers them to its model natively."""
        return self._env.task.tools

    @property
    def episode_id(self) -> str | None:
        """The server's id for the episode. It stays out of `info`, which the same seed must repeat."""
        return self._env.episode_id

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[dict[str, str], Json]:
        """Plays case `seed`. Within a split, `seed` only fixes the draw of cases that `index` does not name."""
        super().reset(seed=seed)
        options = options or {}
        self._env.reset(**self._choose_case(seed, options), **{name: options.get(name) for name in CASE_OPTIONS})
        return self._observe(self._env.message)

    def step(self, action: Any) -> tuple[dict[str, str], float, bool, bool, Json]:
        env = self._env
        if isinstance(action, str):
            played = self._replies.play(action)
            reward, message = sum(each.reward for each in played), one_message(played)
        else:
            if self.tools and isinstance(action, dict) and "tool" not in action:  # A call as a provider gives it.
                action = action_of_call(env.desk, action) or action
            reward, message = env.step(action), env.message
        observation, info = self._observe(message)
        if env.verdict is None:
            return observation, reward, False, False, info
        info |= {"score": env.verdict.score, "outcome": env.verdict.outcome}
        return observation, reward, not env.verdict.truncated, env.verdict.truncated, info

    def close(self) -> None:
        self._env.close()

    def _choose_case(self, seed: int | None, options: Json) -> Json:
        for name in options:
            if name not in _OPTIONS:
                raise InvalidRequest(f"Unknown option {quoted(name)}. Valid: {', '.join(_OPTIONS)}.", "options")
        split, index = options.get("split"), options.get("index")
        split = self._split if split is None else split
        if split is None and index is None:
            return {"seed": int(self.np_random.integers(FIRST_HELD_BACK_SEED)) if seed is None else seed}
        if index is None and split in SPLIT_SIZES:
            index = int(self.np_random.integers(SPLIT_SIZES[split]))
        return {"split": split, "index": index}

    def _observe(self, message: str) -> tuple[dict[str, str], Json]:
        seen = self._env.observation
        seen["metadata"].pop("episode_id", None)
        return {"instructions": self._replies.instructions, "message": message}, {"observation": seen}


for _, _task in every_version():
    _arguments = {"task_id": _task.id, "version": _task.version}
    gymnasium.register(f"deskbench/{_task.id}-v{_task.version}", f"{__name__}:DeskEnv", kwargs=_arguments)
