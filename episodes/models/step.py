from django.db import models
from django.db.models import Q
from django.utils import timezone

from episodes.models.episode import Episode
from episodes.models.fields import JsonTextField


class Step(models.Model):
    pk = models.CompositePrimaryKey("episode", "number")
    episode = models.ForeignKey(Episode, on_delete=models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    action = JsonTextField()
    reply = models.TextField()
    reward = models.FloatField(help_text="Always the rules' reward.")
    notes = JsonTextField(null=True, help_text="The desk's notes on the action, such as its acts and flags.")
    usage = JsonTextField(null=True, help_text="A model's raw output, tokens and latency.")
    judge_adjustment = models.FloatField(null=True, help_text="What `judge=wait` added to the last reward.")
    graded_by = models.CharField(max_length=5, blank=True, default="", db_default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.CheckConstraint(condition=Q(number__gte=1), name="steps_count_from_1")]

    def __str__(self) -> str:
        return f"step {self.number} of {self.episode_id}"
