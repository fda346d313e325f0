from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html

from deskbench.registry import SUITES
from episodes.admin_tools import ReadOnlyAdmin
from evaluations.services import start_run
from leaderboard import selectors, services
from leaderboard.entries import create_entry
from leaderboard.forms import VerifiedEntryForm
from leaderboard.models import Submission
from leaderboard.throttle import limit_sign_in

admin.site.login = limit_sign_in(admin.site.login)  # type: ignore[method-assign]


class SuiteFilter(admin.SimpleListFilter):
    title = parameter_name = "suite"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(suite, suite) for suite in SUITES]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Submission]) -> QuerySet[Submission]:
        return queryset.filter(suite=self.value()) if self.value() else queryset


@admin.register(Submission)
class SubmissionAdmin(ReadOnlyAdmin):
    """Staff can hide an entry or start one, and cannot edit a score."""

    list_display = ["name", "table", "suite", "owner", "status", "rules_score", "visible", "opened"]
    list_filter = ["table", SuiteFilter, "status", "hidden"]
    list_select_related = ["owner"]
    search_fields = ["name", "model", "organisation", "owner__username"]
    ordering = ["-id"]
    actions = ["hide", "show"]
    fields = ["name", "model", "organisation", "link", "table", "owner", "suite", "versions", "status", "visible"]
    fields += ["progress", "run", "rules_score", "judge_score", "cost", "created_at", "finished_at", "page"]
    change_list_template = "leaderboard/admin_list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        return super().get_queryset(request).defer("tasks", "breakdown")

    @admin.display(ordering="score", description="score")
    def rules_score(self, submission: Submission) -> str | None:
        return f"{submission.score:.3f}" if submission.finished else None

    @admin.display(boolean=True, ordering="-hidden")
    def visible(self, submission: Submission) -> bool:
        return not submission.hidden

    @admin.display(ordering="id")
    def opened(self, submission: Submission) -> str:
        return f"{submission.created_at:%d %b %Y}"

    def progress(self, submission: Submission) -> str:
        return f"{selectors.progress([submission])[submission.id]} of {submission.cases} cases"

    def page(self, submission: Submission) -> str:
        return format_html('<a href="{}">Open it on the site</a>', submission.get_absolute_url())

    @admin.action(description="Hide from the board, with their transcripts")
    def hide(self, request: HttpRequest, queryset: QuerySet[Submission]) -> None:
        self._set_hidden(request, queryset, True, "Hidden")

    @admin.action(description="Show on the board again")
    def show(self, request: HttpRequest, queryset: QuerySet[Submission]) -> None:
        self._set_hidden(request, queryset, False, "Shown again")

    def _set_hidden(self, request: HttpRequest, queryset: QuerySet[Submission], hidden: bool, done: str) -> None:
        chosen = list(queryset)
        services.set_hidden([submission.id for submission in chosen], hidden)
        for submission in chosen:
            self.log_change(request, submission, done)
        self.message_user(request, f"{done}: {len(chosen)}.", messages.SUCCESS)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        form = VerifiedEntryForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            run = create_entry(form.spec, form.details, started_by_id=request.user.pk)
            start_run(run)
            self.log_addition(request, run.submission, "Started")
            self.message_user(request, "The workers will play it, and publish it when every case is played.")
            return redirect("admin:leaderboard_submission_change", run.submission.id)
        context = {
            **self.admin_site.each_context(request),
            "title": "Start a verified entry",
            "opts": self.opts,
            "form": AdminForm(form, [(None, {"fields": list(form.fields)})], {}),  # type: ignore[arg-type]
        }
        return render(request, "leaderboard/admin_start.html", context)
