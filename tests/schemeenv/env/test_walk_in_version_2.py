"""What version 2 pays, hides and sends to a model."""

import json
from os.path import commonprefix
from pathlib import Path
from statistics import mean

import pytest

from deskbench.agents.model import chat_messages
from deskbench.rollout import play, replay
from schemeenv.env.desk import SchemeDesk
from schemeenv.env.files.rulebooks import read_rulebooks
from tests.schemeenv.env.straying import straying_rollouts
from tests.schemeenv.env.test_walk_in_grading import CONDITIONS, MATERIAL, PROOF, tailor

RULEBOOK = Path(__file__).parents[3] / "examples/rulebook.yaml"


@pytest.fixture(scope="module")
def own_desk():
    return SchemeDesk(read_rulebooks([RULEBOOK]))


def second(case):
    return case._replace(task_version=2)


def oracle_rollouts(desk, task_id, count):
    return [play(desk, desk.new_case(task_id, seed), desk.baselines["oracle"].make(0)) for seed in range(count)]


def test_only_walk_in_has_a_new_version(desk):
    assert [list(desk.versions(task_id)) for task_id in desk.tasks] == [[1], [1], [1], [1], [1, 2]]


@pytest.mark.parametrize("task_id", ["walk_in", "district_schemes"])
def test_the_last_step_pays_the_score_that_version_1_gives(own_desk, task_id):
    (first_desk,), outcomes = own_desk.earlier, set()
    for seed, rollout in straying_rollouts(own_desk, task_id, 400):
        verdict = own_desk.grade(rollout.state)
        assert rollout.rewards == [0] * (len(rollout.rewards) - 1) + [verdict.score]
        assert rollout.observations[-1]["grader_score"] == verdict.score
        assert sum(item.weight * item.score for item in verdict.criteria) == pytest.approx(verdict.score)
        old_case = first_desk.new_case(task_id, seed)
        assert old_case[2:] == own_desk.new_case(task_id, seed)[2:]
        old = replay(own_desk, old_case, rollout.actions)
        then = own_desk.grade(old.state)
        assert (then.score, then.outcome, then.flags) == (verdict.score, verdict.outcome, verdict.flags)
        assert (
            old.observations[-1]["metadata"]["noise_queries"] == rollout.observations[-1]["metadata"]["noise_queries"]
        )
        outcomes.add(verdict.outcome)
    assert {"timeout", "optimal", "wrong_rejection"} <= outcomes


def test_twenty_invalid_steps_end_on_0(desk, run):
    assert run(tailor(), *["dance"] * 20).rewards[-1] == 1.52
    rollout = run(second(tailor()), *["dance"] * 20)
    assert rollout.rewards == [0] * 20 and desk.grade(rollout.state).truncated


def test_an_open_episode_does_not_tell_a_free_query_from_noise(desk, run):
    def shown(case):
        rollout = run(case, *CONDITIONS, "ask has_esic")
        state, last = rollout.state, rollout.observations[-1]
        told = rollout.rewards, last["metadata"], desk.remark(state), desk.describe_state(state, False)["noise_queries"]
        return state.noise, told

    # With a pucca house PMAY fails, so ESIC still matters to PM_SYM.
    noisy, free = tailor(), tailor(has_pucca_house=True)
    assert shown(noisy)[1] != shown(free)[1]
    (noise, told), (no_noise, told_when_free) = shown(second(noisy)), shown(second(free))
    assert (noise, no_noise) == (1, 0) and told == told_when_free


def test_invalid_and_repeated_steps_are_counted_at_once(desk, run):
    rollout = run(second(tailor()), "dance", "ask age")
    metadata = rollout.observations[-1]["metadata"]
    assert (metadata["noise_queries"], metadata["redundant_queries"]) == (1, 1)
    assert desk.remark(rollout.state).notes == {"query": "redundant"}


@pytest.mark.parametrize(
    ("case", "steps", "explanation"),
    [
        (
            tailor(),
            ["reject"],
            "Rejected without ruling out PMMVY, PMAY, PM-SYM, AYUSHMAN-BHARAT, NFSA and E-SHRAM. "
            "The right decision was to approve PMAY, the first scheme whose conditions hold.",
        ),
        (
            tailor(MATERIAL),
            [*PROOF[:-1], "approve PMAY"],
            "Approved PMAY without seeing the income certificate. The right decision was to escalate: the income "
            "certificate would have shown an income of ₹6,000, above the limit of ₹5,999 for PMAY.",
        ),
        (
            tailor(),
            [*["dance"] * 9, "ask age", *PROOF, "ask has_esic", "approve PMAY"],
            "Approved PMAY, the best scheme, on full evidence. "
            "Step 18 had no bearing on any scheme still open (−0.08). "
            "Steps 1 to 9 could not be played (−0.72). Step 10 asked for what had already been given (−0.05). "
            "A decision that scores keeps at least 0.30.",
        ),
    ],
)
def test_explanations(desk, run, case, steps, explanation):
    assert desk.grade(run(second(case), *steps).state).explanation == explanation


def test_a_chat_is_short_and_still_gives_every_fact(desk):
    lengths = []
    for rollout in oracle_rollouts(desk, "walk_in", 300):
        turns = [desk.describe_observation(observation) for observation in rollout.observations]
        lengths.append(sum(map(len, turns)))
        for name, value in rollout.observations[-1]["known_profile"].items():
            assert f"{name} = {value}" in "\n".join(turns)
        assert "circular" not in turns[0]
        assert all(name in rollout.observations[0]["instructions"] for name in rollout.observations[0]["missing_data"])
    assert mean(lengths) < max(lengths) <= 1200


@pytest.mark.parametrize("task_id", ["walk_in", "district_schemes"])
def test_each_version_words_its_own_chat_on_the_newest_desk(own_desk, task_id):
    old, new = (own_desk.start(each.new_case(task_id, 1))[1] for each in (*own_desk.earlier, own_desk))
    assert own_desk.describe_observation(old).endswith(f"\nmissing_data: {json.dumps(old['missing_data'])}")
    assert "missing_data" not in own_desk.describe_observation(new)
    assert (list(old), old["known_profile"], old["missing_data"]) == (
        list(new),
        new["known_profile"],
        new["missing_data"],
    )


def test_cases_share_most_of_the_first_prompt(desk):
    openings = [desk.start(desk.new_case("walk_in", seed))[1] for seed in range(300)]
    chats = [chat_messages(desk, [(opening, {}, None)])[:2] for opening in openings]
    prompts = ["\n".join(message["content"] for message in chat) for chat in chats]
    assert len(commonprefix(prompts)) >= 0.85 * max(map(len, prompts))  # noqa: RUF071 (these are not paths)
