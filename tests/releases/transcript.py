"""Everything that a desk says about one episode, as plain JSON."""

import orjson

from deskbench.verdict import Mark

_SAME = "(as before)"


def transcribe(desk, task, case, policy):
    """`policy` takes an observation and gives the action as an agent would send it."""
    state, observation = desk.start(case)
    turns, done = [_turn(desk, state, observation, {})], False
    while not done:
        sent = policy(observation)
        action = desk.read_action(sent)
        before = observation
        state, observation, reward, done = desk.step(state, action)
        played = {"sent": sent, "action": action, "action_text": desk.describe_action(action)}
        turns.append(played | {"reward": reward, "done": done} | _turn(desk, state, observation, before))
    ending = {"revealed": desk.describe_state(state, True), "verdict": _verdict(desk.grade(state))}
    if task.judged:
        ending |= _judged(desk, state)
    return orjson.loads(orjson.dumps({"turns": turns, **ending}))


def _turn(desk, state, observation, before):
    remark = desk.remark(state)
    return {
        "observation": {
            name: _SAME if name in before and value == before[name] else value for name, value in observation.items()
        },
        "observation_text": desk.describe_observation(observation),
        "remark": [remark.reply, remark.notes],
        "state": desk.describe_state(state, False),
    }


def _verdict(verdict):
    fields = {name: getattr(verdict, name) for name in ("score", "outcome", "explanation", "flags", "truncated")}
    return fields | {"criteria": list(verdict.criteria_json().items())}


def _judged(desk, state):
    rubric = desk.rubric(state)
    fields = {name: getattr(rubric, name) for name in ("version", "policy", "ground_truth", "transcript")}
    marks = [dict.fromkeys(rubric.questions, Mark(score, "The judge's reason.")) for score in (0.0, 0.5, 1.0)]
    return {
        "rubric": fields | {"questions": list(rubric.questions.items())},
        "judged_verdicts": [_verdict(desk.grade(state, each)) for each in marks],
    }
