from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, Q, QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse

from deskbench.errors import InvalidRequest
from episodes.admin.filters import JudgeFilter, RulesFlagFilter, ScoreFilter, TaskFilter
from episodes.admin_search import SearchedAdmin, Term
from episodes.grades import request_regrade
from episodes.models import Episode, Grade, Step
from episodes.permissions import staff_may
from episodes.selectors import judged
from episodes.transcript import transcript_context


class EpisodeAdmin(SearchedAdmin):
    desk: str | None = None
    """A desk's own admin names it here, and lists only its episodes."""

    change_form_template = "admin/episodes/transcript.html"
    fields = ["id"]
    list_display = ["id", "task_id", "status", "outcome", "score", "step_count", "purpose", "owner", "begun"]
    list_filter = [TaskFilter, RulesFlagFilter, "status", ScoreFilter, JudgeFilter, "purpose", "created_at"]
    list_select_related = ["owner"]
    ordering = ["-id"]
    read_with = Episode
    search_fields = ["label", "opening", "=owner__username", "=task_id", "=outcome"]
    id_fields = ("id", "group")
    search_help_text = (
        'Words said or "a phrase"; an owner, task, outcome or label; '
        "or the start of the id of an episode, run or submission."
    )
    actions = ["regrade"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Episode]:
        episodes = super().get_queryset(request)
        return episodes.filter(environment=self.desk) if self.desk else episodes

    def matches(self, term: Term) -> Q:
        said = Step.objects.filter(term.within("action", is_json=True) | term.within("reply"), episode=OuterRef("pk"))
        return super().matches(term) | Q(Exists(said))

    def has_regrade_permission(self, request: HttpRequest) -> bool:
        return staff_may(request.user, "add", Grade)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        # A page that was opened while there was a judge may still ask, and is told why not.
        if request.method != "POST" and not settings.JUDGE_MODEL:
            actions.pop("regrade", None)
        return actions

    def buttons(self, request: HttpRequest, record: Episode) -> dict[str, str]:
        is_waiting = any(grade.status == Grade.Status.PENDING for grade in record.grades.all())
        gradable = judged(Episode.objects.filter(id=record.id, status=Episode.Status.FINISHED))
        if "regrade" not in self.get_actions(request) or is_waiting or not gradable.exists():
            return {}
        was_asked = any(grade.source == Grade.Source.JUDGE for grade in record.grades.all())
        return {"regrade": "Ask the judge again" if was_asked else "Ask the judge"}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        episode: Episode = context["original"]
        prefetch_related_objects([episode], "steps", "grades")
        context |= transcript_context(episode)
        context["title"] = "Transcript"
        context["may_read_grades"] = staff_may(request.user, "view", Grade)
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(ordering="id")
    def begun(self, episode: Episode) -> str:
        return f"{episode.created_at:%Y-%m-%d %H:%M:%S}"

    @admin.action(description="Ask the judge to grade again", permissions=["regrade"])
    def regrade(self, request: HttpRequest, episodes: QuerySet[Episode]) -> None:
        try:
            count = request_regrade(episodes)
        except InvalidRequest as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            message = f"Sent to the judge: {count}. It grades finished episodes of judged tasks only."
            self.message_user(request, message, messages.SUCCESS if count else messages.WARNING)
