"""List filters whose choices cost no query."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Abs, Concat
from django.db.models.lookups import Exact, GreaterThanOrEqual
from django.http import HttpRequest

from deskbench.registry import all_tasks
from episodes.models import Episode, Grade
from episodes.selectors import latest_judge_status

DISAGREEMENT = 0.05
Choices = list[tuple[str, str]]


class TaskFilter(admin.SimpleListFilter):
    title = "task"
    parameter_name = "task_id"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [(task.id, task.id) for desk, task in all_tasks().values() if model_admin.desk in (None, desk.name)]

    def queryset(self, request: HttpRequest, episodes: QuerySet[Episode]) -> QuerySet[Episode]:
        return episodes.filter(task_id=self.value()) if self.value() else episodes


class ConditionFilter(admin.SimpleListFilter):
    def conditions(self) -> dict[str, tuple[str, Any]]:
        """Each choice's label and condition, by its value in the URL."""
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [(value, label) for value, (label, _) in self.conditions().items()]

    def queryset(self, request: HttpRequest, episodes: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() is None:
            return episodes
        chosen = self.conditions().get(str(self.value()))
        return episodes.filter(chosen[1]) if chosen else episodes.none()


class ScoreFilter(ConditionFilter):
    title = parameter_name = "score"

    def conditions(self) -> dict[str, tuple[str, Any]]:
        return {
            "full": ("1.0", Q(score=1)),
            "high": ("0.5 and above, below 1.0", Q(score__gte=0.5, score__lt=1)),
            "low": ("above 0, below 0.5", Q(score__gt=0, score__lt=0.5)),
            "zero": ("0", Q(score=0)),
        }


class RulesFlagFilter(ConditionFilter):
    title = parameter_name = "flag"
    flags: tuple[str, ...] = ()
    """A desk's own filter names those that its rules raise."""

    def conditions(self) -> dict[str, tuple[str, Any]]:
        rules = Grade.objects.filter(episode=OuterRef("pk"), source=Grade.Source.RULES)
        spaced = rules.alias(spaced=Concat(Value(" "), "flags", Value(" "), output_field=TextField()))
        each = {flag: (flag, Exists(spaced.filter(spaced__contains=f" {flag} "))) for flag in self.flags}
        return {"any": ("any", Exists(rules.exclude(flags=""))), **each}


class JudgeFilter(ConditionFilter):
    title = "judge’s grade"
    parameter_name = "judged"

    def conditions(self) -> dict[str, tuple[str, Any]]:
        judged = Grade.objects.filter(episode=OuterRef("pk"), source=Grade.Source.JUDGE)
        done = Exists(judged.filter(status=Grade.Status.DONE))
        apart = GreaterThanOrEqual(Abs(F("score") - F("rules_score")), DISAGREEMENT - 1e-9)
        return {
            "disagrees": (f"disagrees with the rules by {DISAGREEMENT} or more", apart),
            "failed": ("failed the last time", Exact(latest_judge_status(), Grade.Status.FAILED)),
            "pending": ("pending", Exists(judged.filter(status=Grade.Status.PENDING))),
            "done": ("done", done),
        }
