import hashlib
import secrets
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin.helpers import AdminForm
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse

from deskbench.errors import DeskbenchError
from episodes.admin_search import SearchedAdmin
from episodes.permissions import staff_may
from evaluations.models import Run
from evaluations.receipts import create_once
from evaluations.services import start_run


class StartingAdmin(SearchedAdmin):
    """Its add page starts a run. A run may cost money, so a form that is sent twice starts one."""

    start_form: type[forms.Form]
    start_title: str
    started_message: str

    def create_run(self, form: Any, user_id: int | None) -> Run:
        raise NotImplementedError

    def record_of(self, run: Run) -> Model:
        return run

    def has_add_permission(self, request: HttpRequest) -> bool:
        return staff_may(request.user, "add", self.model)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = self.start_form(request.POST if request.method == "POST" else None)
        form_id = request.POST.get("form_id") or secrets.token_hex(16)
        if form.is_valid():
            try:
                return self._start(request, form, form_id)
            except DeskbenchError as error:
                form.add_error(None, str(error))
        context = {
            **self.admin_site.each_context(request),
            "title": self.start_title,
            "opts": self.opts,
            "form_id": form_id,
            "list_url": self.keeping_filters(request, self.page_url("changelist")),
            "adminform": AdminForm(form, [(None, {"fields": list(form.fields)})], {}),  # type: ignore[arg-type]
        }
        return TemplateResponse(request, "admin/start.html", context)

    def _start(self, request: HttpRequest, form: forms.Form, form_id: str) -> HttpResponse:
        # With its values, since going back to a form and changing it asks for another run.
        sent = repr((request.user.pk, request.path, form_id, form.cleaned_data))
        digest = hashlib.sha256(sent.encode()).hexdigest()
        run, is_new = create_once(digest, lambda: self.create_run(form, request.user.pk))
        record = self.record_of(run)
        if is_new:
            start_run(run)
            self.log_addition(request, record, "Started")
            self.message_user(request, self.started_message, messages.SUCCESS)
        else:
            self.message_user(request, "This form was sent twice, and started once.", messages.SUCCESS)
        return HttpResponseRedirect(self.keeping_filters(request, self.page_url("change", record.pk)))
