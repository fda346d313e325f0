from django.contrib import admin

from episodes.admin.episode import EpisodeAdmin
from episodes.admin.filters import ScoreFilter, TaskFilter
from schemeenv.models import Interview


@admin.register(Interview)
class InterviewAdmin(EpisodeAdmin):
    desk = "schemeenv"
    list_filter = [TaskFilter, "status", ScoreFilter, "purpose", "created_at"]
    actions = []
