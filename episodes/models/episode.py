from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from deskbench.desk import Case
from episodes.ids import new_id
from episodes.models.persona import Persona


class Episode(models.Model):
    class Status(models.TextChoices):
        RESERVED = "reserved"
        OPEN = "open"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    class Purpose(models.TextChoices):
        PRACTICE = "practice"
        EVALUATION = "evaluation"
        RANKED = "ranked"

    class Judge(models.TextChoices):
        OFF = "off"
        BACKGROUND = "background"
        WAIT = "wait"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    persona = models.ForeignKey(Persona, on_delete=models.PROTECT, related_name="episodes")
    environment = models.CharField(max_length=100)
    task_id = models.CharField("task", max_length=100)
    task_version = models.PositiveIntegerField()
    opening = models.TextField(blank=True)
    label = models.TextField(blank=True, help_text="The caller's own `episode_id`.")
    judge = models.CharField(max_length=10, choices=Judge, default=Judge.OFF)

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="episodes", db_index=False
    )
    origin = models.CharField(max_length=64, blank=True, help_text="The key or address that began it by POST /reset.")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.PRACTICE)
    group = models.UUIDField(null=True, help_text="The id of its run or submission.")
    position = models.PositiveIntegerField(null=True)
    published = models.BooleanField(default=False, db_default=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    step_count = models.PositiveIntegerField("steps", default=0, db_default=0)
    outcome = models.CharField(max_length=100, blank=True, default="", db_default="")
    rules_score = models.FloatField(null=True)
    score = models.FloatField(null=True, help_text="The judge's where there is one, else the rules'.")
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now, help_text="When it was last played.")

    class Meta:
        # Every index is partial, so that a plain practice episode pays for as few as possible.
        indexes = [
            models.Index(fields=["owner", "id"], condition=Q(owner__isnull=False), name="episodes_by_owner"),
            models.Index(fields=["origin", "created_at"], condition=Q(origin__gt=""), name="episodes_by_origin"),
            models.Index(fields=["created_at"], condition=Q(status="open"), name="open_episodes"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["group", "position"], condition=Q(group__isnull=False), name="one_episode_per_place"
            ),
            models.CheckConstraint(
                condition=Q(status="finished", score__isnull=False, rules_score__isnull=False)
                | (~Q(status="finished") & Q(score__isnull=True, rules_score__isnull=True)),
                name="episode_scored_when_finished",
            ),
            models.CheckConstraint(
                condition=Q(score__gte=0, score__lte=1, rules_score__gte=0, rules_score__lte=1),
                name="episode_scores_from_0_to_1",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.task_id} {self.id}"

    @property
    def case(self) -> Case:
        """Under the episode's own version, since episodes of several versions may share an imported persona."""
        return self.persona.case._replace(task_version=self.task_version)

    @property
    def revealed(self) -> bool:
        """Whether its persona may be shown. A ranked case's kind would tell which kinds are still to come."""
        if self.purpose == self.Purpose.RANKED:
            return self.published
        return self.status in (self.Status.FINISHED, self.Status.ABANDONED)
