from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from episodes.models import Episode, Persona
from episodes.models.fields import JsonTextField
from workers.models import Leased


class Run(models.Model):
    """One agent on one list of cases."""

    class Kind(models.TextChoices):
        MODEL = "model"
        BUILTIN = "builtin", "Built-in"
        CUSTOM = "custom"

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        COMPLETED = "completed"
        PARTIAL = "partial"
        FAILED = "failed"
        CANCELLED = "cancelled"

    # Random throughout, so that its first characters are enough to name it.
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    agent = models.CharField(max_length=300)
    target = models.CharField(max_length=300, blank=True, help_text="The model or agent, where `agent` is a label.")
    kind = models.CharField(max_length=7, choices=Kind)
    suite = models.CharField(max_length=100, blank=True)
    task_versions = JsonTextField(help_text="The tasks in order, each with the version that is played.")
    split = models.CharField(max_length=100, blank=True)
    seed = models.BigIntegerField()
    cases = models.PositiveIntegerField("cases per task")
    repeats = models.PositiveIntegerField()
    size = models.PositiveIntegerField("attempts")
    case_options = JsonTextField(default=dict, help_text="The level and the language, where they were asked for.")
    kinds = JsonTextField("kinds of case", default=list, help_text="Empty for each task's whole mix.")
    failures_of = models.UUIDField(null=True, help_text="The run whose failed cases it plays.")
    ranked = models.BooleanField(default=False, help_text="It plays the reserved episodes of a leaderboard entry.")
    judge = models.BooleanField(default=False)

    concurrency = models.PositiveIntegerField()
    sampling = JsonTextField(default=dict)
    setup = JsonTextField(default=dict, help_text="The prompt, tools and connection, without their secrets.")
    timeout = models.FloatField(help_text="Seconds allowed for one call to the model.")
    input_price = models.FloatField(null=True, help_text="Per million tokens.")
    output_price = models.FloatField(null=True, help_text="Per million tokens.")
    endpoint = models.TextField(blank=True)
    access = models.CharField(max_length=16, blank=True, help_text="Which workers may play it; empty for any.")

    status = models.CharField(max_length=9, choices=Status, default=Status.PENDING)
    error = models.TextField(blank=True)
    mean = models.FloatField(null=True, help_text="Stored with its interval when the run ends.")
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished_at = models.DateTimeField(null=True)
    tended_at = models.DateTimeField(default=timezone.now, help_text="When a process that may play it was last seen.")

    secrets: dict[str, Any] = {}
    """Never stored, and replaced rather than changed: see `evaluations.setup`."""

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(status="running"), name="running_runs")]
        constraints = [
            models.CheckConstraint(condition=Q(concurrency__gte=1, size__gte=1), name="run_has_work"),
            models.CheckConstraint(
                condition=Q(status__in=["pending", "running"], finished_at__isnull=True)
                | Q(status__in=["completed", "partial", "failed", "cancelled"], finished_at__isnull=False),
                name="run_dated_when_over",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.agent} ({self.id.hex[:8]})"

    @property
    def player(self) -> str:
        """The name of the model or agent that plays."""
        return self.target or self.agent

    @property
    def is_over(self) -> bool:
        return self.finished_at is not None


class Attempt(Leased):
    """One case played once. Its episode's id is fixed beforehand, so a second try goes on from the stored steps."""

    class Status(models.TextChoices):
        PENDING = "pending"
        SCORED = "scored"
        UNSCORED = "unscored"

    class Cause(models.TextChoices):
        PROVIDER = "provider"
        TIMEOUT = "timeout"
        CUT_OFF = "cut_off"
        FILTERED = "filtered"
        AGENT = "agent"
        EPISODE = "episode"
        STOPPED = "stopped"

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="attempts", db_index=False)
    position = models.PositiveIntegerField(help_text="The order of play.")
    task_id = models.CharField("task", max_length=100)
    case = models.PositiveIntegerField()
    repeat = models.PositiveIntegerField()
    kind = models.CharField(max_length=100)
    seed = models.BigIntegerField(null=True)
    persona = models.ForeignKey(Persona, null=True, on_delete=models.PROTECT, related_name="+")
    # The episode's row appears only when play begins.
    episode = models.OneToOneField(Episode, on_delete=models.DO_NOTHING, db_constraint=False, related_name="+")

    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    tries = models.PositiveIntegerField(default=0)
    score = models.FloatField(null=True, help_text="By the rules.")
    outcome = models.CharField(max_length=100, blank=True)
    steps = models.PositiveIntegerField(default=0)
    prompt_tokens = models.BigIntegerField(default=0)
    completion_tokens = models.BigIntegerField(default=0)
    cached_tokens = models.BigIntegerField(default=0, help_text="The part of the prompt tokens that was cached.")
    unplayed_prompt_tokens = models.BigIntegerField(default=0, help_text="The part that was paid for no step.")
    unplayed_completion_tokens = models.BigIntegerField(default=0, help_text="The part that was paid for no step.")
    tokens_unknown = models.BooleanField(default=False, help_text="A reply came without its token counts.")
    cause = models.CharField(max_length=8, choices=Cause, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["run", "status", "id"], name="attempts_by_status")]
        constraints = [
            models.UniqueConstraint(fields=["run", "task_id", "case", "repeat"], name="each_attempt_once"),
            models.CheckConstraint(
                condition=Q(status="scored", score__isnull=False, score__gte=0, score__lte=1)
                | (~Q(status="scored") & Q(score__isnull=True)),
                name="attempt_score_only_when_scored",
            ),
            models.CheckConstraint(condition=~Q(status="unscored", cause=""), name="unscored_attempt_has_a_cause"),
            models.CheckConstraint(
                condition=Q(seed__isnull=False) | Q(persona__isnull=False), name="attempt_has_a_case"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.task_id}, case {self.case}, repeat {self.repeat}"


class Share(models.Model):
    """The part of a run's concurrency that one worker holds."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="shares", db_index=False)
    holder = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "holder"], name="one_share_per_holder")]

    def __str__(self) -> str:
        return f"{self.size} of run {self.run_id}"


class StartReceipt(models.Model):
    """A Start form of the admin that has been sent, so that sending it again starts nothing."""

    digest = models.CharField(primary_key=True, max_length=64)
    run = models.ForeignKey(
        Run, null=True, on_delete=models.CASCADE, related_name="+", help_text="Empty while it is being made."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"receipt for run {self.run_id}"
