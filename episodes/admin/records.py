from typing import Any

from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from episodes.admin_search import SearchedAdmin
from episodes.admin_tools import laid_out
from episodes.keys import revoke_keys
from episodes.models import ApiKey, Grade, Persona
from episodes.permissions import staff_may


class GradeAdmin(SearchedAdmin):
    """Where the judge's prompt and raw answer are read."""

    list_display = ["id", "episode", "source", "status", "score", "counts", "dated", "model", "error"]
    list_filter = ["source", "status"]
    list_select_related = ["episode"]
    ordering = ["-id"]
    fields = [
        *("episode", "source", "status", "score", "counts", "outcome", "explanation", "flags"),
        *("shown_criteria", "shown_details", "created_at", "finished_at", "model", "rubric_version", "error"),
        *("tries", "not_before", "by_staff", "prompt", "raw_answer", "prompt_tokens", "completion_tokens"),
    ]
    search_fields = ["model", "error"]
    id_fields = ("episode__id",)
    search_help_text = "The judge's model, words of an error, or the start of an episode's id."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Grade]:
        later = Grade.objects.filter(episode=OuterRef("episode"), id__gt=OuterRef("id"), status=Grade.Status.DONE)
        return super().get_queryset(request).annotate(is_replaced=Exists(later))

    @admin.display(description="the one that counts")
    def counts(self, grade: Any) -> str:
        return "yes" if grade.status == Grade.Status.DONE and not grade.is_replaced else "no"

    @admin.display(description="date")
    def dated(self, grade: Grade) -> str:
        return f"{grade.finished_at or grade.created_at:%Y-%m-%d %H:%M:%S}"

    @admin.display(description="criteria")
    def shown_criteria(self, grade: Grade) -> str:
        return laid_out(grade.criteria)

    @admin.display(description="details")
    def shown_details(self, grade: Grade) -> str:
        return laid_out(grade.details)


class ImportedPersonaAdmin(SearchedAdmin):
    """A generated persona is read with its episode, which knows whether it may be shown yet."""

    list_display = ["collection", "position", "task_id", "kind"]
    ordering = ["collection", "position"]
    fields = ["collection", "position", "environment", "task_id", "task_version", "kind", "seed", "shown_facts"]
    search_fields = ["collection"]
    search_help_text = "The name of a set."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Persona]:
        return super().get_queryset(request).filter(position__isnull=False)

    @admin.display(description="facts")
    def shown_facts(self, persona: Persona) -> str:
        return laid_out(persona.facts)


class ApiKeyAdmin(SearchedAdmin):
    list_display = ["__str__", "owner", "created_at", "revoked_at"]
    list_select_related = ["owner"]
    exclude = ["digest"]
    search_fields = ["owner__username", "name", "hint"]
    search_help_text = "An owner, a key's name or its last four characters."
    actions = ["revoke"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        if obj is not None and obj.owner.is_superuser and not _is_superuser(request):
            return False
        # Or no account that has a key could be deleted.
        return staff_may(request.user, "delete", ApiKey)

    @admin.action(description="Revoke", permissions=["act"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        if not _is_superuser(request) and keys.filter(owner__is_superuser=True).exists():
            refusal = "Only a superuser may revoke a superuser's key. No key was revoked."
            self.message_user(request, refusal, messages.ERROR)
            return
        for key in keys.filter(revoked_at=None):
            self.log_change(request, key, "Revoked")
        self.message_user(request, f"Revoked: {revoke_keys(keys)}.")


def _is_superuser(request: HttpRequest) -> bool:
    return getattr(request.user, "is_superuser", False)
