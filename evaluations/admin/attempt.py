from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from episodes.admin_tools import ReadOnlyAdmin
from episodes.models import Episode


class AttemptAdmin(ReadOnlyAdmin):
    """Reached from a run's figures: the attempts behind one of them, worst first."""

    list_display = ["task_id", "case", "repeat", "kind", "status", "score", "outcome", "steps", "error", "transcript"]
    list_display_links = None
    list_filter = ["status"]
    fields = ["run", *list_display]
    ordering = ["score", "position"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        begun = Episode.objects.filter(id=OuterRef("episode_id"))
        return super().get_queryset(request).annotate(begun=Exists(begun))

    @admin.display()
    def transcript(self, attempt: Any) -> str:
        if not attempt.begun:
            return "not begun"
        return format_html('<a href="{}">Read</a>', reverse("admin:episodes_episode_change", args=[attempt.episode_id]))
