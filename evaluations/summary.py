"""A run's figures, overall and by task. Scores are the rules'; the judge's stand beside them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from deskbench.desk import Json
from deskbench.statistics import Estimate, Tally, suite_estimate, suite_pass_k
from episodes.models import Grade
from evaluations.faults import GradeCounts, commonest_first, count_grades, listed_faults, named_figures
from evaluations.models import Attempt, Run
from evaluations.selectors import by_case, judge_grades, state_of

_FIELDS = ("kind", "status", "score", "outcome", "cause", "steps")
_TOKENS = ("prompt_tokens", "completion_tokens", "cached_tokens", "tokens_unknown")


class _Task:
    def __init__(self) -> None:
        self.scores, self.judged = Tally(), Tally()
        self.kinds: defaultdict[str, Tally] = defaultdict(Tally)
        self.outcomes: Counter[str] = Counter()
        self.causes: Counter[str] = Counter()
        self.tokens: Counter[str] = Counter()
        self.pending = self.steps = 0

    def add(self, repeats: list[Any]) -> None:
        for attempt in repeats:
            self.tokens.update({name: getattr(attempt, name) for name in _TOKENS})
            if attempt.status == Attempt.Status.SCORED:
                self.outcomes[attempt.outcome] += 1
                self.steps += attempt.steps
            elif attempt.status == Attempt.Status.UNSCORED:
                self.causes[attempt.cause] += 1
            else:
                self.pending += 1
        if scores := [attempt.score for attempt in repeats if attempt.score is not None]:
            self.scores.add(*scores)
            self.kinds[repeats[0].kind].add(*scores)


def summarise(run: Run) -> Json:
    summary, counts = summarise_scores(run), count_grades(run.attempts.all())
    for task_id, figures in summary["tasks"].items():
        figures |= _from_grades([counts[task_id]])
    return summary | _from_grades(counts.values()) | {"faults": listed_faults(counts)}


def summarise_scores(run: Run) -> Json:
    """Without what only the grades say, which takes longer to read."""
    tasks = {task_id: _Task() for task_id in run.task_versions}
    for repeats in by_case(run.attempts.all(), *_FIELDS, *_TOKENS):
        tasks[repeats[0].task_id].add(repeats)
    if run.judge:
        judged = run.attempts.filter(episode_id__in=judge_grades(run, Grade.Status.DONE).values("episode_id"))
        for repeats in by_case(judged, "episode__score"):
            tasks[repeats[0].task_id].judged.add(*(attempt.episode__score for attempt in repeats))
    by_task = {
        task_id: {
            "version": run.task_versions[task_id],
            **_figures(run, [task]),
            "kinds": {kind: _counted(task.kinds[kind]) for kind in sorted(task.kinds)},
            "judge": _counted(task.judged) if task.judged.cases else None,
        }
        for task_id, task in tasks.items()
    }
    status, error = state_of(run)
    head: Json = {"id": str(run.id), "agent": run.agent, "status": status, "error": error or None}
    head |= {"player": run.player, "sampling": run.sampling, "setup": run.setup}
    return {**head, **_figures(run, tasks.values()), "tasks": by_task}


def interval(estimate: Estimate | None, name: str = "mean") -> Json:
    if estimate is None:
        return {name: None, "ci95": None}
    mean, low, high = (round(value, 6) for value in estimate)
    return {name: mean, "ci95": [low, high]}


def _counted(tally: Tally) -> Json:
    return {"n": tally.attempts, **interval(tally.estimate())}


def _spending(run: Run, tokens: Counter[str]) -> Json:
    """A total that leaves out some replies would pass for the whole, so it is unknown."""
    counts = {name: tokens[name] for name in _TOKENS if name != "tokens_unknown"}
    if tokens["tokens_unknown"]:
        return dict.fromkeys([*counts, "cost"])
    if run.input_price is None or run.output_price is None or (run.kind != Run.Kind.MODEL and not tokens.total()):
        return {**counts, "cost": None}
    cost = counts["prompt_tokens"] * run.input_price + counts["completion_tokens"] * run.output_price
    return {**counts, "cost": round(cost / 1_000_000, 8)}


def _from_grades(tasks: Collection[GradeCounts]) -> Json:
    tags: defaultdict[str, Json] = defaultdict(dict)
    for name, value in sorted({tag for task in tasks for tag in task.tags}):
        tallies = [task.tags[name, value] for task in tasks if (name, value) in task.tags]
        tags[name][value] = {"n": sum(tally.attempts for tally in tallies), **interval(suite_estimate(tallies))}
    return {
        "flags": commonest_first([task.flags for task in tasks]),
        "missed_criteria": commonest_first([task.missed for task in tasks]),
        "tags": dict(tags),
        "figures": named_figures(tasks),
    }


def _figures(run: Run, tasks: Collection[_Task]) -> Json:
    tallies = [task.scores for task in tasks]
    scored = sum(tally.attempts for tally in tallies)
    causes = sum((task.causes for task in tasks), Counter[str]())
    return {
        "n": scored,
        "unscored": causes.total(),
        "pending": sum(task.pending for task in tasks),
        **interval(suite_estimate(tallies)),
        "pass_k": {str(k): round(chance, 6) for k, chance in suite_pass_k(tallies).items()},
        "mean_steps": round(sum(task.steps for task in tasks) / scored, 3) if scored else None,
        **_spending(run, sum((task.tokens for task in tasks), Counter[str]())),
        "outcomes": dict(sum((task.outcomes for task in tasks), Counter[str]()).most_common()),
        "unscored_causes": dict(causes.most_common()),
    }
