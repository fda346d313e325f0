from django.contrib import admin

from episodes.admin.episode import EpisodeAdmin
from episodes.admin.filters import RulesFlagFilter, ScoreFilter, TaskFilter
from schemeenv.models import Interview


class FlagFilter(RulesFlagFilter):
    flags = ("noise_queries", "redundant_queries", "wasted_steps")


@admin.register(Interview)
class InterviewAdmin(EpisodeAdmin):
    desk = "schemeenv"
    list_filter = [TaskFilter, FlagFilter, "status", ScoreFilter, "purpose", "created_at"]
    actions = []
