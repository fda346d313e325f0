"""One step at the counter, the same for every task."""

from deskbench.desk import Json
from schemeenv.env.actions import ACTION_TYPES, ASK, INVALID, REQUEST, Move
from schemeenv.env.facts import BIT, NOISE, PAPERS
from schemeenv.env.scoring import TIMEOUT, score
from schemeenv.env.state import MAX_STEPS, NOISY, REDUNDANT, USEFUL, CostlyStep, Finding, State, Visit


def observe(state: State) -> Json:
    visit = state.visit
    case = visit.case
    return {
        "known_profile": state.known.copy(),
        "missing_data": list(state.missing),
        "notification": state.notification,
        "is_terminated": state.finding is not None,
        "grader_score": state.score,
        "instructions": visit.instructions,
        "metadata": {
            "task": visit.number,
            "task_id": case.task_id,
            "task_version": case.task_version,
            "noise_queries": shown_noise(state),
            "redundant_queries": state.redundant,
        },
    }


def shown_noise(state: State) -> int:
    """Whether a valid query is noise depends on the answers so far, so a count of them would hint at the decision."""
    if state.finding is None and state.visit.hides_noise:
        return sum(step.cause == INVALID for step in state.costly_steps) if state.noise else 0
    return state.noise


def step_notes(state: State) -> Json:
    """How the last query counted, as far as the agent may know."""
    if state.query is None:
        return {}
    if state.visit.hides_noise and not {(state.steps, INVALID), (state.steps, REDUNDANT)} & {*state.costly_steps}:
        return {}
    return {"query": state.query}


def advance(state: State, move: Move) -> tuple[State, float]:
    visit = state.visit
    if move.type not in (ASK, REQUEST, INVALID):
        return _finish(state, state, visit.judge(state.asked, move), None)
    after, query = _query(state, move)
    if after.steps == MAX_STEPS:
        return _finish(state, after, TIMEOUT, query)
    return after, visit.pay(query, move.name)


def _query(state: State, move: Move) -> tuple[State, str]:
    visit, known, missing, asked, _, steps, noise, redundant, _, _, _, costly = state
    move_type, name = move
    if move_type == INVALID or name not in visit.queries:
        query, reply = NOISY, _refusal(visit, move)
    else:
        query = REDUNDANT if asked & BIT[name] else USEFUL if visit.helps(asked, name) else NOISY
        asked |= BIT[name]
        if move_type == REQUEST:
            reply = visit.show(name)
        else:
            value = str(visit.case.facts[name])
            reply = f"The applicant says: {name} = {value}."
            if query != REDUNDANT:
                known = {**known, name: value}
                place = missing.index(name)
                missing = missing[:place] + missing[place + 1 :]
    if query == NOISY:
        noise += 1
    elif query == REDUNDANT:
        redundant += 1
        reply = f"You had this already. {reply}"
    if query != USEFUL:
        costly = (*costly, CostlyStep(steps + 1, INVALID if move_type == INVALID else query))
    return State(visit, known, missing, asked, reply, steps + 1, noise, redundant, query, None, None, costly), query


def _refusal(visit: Visit, move: Move) -> str:
    if move.type == INVALID:
        problem = f"Invalid step. {move.name}"
    elif move.name in NOISE:
        problem = f"{move.name} decides nothing."
    else:
        problem = f"Invalid step. {move.name} is not used at this counter."
    fields = ", ".join(name for name in visit.queries if name not in PAPERS)
    papers = ", ".join(name for name in visit.queries if name in PAPERS)
    return f"{problem} Valid actions: {', '.join(ACTION_TYPES)}. Fields: {fields}. Documents: {papers}."


def _finish(before: State, after: State, finding: Finding, query: str | None) -> tuple[State, float]:
    visit, known, missing, asked, _, _, noise, redundant, _, _, _, costly = after
    steps = before.steps + 1
    result = score(finding.base, noise, redundant, visit.wasted(steps))
    notification = visit.closing(after, finding)
    state = State(visit, known, missing, asked, notification, steps, noise, redundant, query, finding, result, costly)
    return state, visit.settle(before, finding, result)
