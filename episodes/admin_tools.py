"""Parts shared by every app's admin."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.defaultfilters import floatformat
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from episodes.permissions import staff_may
from episodes.transcript.facts import lay_out

MOST_LISTED = 10_000


class _MoreThan(int):
    """A count that stopped short. It says so wherever the admin prints it."""

    def __str__(self) -> str:
        return f"{int(self):,}+"


class CappedPaginator(Paginator):
    """Counts no further than `MOST_LISTED`, so a list costs the same at any size. Filters reach the rest."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        found = rows.order_by().values("pk")[: MOST_LISTED + 1].count()
        return _MoreThan(MOST_LISTED) if found > MOST_LISTED else found

    @property
    def is_capped(self) -> bool:
        return isinstance(self.count, _MoreThan)

    def page(self, number: Any) -> Page:
        """An action can empty a filtered list's last page, and Django would then drop the filters."""
        return super().page(min(number, self.num_pages) if isinstance(number, int) else number)


class _List(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        self.page_num = min(self.page_num, self.paginator.num_pages)


class ReadOnlyAdmin(admin.ModelAdmin):
    """Records that nobody may edit. Reading them and each action need a permission."""

    change_list_template = "admin/record_list.html"
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50

    read_with: type[Model] | None = None
    """Whoever may view this other model may view these records too."""

    class Media:
        css = {"all": ["episodes/transcript.css", "episodes/admin.css"]}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return any(staff_may(request.user, "view", model) for model in (self.model, self.read_with) if model)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_act_permission(self, request: HttpRequest) -> bool:
        """Django's `change` permission allows a model's actions, and never an edit."""
        return staff_may(request.user, "change", self.model)

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return _List

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """A record's own page sends its actions here, and names itself in `back`."""
        action = request.POST.get("action")
        if action in (self.actions or ()) and action not in self.get_actions(request):
            raise PermissionDenied
        response = super().changelist_view(request, extra_context)
        back = request.POST.get("back")
        if back and response.status_code == 302 and url_has_allowed_host_and_scheme(back, allowed_hosts=None):
            return HttpResponseRedirect(back)
        return response

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["list_url"] = self.keeping_filters(request, self.page_url("changelist"))
        context["buttons"] = self.buttons(request, context["original"])
        return super().render_change_form(request, context, *args, **kwargs)

    def buttons(self, request: HttpRequest, record: Any) -> dict[str, str]:
        """The label of each action that this user can usefully take on this record."""
        return {}

    def page_url(self, page: str, *args: Any) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{page}", args=args)

    def keeping_filters(self, request: HttpRequest, url: str) -> str:
        context: Any = {"opts": self.opts, "preserved_filters": self.get_preserved_filters(request)}
        return add_preserved_filters(context, url)


def laid_out(facts: dict[str, Any] | None) -> str:
    """A JSON field as names, values and tables."""
    return render_to_string("admin/facts.html", {"facts": lay_out(facts or {})})


def score_text(score: float) -> str:
    """Rounded as the pages round it: Python's own format would round 0.3125 the other way."""
    return floatformat(score, 3)
