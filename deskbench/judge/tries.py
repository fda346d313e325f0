"""One try at judging an episode: its request, and whether the reply is a verdict, a reason to retry, or the end."""

from typing import Any, NamedTuple

from deskbench.agents.endpoint import Failure
from deskbench.desk import Desk, Json
from deskbench.judge.answer import BadVerdict, read_marks
from deskbench.judge.call import JudgeAnswer
from deskbench.judge.prompt import build_messages, response_format
from deskbench.verdict import Mark, Rubric, Verdict

MAX_TRIES = 5
MAX_RATE_LIMITED_TRIES = 10
_BAD_VERDICT_DELAY_SECONDS = 0.25
_MAX_BACKOFF_SECONDS = 30


class Retry(NamedTuple):
    error: str
    seconds: float


class Failed(NamedTuple):
    error: str


Result = Verdict | Retry | Failed


class RubricTry:
    """A try at getting the marks for a rubric."""

    def __init__(
        self,
        rubric: Rubric,
        model: str,
        *,
        earlier_tries: int = 0,
        after_bad_verdict: bool = False,
        refused: frozenset[str] = frozenset(),
    ) -> None:
        """`refused` names the optional request fields that the endpoint is known not to take."""
        self.model = model
        self.refused = refused
        self.rubric = rubric
        self.messages = build_messages(self.rubric, again=after_bad_verdict)
        self._earlier_tries = earlier_tries

    def request(self) -> Json:
        optional = {"response_format": response_format(self.rubric), "temperature": 0}
        kept = {name: value for name, value in optional.items() if name not in self.refused}
        return {"model": self.model, "messages": self.messages, **kept}

    def fall_back(self, failure: Failure) -> bool:
        """Drops the optional field that this failure may be about. False if there is none."""
        if failure.fatal or failure.status in (None, 429):
            return False
        if "temperature" in failure.named_fields and "temperature" not in self.refused:
            self.refused |= {"temperature"}
            return True
        names_it = "response_format" in failure.named_fields
        if (names_it or failure.status in (400, 415, 422, 501)) and "response_format" not in self.refused:
            self.refused |= {"response_format"}
            return True
        return False

    def marks(self, reply: JudgeAnswer | Failure) -> dict[str, Mark] | Retry | Failed:
        if isinstance(reply, Failure):
            return self._after_failure(reply)
        try:
            if reply.problem:
                raise BadVerdict(reply.problem)
            return read_marks(reply.text, self.rubric)
        except BadVerdict as cause:
            return self._retry(f"The judge gave no usable verdict: {cause}.", _BAD_VERDICT_DELAY_SECONDS, MAX_TRIES)

    def _after_failure(self, failure: Failure) -> Retry | Failed:
        if not failure.retryable:
            return Failed(failure.message)
        most = MAX_RATE_LIMITED_TRIES if failure.status == 429 else MAX_TRIES
        backoff = min(2**self._earlier_tries, _MAX_BACKOFF_SECONDS)
        return self._retry(failure.message, max(failure.retry_after or backoff, 1), most)

    def _retry(self, error: str, seconds: float, most: int) -> Retry | Failed:
        tries = self._earlier_tries + 1
        return Retry(error, seconds) if tries < most else Failed(f"{error} (Gave up after {tries} tries.)")


class JudgeTry(RubricTry):
    """A try at a finished episode, whose desk turns the marks into a grade."""

    def __init__(
        self,
        desk: Desk[Any],
        state: Any,
        model: str,
        *,
        earlier_tries: int = 0,
        after_bad_verdict: bool = False,
        refused: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(
            desk.rubric(state), model, earlier_tries=earlier_tries, after_bad_verdict=after_bad_verdict, refused=refused
        )
        self._desk, self._state = desk, state

    def result(self, reply: JudgeAnswer | Failure) -> Result:
        marks = self.marks(reply)
        return self._desk.grade(self._state, marks) if isinstance(marks, dict) else marks
