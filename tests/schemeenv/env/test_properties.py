import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskbench.rollout import play, replay
from schemeenv.env.facts import FACTS, NOISE, PAPERS
from schemeenv.env.schemes import WALK_IN

QUERIES = [f"ask {name}" for name in (*FACTS, *NOISE, "caste")] + [f"see {name}" for name in PAPERS] + ["dance"]
DECISIONS = ["reject", "escalate", "approve nothing"] + [f"approve {scheme.name}" for scheme in WALK_IN]
TASKS = ["scheme_discovery", "missing_data", "boundary_fraud", "escalation_dilemma", "walk_in"]

cases = st.tuples(st.sampled_from(TASKS), st.integers(0, 2**63 - 1))
queries = st.lists(st.sampled_from(QUERIES), max_size=22)
decisions = st.sampled_from(DECISIONS)
quick = settings(max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@quick
@given(cases, queries, decisions)
def test_any_play_scores_from_0_to_1_and_replays_from_storage(desk, run, named, asked, decision):
    case = desk.new_case(*named)
    rollout = run(case, *asked, decision)
    score = desk.grade(rollout.state).score
    assert len(rollout.actions) <= 20 and (score == 0 or 0.3 <= score <= 1)
    stored = case._replace(facts=json.loads(json.dumps(case.facts, sort_keys=True)))
    again = replay(desk, stored, rollout.actions)
    assert (again.rewards, json.dumps(again.observations)) == (rollout.rewards, json.dumps(rollout.observations))
    assert desk.observation_model(**rollout.observations[-1]).model_dump() == rollout.observations[-1]
    assert desk.state_model(**desk.describe_state(rollout.state, reveal=True)).persona == case.facts
    if case.task_id == "walk_in":
        assert round(sum(rollout.rewards), 6) == score


@quick
@given(cases, queries, queries, decisions)
def test_right_and_slow_beats_wrong_and_padding_never_helps(desk, run, named, padding, asked, decision):
    case = desk.new_case(*named)
    *needed, right = play(desk, case, desk.baselines["oracle"].make(0)).actions
    padding = padding[: 19 - len(needed)]
    scores = [desk.grade(run(case, *needed, *padding[:size], right).state).score for size in range(len(padding) + 1)]
    assert scores == sorted(scores, reverse=True) and scores[0] == 1 and scores[-1] >= 0.3
    other = run(case, *asked, decision)
    if other.actions[-1]["action_type"] != right["action_type"]:
        assert desk.grade(other.state).score == 0


@quick
@given(cases, queries)
def test_an_open_episode_shows_only_what_was_asked(desk, run, named, asked):
    rollout = run(desk.new_case(*named), *asked[:19])
    first, last = rollout.observations[0], rollout.observations[-1]
    assert set(last["known_profile"]) <= set(first["known_profile"]) | {step[4:] for step in asked}
    assert set(last["metadata"]) == {"task", "task_id", "task_version", "noise_queries", "redundant_queries"}
    assert desk.describe_state(rollout.state, reveal=False)["persona"] is None
    assert "right decision" not in last["notification"]


def test_spoiling_an_observation_changes_no_state(desk):
    state, observation = desk.start(desk.new_case("walk_in", 0))
    before = json.dumps(desk.describe_state(state, reveal=True))
    observation["known_profile"].clear()
    observation["missing_data"].clear()
    desk.step(state, {"action_type": "ask_question", "value": state.missing[0]})
    assert json.dumps(desk.describe_state(state, reveal=True)) == before
