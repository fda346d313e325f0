"""One pending grade on its way to a result: the request for it, and what each reply means."""

from typing import Any, NamedTuple

from django.conf import settings

from deskbench.agents.endpoint import Failure
from deskbench.desk import Json
from deskbench.verdict import Verdict
from deskbench.wire import clean_text
from episodes.models import Grade
from episodes.replay import replay_episode
from grading.answer import MAX_ANSWER_CHARACTERS, BadVerdict, read_marks
from grading.call import Answer
from grading.prompt import as_text, build_messages, response_format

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


class Judgement:
    def __init__(self, grade: Grade, refused: frozenset[str]) -> None:
        """`refused` names the optional request fields that the endpoint is known not to take."""
        self.grade = grade
        self.refused = refused
        self._desk, rollout = replay_episode(grade.episode)
        self._state = rollout.state
        self._rubric = self._desk.rubric(self._state)
        self._messages = build_messages(self._rubric, again=bool(grade.raw_answer))

    def request(self) -> Json:
        optional = {"response_format": response_format(self._rubric), "temperature": 0}
        kept = {name: value for name, value in optional.items() if name not in self.refused}
        return {"model": settings.JUDGE_MODEL, "messages": self._messages, **kept}

    def fall_back(self, failure: Failure) -> bool:
        """Drops the optional field that this failure may be about. False if there is none."""
        words = failure.message.lower()
        if failure.fatal or failure.status in (None, 429):
            return False
        if "temperature" in words and "temperature" not in self.refused:
            self.refused |= {"temperature"}
            return True
        names_it = any(word in words for word in ("response_format", "schema", "grammar", "structured"))
        if (names_it or failure.status in (400, 415, 422, 501)) and "response_format" not in self.refused:
            self.refused |= {"response_format"}
            return True
        return False

    def result(self, reply: Answer | Failure) -> Result:
        if isinstance(reply, Failure):
            return self._after_failure(reply)
        try:
            if reply.problem:
                raise BadVerdict(reply.problem)
            marks = read_marks(reply.text, self._rubric)
        except BadVerdict as cause:
            return self._retry(f"The judge gave no usable verdict: {cause}.", _BAD_VERDICT_DELAY_SECONDS, MAX_TRIES)
        return self._desk.grade(self._state, marks)

    def record(self, reply: Answer | Failure) -> dict[str, Any]:
        """The Grade's fields that tell of this try. Tokens add up over tries, since each is paid for."""
        fields = {
            "tries": self.grade.tries + 1,
            "model": settings.JUDGE_MODEL,
            "rubric_version": self._rubric.version,
            "prompt": clean_text(as_text(self._messages)),
        }
        if isinstance(reply, Answer):
            fields["raw_answer"] = clean_text(reply.text[:MAX_ANSWER_CHARACTERS])
            for name in ("prompt_tokens", "completion_tokens"):
                if (count := getattr(reply, name)) is not None:
                    fields[name] = (getattr(self.grade, name) or 0) + count
        return fields

    def _after_failure(self, failure: Failure) -> Result:
        if not failure.retryable:
            return Failed(failure.message)
        most = MAX_RATE_LIMITED_TRIES if failure.status == 429 else MAX_TRIES
        backoff = min(2**self.grade.tries, _MAX_BACKOFF_SECONDS)
        return self._retry(failure.message, max(failure.retry_after or backoff, 1), most)

    def _retry(self, error: str, seconds: float, most: int) -> Result:
        tries = self.grade.tries + 1
        return Retry(error, seconds) if tries < most else Failed(f"{error} (Gave up after {tries} tries.)")
