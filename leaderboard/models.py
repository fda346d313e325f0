from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from deskbench.desk import Json
from deskbench.statistics import Estimate
from episodes.ids import new_id
from evaluations.models import Run
from leaderboard.search import SearchTextField
from leaderboard.suites import current_versions, read_versions
from leaderboard.validators import one_public_line, web_link


class Submission(models.Model):
    """An entry on one suite. Its episodes have its id as their `group`; its figures are stored when it finishes."""

    class Table(models.TextChoices):
        VERIFIED = "verified"
        COMMUNITY = "community"
        BASELINE = "baseline"

    class Status(models.TextChoices):
        OPEN = "open"
        FINISHED = "finished"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    name = models.CharField(max_length=200, validators=[one_public_line])
    model = models.CharField(max_length=200, blank=True, validators=[one_public_line])
    organisation = models.CharField(max_length=100, blank=True, validators=[one_public_line])
    link = models.CharField(max_length=500, blank=True, validators=[web_link])
    search_text = SearchTextField(default="", db_default="", editable=False)

    table = models.CharField(max_length=9, choices=Table)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="submissions", db_index=False
    )
    number = models.PositiveIntegerField(null=True, help_text="1 for its owner's first submission.")
    run = models.OneToOneField(Run, null=True, on_delete=models.SET_NULL, related_name="submission")
    suite = models.CharField(max_length=20)
    versions = models.CharField("task versions", max_length=1000)
    cases = models.PositiveIntegerField()
    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN)
    hidden = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    score = models.FloatField(null=True, help_text="By the rules.")
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    played = models.PositiveIntegerField(default=0, help_text="Cases played to their end, counted when it finishes.")
    steps = models.FloatField(null=True, help_text="Mean steps of the cases played to their end.")
    cost = models.FloatField(null=True, help_text="US dollars for all its cases.")
    perfect = models.FloatField(null=True, help_text="The share of its cases that scored 1.")
    tokens_per_case = models.FloatField(null=True, help_text="In and out. For a community entry, its owner's word.")
    token_cases = models.PositiveIntegerField(null=True, help_text="How many cases `tokens_per_case` is the mean of.")
    tasks = models.JSONField(default=dict)
    breakdown = models.JSONField(default=dict)

    judge_score = models.FloatField(null=True)
    judge_model = models.TextField(blank=True)
    judge_checked_at = models.DateTimeField(null=True, help_text="Empty while the judge has episodes to grade.")

    class Meta:
        indexes = [
            models.Index(
                fields=["suite", "versions", "table", "score", "low"],
                condition=Q(status="finished", hidden=False),
                name="board",
            ),
            models.Index(fields=["created_at"], condition=Q(status="open"), name="open_submissions"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["owner", "number"], name="one_submission_per_number"),
            models.UniqueConstraint(
                fields=["suite", "versions", "name"], condition=Q(table="baseline"), name="one_row_per_baseline"
            ),
            models.CheckConstraint(
                condition=Q(table="community", owner__isnull=False, number__isnull=False)
                | (~Q(table="community") & Q(owner__isnull=True)),
                name="only_community_entries_have_owners",
            ),
            models.CheckConstraint(
                condition=Q(status="finished", score__isnull=False, finished_at__isnull=False)
                | Q(status="open", score__isnull=True),
                name="submission_scored_when_finished",
            ),
            models.CheckConstraint(
                condition=Q(table="community") | Q(status="open") | Q(played=models.F("cases")),
                name="site_entries_are_published_whole",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.id])

    @property
    def finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def is_of_earlier_versions(self) -> bool:
        return self.versions != current_versions(self.suite)

    @property
    def tokens_counted_by(self) -> str | None:
        if self.tokens_per_case is None:
            return None
        return "owner" if self.table == self.Table.COMMUNITY else "site"

    @property
    def tags(self) -> list[Json]:
        """Its score under each tag that its grades carry. An entry from before there were tags has none."""
        return self.breakdown.get("tags", [])

    @property
    def figures(self) -> list[Json]:
        return self.breakdown.get("figures", [])

    @property
    def task_versions(self) -> dict[str, int]:
        return read_versions(self.versions)

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.score or 0.0, self.low or 0.0, self.high or 0.0)


class Allowance(models.Model):
    """How many tries at signing in or up one caller has used. In the database, so that all processes share it."""

    key = models.CharField(max_length=64, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    resets_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.used} tries until {self.resets_at}"
