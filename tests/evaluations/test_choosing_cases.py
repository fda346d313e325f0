"""`--kind`, `--level`, `--language` and `--failures-of`."""

import pytest
from django.core.management import CommandError

from deskbench.errors import Conflict, InvalidRequest
from deskbench.registry import find_task
from episodes.models import Episode, Persona
from evaluations.bundles import check_comparable
from evaluations.comparison import compare
from evaluations.creation import create_run
from evaluations.models import Run
from evaluations.services import cancel_run
from evaluations.spec import RunSpec
from tests.evaluations.in_process import command, played

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("tagged_desk")]
PAYOUT = {"tasks": ["payout"], "cases": 6}


def seeds(attempts):
    return sorted(attempts.values_list("seed", flat=True))


def test_a_kind_narrows_a_suite_to_the_tasks_that_have_it():
    run = create_run(RunSpec(agent="oracle", kinds=["reject", "harmless_conflict"], cases=12))
    assert (list(run.task_versions), run.size) == (["walk_in"], 12)
    desk = find_task("walk_in")[0]
    assert {desk.new_case("walk_in", seed).kind for seed in seeds(run.attempts)} == {"reject", "harmless_conflict"}


def test_a_kind_narrows_an_imported_set():
    desk, task = find_task("walk_in")
    for position, kind in enumerate(["reject", "approve_pmay", "reject"]):
        names = {"environment": desk.name, "task_id": task.id, "task_version": task.version, "kind": kind}
        Persona.objects.create(**names, facts={}, collection="office", position=position)
    assert create_run(RunSpec(agent="oracle", split="office", kinds=["reject"])).size == 2
    with pytest.raises(InvalidRequest, match="cases are fixed"):
        create_run(RunSpec(agent="oracle", split="office", level=1))


def test_the_level_and_the_language_reach_every_episode_and_a_replay_of_the_failures():
    first = played("wages_only", **PAYOUT, level=1, language="hi")
    again = played("oracle", failures_of=first.id.hex[:8])
    assert (again.size, again.case_options) == (3, {"level": 1, "language": "hi"})
    assert set(Episode.objects.values_list("opening", flat=True)) == {"मेरा पैसा दीजिए।"}
    assert [persona.facts["level"] for persona in Persona.objects.all()] == [1] * 9


def test_the_failures_are_the_cases_below_one_each_once_and_never_the_unscored():
    first = played("wages_only", **PAYOUT, repeats=2)
    lost = first.attempts.filter(kind="pension").first().case
    first.attempts.filter(case=lost).update(status="unscored", score=None, cause="provider")
    again = played("oracle", failures_of="wages_only")
    assert seeds(again.attempts) == seeds(first.attempts.filter(score=0, repeat=1))
    assert (again.size, again.failures_of, compare(again, first)["difference"]) == (2, first.id, 1)
    assert create_run(RunSpec(agent="oracle", failures_of=str(first.id), cases=1)).size == 1


def test_failures_are_played_under_the_version_that_failed():
    first = played("random", tasks=["walk_in@1"], cases=2)
    assert create_run(RunSpec(agent="oracle", failures_of=str(first.id))).task_versions == {"walk_in": 1}


def test_languages_may_be_compared_but_levels_may_not_and_neither_share_a_bundle():
    english, hindi = (played("wages_only", **PAYOUT, language=language) for language in ("en", "hi"))
    assert "The languages differ: en for A, and hi for B." in command("compare", english.id, hindi.id)
    with pytest.raises(InvalidRequest, match="one bundle"):
        check_comparable([english, hindi])
    with pytest.raises(Conflict, match="different levels"):
        compare(english, played("oracle", **PAYOUT, level=2))


def test_each_choice_that_cannot_be_played_names_its_cause_and_leaves_no_run():
    played("oracle", **PAYOUT)
    played("wages_only", **PAYOUT)
    waiting = create_run(RunSpec(agent="random", **PAYOUT))
    for arguments, cause in {
        "--task payout --kind wages": "no case of the kind 'wages'. Valid for payout: pension, wage",
        "--task payout --task walk_in --kind wage": "walk_in has none of these kinds",
        "--task payout --level 9": "no level 9. Valid: 1, 2",
        "--task payout --language fr": "Valid: en, hi",
        "--suite hard --level 1": "walk_in does not take the option `level`",
        "--failures-of oracle": "no case that scored below 1",
        "--failures-of random": "is still pending",
        "--failures-of nobody": "Unknown run",
        "--failures-of wages_only --suite hard": "leave out `suite`",
        "--failures-of wages_only --kind wage": "failed no case of the kind 'wage'",
        "--failures-of wages_only --task walk_in": "failed no case of 'walk_in'",
        "--failures-of wages_only --publish": "leave out --failures-of",
        "--kind reject --publish": "leave out --kind",
        "--fail-under 80": "from 0 to 1",
        "--fail-under nan": "from 0 to 1",
    }.items():
        with pytest.raises(CommandError, match=cause) as refusal:
            command("eval", "--agent", "oracle", *arguments.split())
        assert (refusal.value.returncode, Run.objects.count()) == (2, 3)
    cancel_run(waiting)
    with pytest.raises(CommandError, match="leave out --level"):
        command("eval", "--resume", waiting.id, "--level", 1)
