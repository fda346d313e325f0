from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from deskbench.errors import DeskbenchError
from episodes.admin_tools import ReadOnlyAdmin
from evaluations.admin.forms import NewRunForm
from evaluations.creation import create_run
from evaluations.models import Run
from evaluations.selectors import live_shares, state_of, with_counts
from evaluations.services import cancel_run, resume_on_workers, start_run
from evaluations.summary import summarise

_REFRESH_SECONDS = "3"


class RunAdmin(ReadOnlyAdmin):
    change_form_template = "admin/evaluations/run/figures.html"
    fields = [
        *("id", "kind", "suite", "split", "seed", "cases", "repeats", "concurrency", "sampling", "endpoint"),
        *("target", "setup"),
        *("started_by", "created_at", "finished_at"),
    ]
    list_display = ["__str__", "played", "state", "progress", "score", "seed", "created_at"]
    list_filter = ["status", "kind", "created_at"]
    ordering = ["-created_at"]
    search_fields = ["agent", "^id"]
    actions = ["cancel", "resume"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return with_counts(super().get_queryset(request))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = NewRunForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                run = create_run(form.spec(), request.user.pk)
            except DeskbenchError as error:
                form.add_error(None, str(error))
            else:
                start_run(run)
                return redirect("admin:evaluations_run_change", run.id)
        context = {
            **self.admin_site.each_context(request),
            "title": "Start a run",
            "opts": self.opts,
            "adminform": AdminForm(form, [(None, {"fields": list(form.fields)})], {}),  # type: ignore[arg-type]
        }
        return TemplateResponse(request, "admin/evaluations/run/start.html", context)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        run: Run = context["original"]
        summary = summarise(run)
        context |= {
            "title": "Run",
            "summary": summary,
            "rows": [*summary["tasks"].items(), ("", summary)],
            "workers": live_shares(run).count(),
        }
        response = super().render_change_form(request, context, *args, **kwargs)
        if not run.is_over:
            response["Refresh"] = _REFRESH_SECONDS
        return response

    @admin.display(description="tasks")
    def played(self, run: Run) -> str:
        return run.suite or ", ".join(run.task_versions)

    @admin.display(description="status", ordering="status")
    def state(self, run: Run) -> str:
        return state_of(run)[0].capitalize()

    @admin.display()
    def progress(self, run: Any) -> str:
        return f"{run.scored:,} of {run.size:,}" + (f", {run.unscored:,} unscored" if run.unscored else "")

    @admin.display(description="mean (95% interval)", ordering="mean")
    def score(self, run: Run) -> str:
        return "-" if run.mean is None else f"{run.mean:.3f} ({run.low:.3f} to {run.high:.3f})"

    @admin.action(description="Cancel", permissions=["view"])
    def cancel(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        self.message_user(request, f"Runs cancelled: {sum(cancel_run(run) for run in list(runs))}.")

    @admin.action(description="Resume, and try unscored attempts again", permissions=["view"])
    def resume(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        for run in list(runs):
            try:
                resume_on_workers(run)
            except DeskbenchError as error:
                self.message_user(request, f"{run}: {error}", messages.ERROR)
            else:
                self.message_user(request, f"{run} is {run.status}.")
