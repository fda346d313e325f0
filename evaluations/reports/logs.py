"""Reading a model's log, a line at a time. Indents, banners, emoji and unknown lines are passed over."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from deskbench.statistics import Tally
from evaluations.reports.text import read_lines

_MODEL_WITHIN_LINES = 200
_MAX_WARNINGS = 10
_NUMBER = r"[-+−]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?"
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# Whatever decorates the start of a line: symbols, a time stamp, a log level.
_LEAD = r"[\W_ℹ]*(?:\d[\d:.,/TZ +-]{6,32}\W{0,8})?(?:(?:INFO|DEBUG)\W{1,8})?"
_MODEL = re.compile(rf"{_LEAD}Model\s*:(.*)", re.IGNORECASE)
_LINE = re.compile(
    rf"{_LEAD}(?:"
    r"TASK\s*(?P<task>\d{1,4})\s*(?:/|of)\s*\d+(?![\d.])"
    r"|Case\s*:\s*(?P<case>\w+)"
    r"|Step\s*(?P<step>\d{1,6})\s*:"
    r"|GRADER\s+SCORE\s*:(?P<score>.*)"
    r"|UNSCORED\s*:\s*(?P<unscored>\w+)"
    r"|FINAL\s+SCORES?\s*:?\s*(?:Avg|Average)\s*[:=]?(?P<final>.*)"
    r")",
    re.IGNORECASE,
)
_REWARD = re.compile(rf"reward\s*=\s*({_NUMBER})\s*,?\s*done\s*=", re.IGNORECASE)
_SCORE = re.compile(rf"\s*({_NUMBER})\s*(?:/\s*1(?:[.,]0*)?)?(?!\s*[\d/.,%])")
_QUOTED = re.compile(r"\s*(?:Opening|Reply|Why):")
_ERROR = re.compile(r"\[ERROR\]|^\W*ERROR\b|^Traceback \(")
_HTTP_ERROR = re.compile(r"Error\s+code:\s+([45]\d\d)\b")


@dataclass
class Log:
    """What a model's attempts add up to: read from its log, or counted from a run's rows."""

    tasks: defaultdict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    final: float | None = None
    steps: int = 0
    negative_steps: int = 0
    scored_steps: int = 0
    unscored: int = 0
    error_type: str = ""
    never_played: set[int] = field(default_factory=set)
    """The tasks in which an error came before any step, and no step followed."""


def model_named_in(path: Path) -> str | None:
    lines = (_COLOUR.sub("", line) for line in islice(read_lines(path), _MODEL_WITHIN_LINES))
    return next((match[1].strip() for line in lines if (match := _MODEL.match(line))), None)


def read_log(path: Path, warnings: list[str]) -> Log:
    reader, problems = _Reader(), 0
    for number, line in enumerate(read_lines(path), 1):
        if problem := reader.read(_COLOUR.sub("", line)):
            problems += 1
            if problems <= _MAX_WARNINGS:
                warnings.append(f"{path.name}, line {number}: {problem}.")
    if problems > _MAX_WARNINGS:
        warnings.append(f"{path.name} has {problems - _MAX_WARNINGS} more lines that cannot be read.")
    reader.close_case()
    return reader.log


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


def _score(text: str) -> float | None:
    match = _SCORE.match(text)
    return score if match and 0 <= (score := _number(match[1])) <= 1 else None


class _Reader:
    """Episodes that follow one another under one task and `Case:` are repeats. With no such line, each is a case."""

    def __init__(self) -> None:
        self.log = Log()
        self._task: int | None = None
        self._case: str | None = None
        self._steps = 0
        self._repeats_of: tuple[int, str | None] = (0, None)
        self._repeats: list[float] = []
        self._played: set[int] = set()

    def read(self, line: str) -> str | None:
        """Takes in one line, and says what is wrong with it, if anything."""
        match = _LINE.match(line)
        if match is None:
            if not _QUOTED.match(line):
                self._other(line)
        elif match["task"]:
            if int(match["task"]) != self._task:
                self._task, self._case, self._steps = int(match["task"]), None, 0
        elif match["case"]:
            self._case = match["case"]
        elif match["step"]:
            return self._step(int(match["step"]), line)
        elif match["unscored"]:
            self.log.unscored += 1
            self.log.error_type = self.log.error_type or match["unscored"]
            self._case, self._steps = None, 0
        elif match["score"] is not None:
            return self._graded(_score(match["score"]))
        else:
            self.log.final = _score(match["final"])
        return None

    def _other(self, line: str) -> None:
        refusal = _HTTP_ERROR.search(line)
        if refusal and not self.log.error_type:
            self.log.error_type = f"http_{refusal[1]}"
        if (refusal or _ERROR.search(line)) and self._task is not None and self._task not in self._played:
            self.log.never_played.add(self._task)

    def _step(self, number: int, line: str) -> str | None:
        if self._task is not None:
            self._played.add(self._task)
            self.log.never_played.discard(self._task)
        self._steps = 1 if number == 1 else self._steps + 1
        self.log.steps += 1
        # The last one, because the action before it is the agent's own text.
        rewards = _REWARD.findall(line)
        if not rewards:
            return "the step has no reward"
        self.log.negative_steps += _number(rewards[-1]) < 0
        return None

    def _graded(self, score: float | None) -> str | None:
        if score is None:
            return "the grader score is not a number from 0 to 1"
        if self._task is None:
            return "a grader score comes before any TASK line"
        if self._task in self.log.never_played and not score:
            self.log.unscored += 1
            return None
        self._played.add(self._task)
        self.log.never_played.discard(self._task)
        if self._case is None or (self._task, self._case) != self._repeats_of:
            self.close_case()
        self._repeats_of = self._task, self._case
        self._repeats.append(score)
        self.log.scored_steps += self._steps
        self._case, self._steps = None, 0
        return None

    def close_case(self) -> None:
        if self._repeats:
            self.log.tasks[self._repeats_of[0]].add(*self._repeats)
            self._repeats = []
