"""The records' shapes, for the OpenAPI description. `episodes.records` builds them."""

from typing import Any

from rest_framework import serializers

from deskbench.desk import Json
from episodes import records
from episodes.models import Episode, Grade


class StepSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    action = serializers.DictField()
    reply = serializers.CharField()
    reward = serializers.FloatField()
    acts = serializers.ListField(child=serializers.CharField(), required=False)
    flags = serializers.ListField(child=serializers.CharField(), required=False)
    judge_adjustment = serializers.FloatField(allow_null=True)
    usage = serializers.DictField(allow_null=True)


class GradeSerializer(serializers.ModelSerializer[Grade]):
    criteria = serializers.DictField()
    details = serializers.DictField(allow_null=True)
    flags = serializers.ListField(child=serializers.CharField())
    outcome = serializers.CharField(allow_null=True)
    error = serializers.CharField(allow_null=True)
    model = serializers.CharField(allow_null=True)

    class Meta:
        model = Grade
        fields = [
            "source",
            "status",
            "score",
            "outcome",
            "explanation",
            "criteria",
            "details",
            "flags",
            "error",
            "model",
        ]
        fields += ["rubric_version", "prompt_tokens", "completion_tokens", "created_at"]


class EpisodeSummarySerializer(serializers.ModelSerializer[Episode]):
    index = serializers.IntegerField(allow_null=True)
    outcome = serializers.CharField(allow_null=True)

    class Meta:
        model = Episode
        fields = ["id", "environment", "task_id", "task_version", "purpose", "group", "index", "status", "step_count"]
        fields += ["outcome", "score", "rules_score", "created_at", "updated_at"]

    def to_representation(self, instance: Episode) -> Json:
        return records.summary(instance)


class EpisodeSerializer(EpisodeSummarySerializer):
    kind = serializers.CharField(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)
    persona = serializers.DictField(allow_null=True, help_text="Null while open, and until a ranked case is published.")
    steps = StepSerializer(many=True)
    grades = GradeSerializer(many=True)

    class Meta(EpisodeSummarySerializer.Meta):
        fields = [*EpisodeSummarySerializer.Meta.fields, "kind", "seed", "persona", "opening", "steps", "grades"]

    def to_representation(self, instance: Episode) -> Json:
        return records.record(instance)
