from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from episodes.admin_tools import ReadOnlyAdmin
from evaluations.selectors import with_begun


class AttemptAdmin(ReadOnlyAdmin):
    """Reached from a run's figures: the attempts behind one of them, worst first."""

    list_display = ["transcript", "score", "task_id", "kind", "outcome", "steps", "case", "repeat", "status", "error"]
    list_display_links = None
    list_filter = ["status"]
    exclude = ["episode", "persona"]
    ordering = ["score", "position"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return with_begun(super().get_queryset(request))

    @admin.display()
    def transcript(self, attempt: Any) -> str:
        if not attempt.begun:
            return "not begun"
        return format_html('<a href="{}">Read</a>', reverse("admin:episodes_episode_change", args=[attempt.episode_id]))
