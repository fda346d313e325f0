from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from episodes.admin_tools import ReadOnlyAdmin
from episodes.ids import parse_id
from evaluations.models import Run
from evaluations.selectors import with_begun


class AttemptAdmin(ReadOnlyAdmin):
    """Reached from a run's figures: the attempts behind one of them, worst first."""

    list_display = ["transcript", "score", "task_id", "kind", "outcome", "steps", "case", "repeat", "status", "error"]
    list_display_links = None
    list_filter = ["status"]
    exclude = ["episode", "persona"]
    ordering = ["score", "position"]
    read_with = Run

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return with_begun(super().get_queryset(request))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        run_id = parse_id(request.GET.get("run", ""))
        run = Run.objects.filter(id=run_id).first() if run_id else None
        title = f"Attempts of {run or 'all runs'}"
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    @admin.display()
    def transcript(self, attempt: Any) -> str:
        if not attempt.begun:
            return "not begun"
        return format_html('<a href="{}">Read</a>', reverse("admin:episodes_episode_change", args=[attempt.episode_id]))
