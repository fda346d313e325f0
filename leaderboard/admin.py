from typing import Any

from django.contrib import admin, messages
from django.db.models import Case, Q, QuerySet, Value, When
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from deskbench.registry import SUITES
from episodes.admin.filters import ConditionFilter
from episodes.admin_tools import score_text
from evaluations.admin.starting import StartingAdmin
from evaluations.models import Run
from evaluations.selectors import interrupted, state_of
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


def _states() -> dict[str, tuple[str, Q]]:
    """An entry that the site plays is open until it is whole, so its run tells how it stands."""
    is_open = Q(status=Submission.Status.OPEN)
    stalled = Q(run__in=Run.objects.filter(interrupted()))
    stopped = Q(run__status__in=[Run.Status.FAILED, Run.Status.PARTIAL])
    cancelled = Q(run__status=Run.Status.CANCELLED)
    return {
        "open": ("Open", is_open & (Q(run=None) | ~(stalled | stopped | cancelled))),
        "finished": ("Finished", ~is_open),
        "failed": ("Run failed", is_open & stopped),
        "cancelled": ("Run cancelled", is_open & cancelled),
        "interrupted": ("Run interrupted", is_open & stalled),
    }


class StatusFilter(ConditionFilter):
    title = "status"
    parameter_name = "status__exact"

    def conditions(self) -> dict[str, tuple[str, Any]]:
        return _states()


@admin.register(Submission)
class SubmissionAdmin(StartingAdmin):
    """Staff can hide an entry or start one, and cannot edit a score."""

    list_display = ["name", "table", "suite", "owner", "state", "rules_score", "visible", "opened"]
    list_filter = ["table", SuiteFilter, StatusFilter, "hidden"]
    list_select_related = ["owner"]
    search_fields = ["name", "model", "organisation", "owner__username"]
    id_fields = ("id", "run__id")
    search_help_text = "A name, model, organisation or owner, or the start of the id of an entry or its run."
    ordering = ["-id"]
    actions = ["hide", "show"]
    fields = ["name", "model", "organisation", "link", "table", "owner", "suite", "versions", "state", "visible"]
    fields += ["progress", "run", "rules_score", "judge_score", "perfect", "tokens_per_case", "cost"]
    fields += ["created_at", "finished_at", "page"]
    change_list_template = "admin/leaderboard/submissions.html"
    change_form_template = "admin/leaderboard/submission.html"
    start_form, start_title = VerifiedEntryForm, "Start a verified entry"
    started_message = "The workers will play it, and publish it when every case is played."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        label = Case(*(When(condition, then=Value(label)) for label, condition in _states().values()))
        return super().get_queryset(request).defer("tasks", "breakdown").annotate(state_label=label)

    def create_run(self, form: VerifiedEntryForm, user_id: int | None) -> Run:
        return create_entry(form.spec, form.details, started_by_id=user_id)

    def record_of(self, run: Run) -> Submission:
        return run.submission

    def buttons(self, request: HttpRequest, record: Submission) -> dict[str, str]:
        if not self.has_act_permission(request):
            return {}
        return {"show": "Show on the board again"} if record.hidden else {"hide": "Hide from the board"}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        entry = context["original"]
        if entry.run and entry.state_label not in ("Open", "Finished"):
            context["trouble"] = format_html(
                '{}, so this entry is not published. <a href="{}">Open its run</a> to resume it. {}',
                entry.state_label,
                reverse("admin:evaluations_run_change", args=[entry.run_id]),
                state_of(entry.run)[1],
            )
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(ordering="state_label", description="status")
    def state(self, submission: Any) -> str:
        return submission.state_label

    @admin.display(ordering="score", description="score")
    def rules_score(self, submission: Submission) -> str:
        return "-" if submission.score is None else score_text(submission.score)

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

    @admin.action(description="Hide from the board, with their transcripts", permissions=["act"])
    def hide(self, request: HttpRequest, queryset: QuerySet[Submission]) -> None:
        self._set_hidden(request, queryset, True, "Hidden")

    @admin.action(description="Show on the board again", permissions=["act"])
    def show(self, request: HttpRequest, queryset: QuerySet[Submission]) -> None:
        self._set_hidden(request, queryset, False, "Shown again")

    def _set_hidden(self, request: HttpRequest, queryset: QuerySet[Submission], hidden: bool, done: str) -> None:
        chosen = list(queryset)
        services.set_hidden([submission.id for submission in chosen], hidden)
        for submission in chosen:
            self.log_change(request, submission, done)
        self.message_user(request, f"{done}: {len(chosen)}.", messages.SUCCESS)
