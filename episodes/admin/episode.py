from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, Q, QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse

from deskbench.errors import InvalidRequest
from episodes.admin.filters import JudgeFilter, ScoreFilter, TaskFilter
from episodes.admin_tools import ReadOnlyAdmin
from episodes.grades import request_regrade
from episodes.ids import parse_id
from episodes.models import Episode, Step
from episodes.transcript import transcript_context


class EpisodeAdmin(ReadOnlyAdmin):
    desk: str | None = None
    """A desk's own admin names it here, and lists only its episodes."""

    change_form_template = "admin/episodes/transcript.html"
    fields = ["id"]
    list_display = ["id", "task_id", "status", "outcome", "score", "step_count", "purpose", "owner", "begun"]
    list_filter = [TaskFilter, "status", ScoreFilter, JudgeFilter, "purpose", "created_at"]
    list_select_related = ["owner"]
    ordering = ["-id"]
    search_fields = ["label"]
    search_help_text = "The id of an episode, run or submission; an owner, task, outcome or label; or words said."
    actions = ["regrade"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Episode]:
        episodes = super().get_queryset(request)
        return episodes.filter(environment=self.desk) if self.desk else episodes

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Episode], search_term: str
    ) -> tuple[QuerySet[Episode], bool]:
        term = search_term.strip()[:200]
        if id := parse_id(term):
            return queryset.filter(Q(id=id) | Q(group=id)), False
        if not term:
            return queryset, False
        said = Step.objects.filter(Q(action__icontains=term) | Q(reply__icontains=term), episode=OuterRef("pk"))
        named = Q(owner__username=term) | Q(task_id=term) | Q(outcome=term) | Q(label__icontains=term)
        return queryset.filter(named | Q(id__istartswith=term) | Q(opening__icontains=term) | Exists(said)), False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        episode: Episode = context["original"]
        prefetch_related_objects([episode], "steps", "grades")
        context |= transcript_context(episode)
        context["title"] = "Transcript"
        context["can_regrade"] = settings.JUDGE_MODEL and episode.status == Episode.Status.FINISHED
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(ordering="id")
    def begun(self, episode: Episode) -> str:
        return f"{episode.created_at:%Y-%m-%d %H:%M:%S}"

    @admin.action(description="Ask the judge to grade again", permissions=["view"])
    def regrade(self, request: HttpRequest, episodes: QuerySet[Episode]) -> None:
        try:
            count = request_regrade(episodes)
        except InvalidRequest as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            self.message_user(request, f"Sent to the judge: {count}. It grades finished episodes of judged tasks only.")
