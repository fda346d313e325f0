"""What the docs claim of every expert task. Each task's tests subclass `Proofs`. Most have a quick size and a slow."""

import json
from itertools import cycle, product
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbench.audit import audit_task
from deskbench.cases import draw_cases, draw_seeds, split_seed
from deskbench.desk import Case
from deskbench.expert.policies import PartlyRandom
from deskbench.expert.setting import LANGUAGES, LEVELS
from deskbench.registry import find_task
from deskbench.rollout import play, replay
from deskbench.tool_calls import describe_tools
from deskbench.wire import clean

ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


def sizes(quick, slow):
    return pytest.mark.parametrize(
        "size", [quick, pytest.param(slow, marks=[pytest.mark.slow, pytest.mark.timeout(3000)])]
    )


def cases(task_id, size, levels=LEVELS):
    """Every level in every language, and a quarter of them from `test`."""
    desk = find_task(task_id)[0]
    for number, (level, language) in zip(range(size), cycle(product(levels, LANGUAGES))):
        yield desk.new_case(task_id, split_seed("dev" if number % 4 else "test", number), level, language)


class Proofs:
    """A subclass gives `task_id`, the task's `skills` and its `oracle`."""

    @property
    def desk(self):
        return find_task(self.task_id)[0]

    def score(self, case, policy):
        return play(self.desk, case, policy).rewards[-1]

    @sizes(90, 10_000)
    def test_the_oracle_solves_every_case_with_steps_to_spare(self, size):
        for case in cases(self.task_id, size):
            rollout, level = play(self.desk, case, self.oracle()), case.facts["setting"]["level"]
            assert rollout.rewards == [0] * (len(rollout.actions) - 1) + [1]
            assert not any(observation["error"] for observation in rollout.observations)
            assert len(rollout.actions) * 1.5 <= self.desk.step_limits[level]
            assert level > 1 or len(rollout.actions) < 10

    @pytest.mark.slow
    @pytest.mark.timeout(3000)
    def test_every_baseline_is_within_its_bounds(self):
        assert [finding for finding in audit_task(self.desk, self.desk.task, 1000) if not finding.ok] == []

    @sizes(9, 500)
    def test_an_oracle_without_a_skill_loses_on_the_cases_tagged_with_it_and_no_others(self, size):
        seen = set()
        for case in cases(self.task_id, size, levels=(2, 4, 5)):
            tagged = self.desk.grade(self.desk.start(case)[0]).tags["skill"]
            assert [skill for skill in self.skills if self.score(case, self.oracle([skill])) < 1] == list(tagged)
            seen.update(tagged)
        assert seen == set(self.skills) if size > 100 else len(seen) > 4

    @sizes(50, 1000)
    def test_at_level_one_half_the_groups_of_eight_differ_under_a_half_random_oracle(self, size):
        def differs(number, case):
            policies = (PartlyRandom(self.oracle(), self.desk.task.tools, 8 * number + each) for each in range(8))
            return len({self.score(case, policy) for policy in policies}) > 1

        assert fmean(differs(*each) for each in enumerate(cases(self.task_id, size, levels=(1,)))) >= 0.5

    def test_a_first_level_episode_averages_under_2000_tokens_with_its_instructions_and_tools(self):
        def size(case):
            rollout = play(desk, case, self.oracle())
            texts = [desk.instructions, describe_tools(desk.task.tools), *map(json.dumps, rollout.actions)]
            return len("\n".join([*texts, *map(desk.describe_observation, rollout.observations)]).encode())

        desk = self.desk
        assert fmean(map(size, cases(self.task_id, 60, levels=(1,)))) / 3 < 2000

    def test_the_language_changes_what_is_said_and_nothing_else(self):
        for seed in range(12):
            versions = [self.desk.new_case(self.task_id, seed, language=language) for language in LANGUAGES]
            assert len({json.dumps(case.facts | {"setting": None}) for case in versions}) == 1
            plays = [play(self.desk, case, self.oracle()) for case in versions]
            assert plays[0].actions == plays[1].actions == plays[2].actions
            assert [each.rewards[-1] for each in plays] == [1, 1, 1]
            actions = [{"tool": "ask"}, *plays[0].actions]
            for action, *seen in zip(actions, *(each.observations for each in plays), strict=True):
                texts = {observation["result"] for observation in seen}
                assert len(texts) > 1 if action["tool"] == "ask" else len(texts) == 1

    def test_a_run_draws_its_seeds_without_making_a_case(self, monkeypatch):
        drawn = [(seed, case.kind) for seed, case in draw_cases(self.desk, self.task_id, 9, "key", None, {"level": 1})]
        monkeypatch.setattr(type(self.desk), "draw", None)
        assert list(draw_seeds(self.desk, self.task_id, 9, "key", None, {"level": 1}, ())) == drawn

    def test_the_right_records_earn_nothing_without_the_handbook(self):
        for case in cases(self.task_id, 20):
            unread = [each for each in play(self.desk, case, self.oracle()).actions if each["tool"] != "read_page"]
            verdict = self.desk.grade(replay(self.desk, case, unread).state)
            assert (verdict.score, {row.status for row in verdict.records}) == (0, {"unfounded"})

    def test_no_arguments_crash_a_tool_and_every_episode_replays_to_its_score(self):
        desk = self.desk

        @settings(max_examples=40)
        @given(st.integers(0, 2**63 - 1), st.integers(1, 5), st.data())
        def check(seed, level, data):
            case = desk.new_case(self.task_id, seed, level)
            actions = play(desk, case, self.oracle()).actions
            real = st.sampled_from([value for action in actions for value in action["arguments"].values()])
            for tool in data.draw(st.lists(st.sampled_from(desk.task.tools), min_size=1, max_size=8)):
                values = {
                    name: (st.sampled_from(schema["enum"]) if "enum" in schema else real) | ODD
                    for name, schema in tool.parameters["properties"].items()
                }
                action = {"tool": tool.name, "arguments": data.draw(st.fixed_dictionaries(values) | ODD)}
                actions.insert(data.draw(st.integers(0, len(actions) - 1)), clean(action))
            played = replay(desk, case, actions)
            stored_case, stored_actions = json.loads(json.dumps([case, played.actions]))
            again = replay(desk, Case(*stored_case), stored_actions)
            assert played.done and again[1:] == played[1:]
            assert desk.grade(again.state).score == played.rewards[-1]

        check()
