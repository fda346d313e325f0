from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from episodes.admin_tools import ReadOnlyAdmin
from episodes.keys import revoke_keys
from episodes.models import ApiKey, Persona


class GradeAdmin(ReadOnlyAdmin):
    """Where the judge's prompt and raw answer are read."""

    list_display = ["id", "episode", "source", "status", "score", "model", "error"]
    list_filter = ["source", "status"]
    list_select_related = ["episode"]
    ordering = ["-id"]


class ImportedPersonaAdmin(ReadOnlyAdmin):
    """A generated persona is read with its episode, which knows whether it may be shown yet."""

    list_display = ["collection", "position", "task_id", "kind"]
    ordering = ["collection", "position"]
    search_fields = ["collection"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Persona]:
        return super().get_queryset(request).filter(position__isnull=False)


class ApiKeyAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "owner", "created_at", "revoked_at"]
    list_select_related = ["owner"]
    exclude = ["digest"]
    search_fields = ["owner__username", "name"]
    actions = ["revoke"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Or no account that has a key could be deleted.
        return request.user.has_perm("episodes.delete_apikey")

    @admin.action(description="Revoke", permissions=["view"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        self.message_user(request, f"Revoked: {revoke_keys(keys)}.")
