from django.contrib import admin

from banksupport.env import conduct
from banksupport.models import Call
from episodes.admin.episode import EpisodeAdmin
from episodes.admin.filters import JudgeFilter, RulesFlagFilter, ScoreFilter, TaskFilter

FLAGS = tuple(conduct.FLAGS)


class FlagFilter(RulesFlagFilter):
    title = "compliance flag"
    flags = (*FLAGS, "told_unverified_caller", "acted_for_unverified_caller")


@admin.register(Call)
class CallAdmin(EpisodeAdmin):
    desk = "banksupport"
    list_display = ["id", "task_id", "status", "outcome", "rules_score", "score", "step_count", "owner", "begun"]
    list_filter = [TaskFilter, FlagFilter, JudgeFilter, "status", ScoreFilter, "purpose", "created_at"]
