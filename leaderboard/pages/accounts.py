import secrets
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.paginator import Paginator
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from episodes.keys import create_key, revoke_keys
from episodes.models import PlayAllowance
from episodes.play.allowance import episodes_left
from leaderboard import services
from leaderboard.forms import KeyForm, SignInForm, SignUpForm
from leaderboard.pages.common import site_url
from leaderboard.ranking import standings
from leaderboard.throttle import limit_password_change, limit_sign_in, limit_sign_up

MAX_KEYS = 20
_SUBMISSIONS_PER_PAGE = 20
_KEY_ORDER = "key_order"

sign_in = limit_sign_in(LoginView.as_view(template_name="leaderboard/sign_in.html", form_class=SignInForm))


class _ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "leaderboard/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


change_password = limit_password_change(_ChangePassword.as_view())


@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
@limit_sign_up
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.DESKBENCH_SIGNUP:
        reason = "Sign-up is closed on this site. Ask its operator for an account."
        return render(request, "leaderboard/refused.html", {"reason": reason}, status=403)
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
                PlayAllowance.objects.create(owner=user)
        except IntegrityError:
            form.add_error("username", "That name has just been taken.")
        else:
            login(request, user)
            return redirect("account")
    return render(request, "leaderboard/sign_up.html", {"form": form})


@never_cache
@login_required
@require_http_methods(["GET", "POST"])
def account_page(request: Any) -> HttpResponse:
    if request.method == "POST":
        return _order_key(request)
    keys = request.user.api_keys.filter(revoked_at=None).order_by("-id")
    new_key = _make_ordered_key(request, keys.count()) if "key" in request.GET else None
    submissions = request.user.submissions.defer("breakdown").order_by("-number")
    page = Paginator(submissions, _SUBMISSIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "api_keys": keys,
        "new_key": new_key,
        "episodes_left": episodes_left(request.user),
        "daily_episodes": settings.DESKBENCH_DAILY_EPISODES,
        "page": page,
        "rows": standings(list(page)),
        "site": site_url(request),
    }
    return render(request, "leaderboard/account.html", context)


def _order_key(request: HttpRequest) -> HttpResponse:
    """The page that this leads to makes the key and shows it, once.

    So a reload or Back repeats no POST, and the key itself is never kept in a session or a cookie.
    """
    form = KeyForm(request.POST)
    if not form.is_valid():
        messages.error(request, "A key's name is one line of at most 100 characters.")
        return redirect("account")
    request.session[_KEY_ORDER] = order = {"id": secrets.token_hex(8), "name": form.cleaned_data["name"]}
    return redirect(f"{reverse('account')}?key={order['id']}")


def _make_ordered_key(request: Any, in_use: int) -> str | None:
    if request.session.get(_KEY_ORDER, {}).get("id") != request.GET["key"]:
        messages.info(request, "A key is shown only once. If you did not copy it, revoke it and make another.")
        return None
    name = request.session.pop(_KEY_ORDER)["name"]
    if in_use >= MAX_KEYS:
        messages.error(request, f"An account has at most {MAX_KEYS} keys. Revoke one first.")
        return None
    return create_key(request.user, name)


@login_required(redirect_field_name=None)
@require_POST
def revoke_key(request: Any, id: int) -> HttpResponse:
    key = get_object_or_404(request.user.api_keys, id=id)
    revoke_keys(request.user.api_keys.filter(id=id))
    messages.success(request, f"The key ending in {key.hint} is revoked.")
    return redirect("account")


@login_required(redirect_field_name=None)
@require_POST
def finish(request: Any, id: UUID) -> HttpResponse:
    return redirect(services.finish_submission(get_object_or_404(request.user.submissions, id=id).id))
