from django.db import models
from django.db.models import Q
from django.utils import timezone

from episodes.models.episode import Episode
from episodes.models.fields import JsonTextField
from workers.models import Leased


class Grade(Leased):
    """The rules' grade of an episode, or one judgement of it. A pending row is the judge's work order."""

    class Source(models.TextChoices):
        RULES = "rules"
        JUDGE = "judge"

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    episode = models.ForeignKey(Episode, on_delete=models.CASCADE, related_name="grades")
    source = models.CharField(max_length=5, choices=Source)
    status = models.CharField(max_length=7, choices=Status)
    score = models.FloatField(null=True)
    outcome = models.CharField(max_length=100, blank=True)
    explanation = models.TextField(blank=True)
    criteria = JsonTextField(default=dict, help_text="As `Verdict.criteria_json` gives them.")
    details = JsonTextField(null=True, help_text="Records, tags and figures, as `Verdict.details_json` gives them.")
    flags = models.TextField(blank=True, help_text="Separated by spaces.")
    created_at = models.DateTimeField(default=timezone.now)

    by_staff = models.BooleanField(default=False, help_text="Exempt from the judge's daily limit.")
    tries = models.PositiveIntegerField(default=0, db_default=0)
    not_before = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True, default="", db_default="")
    model = models.TextField(blank=True, default="", db_default="")
    rubric_version = models.PositiveIntegerField(null=True)
    prompt = models.TextField(blank=True, default="", db_default="")
    raw_answer = models.TextField(blank=True, default="", db_default="")
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["status", "id"], condition=Q(source="judge"), name="judge_grades")]
        constraints = [
            models.UniqueConstraint(fields=["episode"], condition=Q(source="rules"), name="one_rules_grade"),
            models.UniqueConstraint(fields=["episode"], condition=Q(status="pending"), name="one_pending_grade"),
            models.CheckConstraint(
                condition=Q(status="done", score__isnull=False, score__gte=0, score__lte=1)
                | (~Q(status="done") & Q(score__isnull=True)),
                name="grade_scored_when_done",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.source} grade of {self.episode_id}"
