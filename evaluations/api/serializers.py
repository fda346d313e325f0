from typing import Any

from rest_framework import serializers

from deskbench.agents.setup import MAX_PROMPT_CHARS, TOOL_MODES
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import SUITES
from evaluations.models import Attempt, Run
from evaluations.selectors import INTERRUPTED, state_of
from evaluations.spec import LIMITS, MAX_NAME_CHARS
from evaluations.summary import summarise


def _whole(name: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=int(LIMITS[name][0]), max_value=int(LIMITS[name][1]))


def _real(name: str) -> serializers.FloatField:
    return serializers.FloatField(required=False, min_value=LIMITS[name][0], max_value=LIMITS[name][1])


def _name(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, max_length=MAX_NAME_CHARS, help_text=help_text)


class NewRunSerializer(serializers.Serializer[Any]):
    """The fields of `RunSpec`. There is none for an endpoint or a key: those are the workers' own."""

    model = _name("A model at the workers' endpoint. Give this or `agent`.")
    agent = _name("A built-in agent, such as `oracle`.")
    suite = serializers.ChoiceField(SUITES, required=False)
    tasks = serializers.ListField(child=serializers.CharField(max_length=100), required=False, max_length=100)
    split = _name("`train`, `dev`, `test` or an imported set.")
    kinds = serializers.ListField(child=serializers.CharField(max_length=100), required=False, max_length=100)
    level = serializers.IntegerField(required=False, help_text="For tasks that have levels.")
    language = _name("For tasks that have languages.")
    failures_of = _name("A run. Its cases that scored below 1 are played.")
    cases = _whole("cases")
    repeats = _whole("repeats")
    seed = _whole("seed")
    judge = serializers.BooleanField(required=False)
    concurrency = _whole("concurrency")
    timeout = _real("timeout")
    temperature = _real("temperature")
    top_p = _real("top_p")
    max_tokens = _whole("max_tokens")
    input_price = _real("input_price")
    output_price = _real("output_price")
    label = _name("The run's name, in place of the model's or the agent's.")  # type: ignore[assignment]
    system_prompt = serializers.CharField(required=False, max_length=MAX_PROMPT_CHARS)
    reasoning_effort = _name("Such as `low` or `high`.")
    tools = serializers.ChoiceField(TOOL_MODES, required=False)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            data = {name: value for name, value in data.items() if value is not None}
            for singular in ("task", "task_id"):
                if singular in data and "tasks" not in data:
                    task = data.pop(singular)
                    data["tasks"] = task if isinstance(task, list) else [task]
            for name in data.keys() - self.fields.keys():
                raise InvalidRequest(f"Unknown field {quoted(name)}. Valid: {', '.join(self.fields)}.", name[:60])
        return super().to_internal_value(data)


class RunSerializer(serializers.ModelSerializer[Run]):
    task_versions = serializers.DictField(child=serializers.IntegerField())
    player = serializers.CharField(help_text="The model or agent that plays. `agent` is its label, if it has one.")
    sampling = serializers.DictField()
    setup = serializers.DictField()
    kind = serializers.CharField()
    kinds = serializers.ListField(child=serializers.CharField())
    case_options = serializers.DictField()
    status = serializers.SerializerMethodField(help_text=", ".join([*Run.Status.values, INTERRUPTED]))
    error = serializers.SerializerMethodField()
    n = serializers.IntegerField(source="scored", help_text="Scored attempts, out of `size`.")
    unscored = serializers.IntegerField()
    ci95 = serializers.SerializerMethodField()

    class Meta:
        model = Run
        fields = (
            *("id", "agent", "kind", "status", "error", "size", "n", "unscored", "mean", "ci95"),
            *("suite", "task_versions", "split", "seed", "cases", "repeats", "ranked", "judge"),
            *("player", "concurrency", "sampling", "setup", "timeout", "input_price", "output_price", "endpoint"),
            *("kinds", "case_options", "failures_of", "created_at", "finished_at"),
        )

    def get_status(self, run: Run) -> str:
        return state_of(run)[0]

    def get_error(self, run: Run) -> str | None:
        return state_of(run)[1] or None

    def get_ci95(self, run: Run) -> list[float] | None:
        return None if run.low is None or run.high is None else [run.low, run.high]


class RunDetailSerializer(RunSerializer):
    """A run with its figures so far, as `deskbench eval --json` gives them."""

    def to_representation(self, run: Run) -> dict[str, Any]:
        return super().to_representation(run) | summarise(run)


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    episode_id = serializers.UUIDField()
    status = serializers.CharField(help_text=", ".join(Attempt.Status.values))

    class Meta:
        model = Attempt
        fields = (
            *("task_id", "case", "repeat", "kind", "status", "score", "outcome", "steps"),
            *("prompt_tokens", "completion_tokens", "cached_tokens", "tokens_unknown", "cause", "error", "episode_id"),
        )
