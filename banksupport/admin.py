from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef

from banksupport.env import conduct
from banksupport.models import Call
from episodes.admin.episode import EpisodeAdmin
from episodes.admin.filters import ConditionFilter, JudgeFilter, ScoreFilter, TaskFilter
from episodes.models import Grade

FLAGS = tuple(conduct.FLAGS)


class FlagFilter(ConditionFilter):
    title = "compliance flag"
    parameter_name = "flag"

    def conditions(self) -> dict[str, tuple[str, Any]]:
        rules = Grade.objects.filter(episode=OuterRef("pk"), source=Grade.Source.RULES)
        each = {flag: (flag, Exists(rules.filter(flags__contains=flag))) for flag in FLAGS}
        return {"any": ("any", Exists(rules.exclude(flags=""))), **each}


@admin.register(Call)
class CallAdmin(EpisodeAdmin):
    desk = "banksupport"
    list_display = ["id", "task_id", "status", "outcome", "rules_score", "score", "step_count", "owner", "begun"]
    list_filter = [TaskFilter, FlagFilter, JudgeFilter, "status", ScoreFilter, "purpose", "created_at"]
