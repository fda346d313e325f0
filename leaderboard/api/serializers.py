from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import SUITES
from leaderboard.models import Submission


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
    remaining = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="The indexes left to play. Not in lists."
    )

    class Meta:
        model = Submission
        fields = ["id", "name", "model", "organisation", "link", "suite", "task_versions", "table", "verified", "owner"]
        fields += ["owner_submissions", "status", "hidden", "cases", "played", "rank", "score", "ci95", "tasks"]
        fields += ["judge_score", "judge_model", "steps", "cost", "created_at", "finished_at", "page", "remaining"]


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
        return super().to_internal_value(data)


class SubmissionChangeSerializer(NewSubmissionSerializer):
    suite = None  # type: ignore[assignment]

    class Meta(NewSubmissionSerializer.Meta):
        fields = ["organisation", "link"]

    def to_internal_value(self, data: Any) -> Any:
        for name in NewSubmissionSerializer.Meta.fields:
            if isinstance(data, Mapping) and name in data and name not in self.fields:
                raise InvalidRequest(f"A submission's {name} cannot be changed. Valid: {', '.join(self.fields)}.", name)
        return super().to_internal_value(data)


_SPELLINGS = {"organization": "organisation", "url": "link"}


class CaseSoFarSerializer(serializers.Serializer[Any]):
    episode_id = serializers.UUIDField()
    observations = serializers.ListField(child=serializers.DictField(), help_text="The opening, then one a step.")
    actions = serializers.ListField(child=serializers.DictField())
