from dataclasses import replace

import pytest

from deskbench.cases import MAX_SEED, find_case, is_held_back, split_seed
from deskbench.client import Env, VectorEnv
from deskbench.errors import InvalidRequest
from deskbench.registry import every_version, find_task

WALK_IN = find_task("walk_in")[0]


@pytest.mark.parametrize(("desk", "task"), every_version(), ids=lambda item: getattr(item, "id", ""))
def test_every_kind_can_be_asked_for_at_every_level_and_its_seed_gives_the_case_again(desk, task):
    for options in [{}, *({"level": level} for level in task.options.get("level", ()))]:
        for kind in task.mix:
            case, seed = find_case(desk, task.id, 3, options | {"kind": kind})
            assert case.kind == kind
            assert case == desk.new_case(task.id, seed, **options)
            assert find_case(desk, task.id, seed, options | {"kind": kind}) == (case, seed)


def test_neighbours_get_different_cases_and_never_one_of_another_split():
    def found(seed):
        return find_case(WALK_IN, "walk_in", seed, {"kind": "reject"})[1]

    for split, following in (("train", split_seed("dev", 0)), ("dev", split_seed("test", 0)), ("test", MAX_SEED + 1)):
        seeds = {found(split_seed(split, index)) for index in range(30)}
        assert len(seeds) == 30
        assert all(split_seed(split, 0) <= seed < following for seed in seeds)
        assert {is_held_back(seed) for seed in seeds} == {split == "test"}
    assert found(0) < split_seed("train", 0) < found(MAX_SEED) <= MAX_SEED


def test_the_search_is_pinned():
    assert (
        find_case(WALK_IN.at_version("walk_in", 1), "walk_in", 7, {"kind": "harmless_conflict"})[1]
        == 514600708811794416
    )


def test_a_group_plays_one_case_of_the_kind():
    seed = find_case(WALK_IN, "walk_in", 7, {"kind": "harmless_conflict"})[1]
    assert seed != 7
    assert VectorEnv(2).reset("walk_in", seed=7, kind="harmless_conflict") == [Env().reset("walk_in", seed=seed)] * 2


def test_an_unknown_kind_is_refused_with_the_valid_ones():
    with pytest.raises(InvalidRequest) as refusal:
        Env().reset("walk_in", kind="scam")
    assert str(refusal.value) == f"walk_in has no kind 'scam'. Valid: {', '.join(WALK_IN.tasks['walk_in'].mix)}."


@pytest.mark.parametrize(("share", "cause"), [(0.5, "no case of lost in 100 seeds"), (0, "has no kind 'lost'")])
def test_a_kind_that_the_desk_never_makes_ends_the_search(monkeypatch, share, cause):
    task = WALK_IN.tasks["missing_data"]
    monkeypatch.setattr(WALK_IN, "tasks", {task.id: replace(task, mix={**task.mix, "lost": share})})
    with pytest.raises(InvalidRequest, match=cause):
        find_case(WALK_IN, task.id, 0, {"kind": "lost"})
