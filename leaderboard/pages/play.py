"""Play it yourself: plain forms in front of the play service."""

from uuid import UUID

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from deskbench.errors import Conflict, InvalidRequest
from deskbench.options import Base, read_options
from deskbench.registry import all_tasks, find_task
from episodes.models import Episode
from episodes.play.calls import Caller, StepCall
from episodes.play.service import play
from episodes.play.stored import StoredEpisode
from episodes.selectors import with_transcripts
from episodes.transcript import transcript_context
from leaderboard.pages import controls
from leaderboard.pages.common import explains_refusals


def _caller(request: HttpRequest) -> Caller | None:
    if request.user.is_anonymous and settings.DESKBENCH_ACCESS == "keys":
        return None
    return Caller(request.user.pk, request.user.is_staff)


@require_http_methods(["GET", "POST"])
@explains_refusals
def start_play(request: HttpRequest, task_id: str) -> HttpResponse:
    if task_id not in all_tasks():
        raise Http404
    if request.method == "GET":
        return redirect("task", task_id)
    if (caller := _caller(request)) is None:
        return redirect_to_login(reverse("task", args=[task_id]))
    reply = async_to_sync(play.reset)(caller, Base(find_task(task_id)[0], task_id), read_options({}))
    return redirect("play", reply["episode_id"])


@never_cache
@require_http_methods(["GET", "POST"])
@explains_refusals
def play_page(request: HttpRequest, id: UUID) -> HttpResponse:
    if (caller := _caller(request)) is None:
        return redirect_to_login(request.path)
    practice = Episode.objects.filter(id=id, purpose=Episode.Purpose.PRACTICE)
    if not practice.exists():
        raise Http404
    stored = async_to_sync(play.load)(caller, str(id))
    if request.method == "POST":
        return _step(request, caller, stored)
    desk, observation = stored.in_play.setup.desk, stored.rollout.observations[-1]
    context = {
        **transcript_context(with_transcripts(practice).get()),
        "task": desk.tasks.get(stored.episode.task_id),
        "step_number": stored.in_play.step_count + 1,
        "instructions": observation["instructions"],
        "screen": controls.screen(observation),
        "buttons": controls.buttons(desk, observation),
        "fields": controls.fields(desk),
    }
    return render(request, "leaderboard/play.html", context)


def _step(request: HttpRequest, caller: Caller, stored: StoredEpisode) -> HttpResponse:
    """The form carries its step's number, so a double click plays once."""
    setup, number = stored.in_play.setup, request.POST.get("step_number", "")
    try:
        if not (number.isdecimal() and len(number) < 10 and int(number)):
            raise InvalidRequest("The form had no step number. Try again.")
        call = StepCall(setup.id, controls.read_action(setup.desk, request.POST), int(number))
        reply = async_to_sync(play.step)(caller, call)
    except (Conflict, InvalidRequest) as error:
        messages.error(request, str(error))
        return redirect("play", setup.id)
    return redirect(reverse("play", args=[setup.id]) + ("" if reply["done"] else "#move"))
