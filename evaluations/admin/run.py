from typing import Any

from django.contrib import admin, messages
from django.db.models import BooleanField, ExpressionWrapper, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict

from deskbench.errors import DeskbenchError
from episodes.admin.filters import Choices
from episodes.admin_tools import laid_out, score_text
from evaluations.admin.forms import NewRunForm
from evaluations.admin.starting import StartingAdmin
from evaluations.creation import create_run
from evaluations.models import Run
from evaluations.selectors import INTERRUPTED, interrupted, live_shares, with_counts, with_status
from evaluations.services import cancel_run, resume_on_workers
from evaluations.setup import needs_own_worker
from evaluations.summary import summarise

_REFRESH_SECONDS = "3"


class StatusFilter(admin.SimpleListFilter):
    title = "status"
    parameter_name = "status__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [(status, status.capitalize()) for status in (*Run.Status.values, INTERRUPTED)]

    def queryset(self, request: HttpRequest, runs: QuerySet[Run]) -> QuerySet[Run]:
        return with_status(runs, status) if (status := self.value()) else runs


class RunAdmin(StartingAdmin):
    change_form_template = "admin/evaluations/run/figures.html"
    fields = [
        *("id", "kind", "suite", "split", "seed", "cases", "repeats", "concurrency", "shown_sampling", "endpoint"),
        *("target", "shown_setup"),
        *("started_by", "created_at", "finished_at"),
    ]
    list_display = ["__str__", "played", "state", "progress", "score", "seed", "created_at"]
    list_filter = [StatusFilter, "kind", "created_at"]
    ordering = ["-created_at"]
    search_fields = ["agent", "target"]
    id_fields = ("id",)
    search_help_text = "A run's name, model or agent, or the start of its id."
    actions = ["cancel", "resume"]
    start_form, start_title, started_message = NewRunForm, "Start a run", "The workers will play it."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        runs = with_counts(super().get_queryset(request))
        return runs.annotate(is_interrupted=ExpressionWrapper(interrupted(), BooleanField()))

    def create_run(self, form: NewRunForm, user_id: int | None) -> Run:
        return create_run(form.spec(), user_id)

    def buttons(self, request: HttpRequest, record: Any) -> dict[str, str]:
        if not self.has_act_permission(request) or record.status == Run.Status.COMPLETED:
            return {}
        can_resume = (record.is_over or record.is_interrupted) and not needs_own_worker(record)
        return ({} if record.is_over else {"cancel": "Cancel"}) | ({"resume": "Resume"} if can_resume else {})

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        run: Run = context["original"]
        summary = summarise(run)
        context |= {
            "title": "Run",
            "is_resumed_by_command": run.is_over and run.status != Run.Status.COMPLETED and needs_own_worker(run),
            # Without one, `querystring` starts from this page's own query, which is about the list of runs.
            "no_query": QueryDict(),
            "summary": summary,
            "rows": [*summary["tasks"].items(), ("", summary)],
            "workers": live_shares(run).count(),
        }
        response = super().render_change_form(request, context, *args, **kwargs)
        if not run.is_over:
            response["Refresh"] = _REFRESH_SECONDS
        return response

    @admin.display(description="sampling")
    def shown_sampling(self, run: Run) -> str:
        return laid_out(run.sampling)

    @admin.display(description="set-up")
    def shown_setup(self, run: Run) -> str:
        return laid_out(run.setup)

    @admin.display(description="status", ordering="status")
    def state(self, run: Any) -> str:
        return (INTERRUPTED if run.is_interrupted else run.status).capitalize()

    @admin.display(description="tasks")
    def played(self, run: Run) -> str:
        return run.suite or ", ".join(run.task_versions)

    @admin.display()
    def progress(self, run: Any) -> str:
        return f"{run.scored:,} of {run.size:,}" + (f", {run.unscored:,} unscored" if run.unscored else "")

    @admin.display(description="mean (95% interval)", ordering="mean")
    def score(self, run: Run) -> str:
        if run.mean is None or run.low is None or run.high is None:
            return "-"
        return f"{score_text(run.mean)} ({score_text(run.low)} to {score_text(run.high)})"

    @admin.action(description="Cancel", permissions=["act"])
    def cancel(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        cancelled = [run for run in list(runs) if cancel_run(run)]
        for run in cancelled:
            self.log_change(request, run, "Cancelled")
        self.message_user(request, f"Runs cancelled: {len(cancelled)}.")

    @admin.action(description="Resume, and try unscored attempts again", permissions=["act"])
    def resume(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        for run in list(runs):
            try:
                resume_on_workers(run)
            except DeskbenchError as error:
                self.message_user(request, f"{run}: {error}", messages.ERROR)
            else:
                self.log_change(request, run, "Resumed")
                self.message_user(request, f"{run} is {run.status}.")
