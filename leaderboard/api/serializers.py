from collections.abc import Mapping
from typing import Any, cast

from rest_framework import serializers

from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import SUITES
from leaderboard.models import Submission

MAX_TOKENS_PER_CASE = 100_000_000
_TOKEN_FIELDS = ["tokens_per_case", "token_cases"]


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    """For the OpenAPI description; `leaderboard.records` builds the replies."""

    task_versions = serializers.DictField(child=serializers.IntegerField())
    verified = serializers.BooleanField()
    owner = serializers.CharField(allow_null=True)
    owner_submissions = serializers.IntegerField(allow_null=True)
    rank = serializers.IntegerField(allow_null=True)
    ci95 = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    tasks = serializers.DictField(child=serializers.DictField())
    judge_model = serializers.CharField(allow_null=True)
    page = serializers.CharField()
    tokens_counted_by = serializers.ChoiceField(["site", "owner"], allow_null=True)
    tags = serializers.DictField(
        child=serializers.DictField(), required=False, help_text="The score by level, language and skill. Not in lists."
    )
    figures = serializers.DictField(
        child=serializers.DictField(), required=False, help_text="The amounts that its grades name. Not in lists."
    )
    remaining = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="The indexes left to play. Not in lists."
    )

    class Meta:
        model = Submission
        fields = ["id", "name", "model", "organisation", "link", "suite", "task_versions", "table", "verified", "owner"]
        fields += ["owner_submissions", "status", "hidden", "cases", "played", "rank", "score", "ci95", "tasks"]
        fields += ["judge_score", "judge_model", "steps", "cost", "created_at", "finished_at", "page", "remaining"]
        fields += ["perfect", *_TOKEN_FIELDS, "tokens_counted_by", "tags", "figures"]


class NewSubmissionSerializer(serializers.ModelSerializer[Submission]):
    suite = serializers.ChoiceField(SUITES, error_messages={"invalid_choice": f"Valid: {', '.join(SUITES)}."})

    class Meta:
        model = Submission
        fields = ["name", "suite", "model", "organisation", "link"]

    def to_internal_value(self, data: Any) -> Any:
        """The fields that the server works out, such as `score`, are read-only. Any other stranger is a mistake."""
        if isinstance(data, Mapping):
            data = {_SPELLINGS.get(name, name): value for name, value in data.items() if value is not None}
            for name in data.keys() - set(SubmissionSerializer.Meta.fields):
                raise InvalidRequest(f"Unknown field {quoted(name)}. Valid: {', '.join(self.fields)}.", name[:60])
            for name in data.keys() & set(_TOKEN_FIELDS) - self.fields.keys():
                raise InvalidRequest("Report tokens after playing, with a PATCH of the open submission.", name)
        return super().to_internal_value(data)


class SubmissionChangeSerializer(NewSubmissionSerializer):
    suite = None  # type: ignore[assignment]
    tokens_per_case = serializers.FloatField(
        min_value=1, max_value=MAX_TOKENS_PER_CASE, required=False, help_text="In and out. Shown as your word."
    )
    token_cases = serializers.IntegerField(
        min_value=1, required=False, help_text="How many cases that is the mean of. Default: all of them."
    )

    class Meta(NewSubmissionSerializer.Meta):
        fields = ["organisation", "link", *_TOKEN_FIELDS]

    def to_internal_value(self, data: Any) -> Any:
        for name in NewSubmissionSerializer.Meta.fields:
            if isinstance(data, Mapping) and name in data and name not in self.fields:
                raise InvalidRequest(f"A submission's {name} cannot be changed. Valid: {', '.join(self.fields)}.", name)
        for name in _TOKEN_FIELDS:
            # The fields themselves would read `true` as 1, and let the text "nan" past their bounds.
            if isinstance(data, Mapping) and isinstance(data.get(name), bool | str):
                raise InvalidRequest(f"`{name}` must be a number.", name)
        return super().to_internal_value(data)

    def validate(self, changes: dict[str, Any]) -> dict[str, Any]:
        cases = cast(Submission, self.instance).cases
        if "token_cases" in changes and "tokens_per_case" not in changes:
            raise InvalidRequest("`token_cases` goes with `tokens_per_case`.", "token_cases")
        if "tokens_per_case" in changes and changes.setdefault("token_cases", cases) > cases:
            raise InvalidRequest(f"This submission has only {cases} cases.", "token_cases")
        return changes


_SPELLINGS = {"organization": "organisation", "url": "link"}


class CaseSoFarSerializer(serializers.Serializer[Any]):
    episode_id = serializers.UUIDField()
    observations = serializers.ListField(child=serializers.DictField(), help_text="The opening, then one a step.")
    actions = serializers.ListField(child=serializers.DictField())
