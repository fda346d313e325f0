"""Submissions for tests that run in this process."""

from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.utils import timezone

from deskbench.rollout import play as play_case
from deskbench_config.operators import make_operator
from episodes.models import Episode
from episodes.play.calls import WORKER, StepCall
from episodes.play.service import play
from episodes.replay import desk_of
from leaderboard import services
from leaderboard.models import Submission
from leaderboard.suites import current_versions, read_versions

CASES = 4
"""For each task, in these tests."""


def account(name, **fields):
    """Staff are operators, as `create-key --staff` makes them."""
    user = User.objects.filter(username=name).first() or User.objects.create_user(name, password="tea for 2", **fields)
    if fields.get("is_staff"):
        make_operator(user)
    return user


def play_out(submission, agent=lambda index: "oracle", reply=None):
    """`agent` names the baseline for each index; None leaves that case unplayed. Returns each task's scores."""
    calls, scores = [], {}
    for episode in Episode.objects.filter(group=submission.id).select_related("persona").order_by("position"):
        desk, score = desk_of(episode), 0.0
        if name := agent(episode.position):
            policy = (lambda _: reply) if reply else desk.baselines[name].make(episode.position)
            rollout = play_case(desk, episode.persona.case, policy)
            calls += [StepCall(str(episode.id), action) for action in rollout.actions]
            score = desk.grade(rollout.state).score
        scores.setdefault(episode.task_id, []).append(score)
    assert not [result for result in async_to_sync(play.batch)(WORKER, None, calls) if "error" in result]
    return scores


def played(owner="asha", suite="hard", agent=lambda index: "oracle", reply=None, **details):
    submission = services.open_submission(account(owner), suite, **{"name": "An entry", **details})
    play_out(submission, agent, reply)
    return services.finish_submission(submission.id)


def row(name, score, reach=0.05, table="community", suite="hard", owner="asha", save=True, **fields):
    """A finished entry with the given figures, and no episodes."""
    versions = fields.pop("versions", current_versions(suite))
    figures = {"n": 100, "mean": score, "ci95": [max(score - reach, 0), min(score + reach, 1)], "steps": 5.0}
    if table == "community":
        fields["owner"] = owner = account(owner) if isinstance(owner, str) else owner
        if "number" not in fields:
            fields["number"] = owner.submissions.count() + 1
    defaults = {"steps": 5.0, "tasks": dict.fromkeys(read_versions(versions), figures), "finished_at": timezone.now()}
    entry = Submission(name=name, table=table, suite=suite, versions=versions, score=score, **defaults | fields)
    entry.status, entry.cases, entry.played, (entry.low, entry.high) = "finished", 200, 200, figures["ci95"]
    entry.breakdown = {"kinds": [], "faults": []}
    if save:
        entry.save()
    return entry
