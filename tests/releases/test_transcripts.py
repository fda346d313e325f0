"""A released version of a task never changes: its cases, words, rewards, grades and rubrics are pinned."""

import pytest

from deskbench.desk import Case
from tests.releases.pinned import RELEASES, assert_holds, read_lines, released_task
from tests.releases.transcript import transcribe

TASKS = [
    pytest.param(release, task, id=f"{release}-{task['id']}@{task['version']}")
    for release in RELEASES
    for task in read_lines(release, "tasks.jsonl")
]


@pytest.mark.parametrize("with_trial_version", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("release", "pinned"), TASKS)
def test_the_same_seeds_and_actions_get_the_same_cases_words_rewards_and_grades(
    release, pinned, with_trial_version, upgrade
):
    if with_trial_version:
        upgrade()
    desk, task = released_task(pinned["id"], pinned["version"])
    assert desk.name == pinned["desk"]
    assert (task.max_steps, task.mix, task.judged) == (pinned["max_steps"], pinned["mix"], pinned["judged"])
    kinds = set()
    for then in read_lines(release, f"transcripts/{pinned['id']}@{pinned['version']}.jsonl"):
        where = f"{task.id}, seed {then['seed']}, {then['player']}"
        case = Case(pinned["id"], pinned["version"], then["kind"], then["facts"])
        assert desk.new_case(task.id, then["seed"]) == case, where
        kinds.add(case.kind)
        sent = iter([turn["sent"] for turn in then["turns"][1:]])
        # An episode that runs on past its pinned end is played out, so that the first difference can be shown.
        now = transcribe(desk, task, case, lambda _, sent=sent: next(sent, desk.action_from_text("")))
        for number, (new, old) in enumerate(zip(now.pop("turns"), then["turns"], strict=True)):
            assert_same(new, old, "state", f"{where}, turn {number}")
        assert_same(now, then, "revealed", where)
    assert kinds == set(task.mix)


def assert_same(now, then, state, where):
    """The state may gain fields. All else is what an agent sees or earns, and must be exact."""
    assert_holds(now.pop(state), then[state], f"{where}: {state}")
    assert now == {key: then[key] for key in now}, where
