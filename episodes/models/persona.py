from django.db import models
from django.db.models import Q

from deskbench.desk import Case
from episodes.ids import new_id
from episodes.models.fields import JsonTextField


class Persona(models.Model):
    """A stored case: generated for one episode, or imported into a named set that many episodes play."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    environment = models.CharField(max_length=100)
    task_id = models.CharField(max_length=100)
    task_version = models.PositiveIntegerField()
    kind = models.CharField(max_length=100)
    seed = models.BigIntegerField(null=True)
    facts = JsonTextField()
    collection = models.CharField("set", max_length=100, blank=True, db_default="", default="")
    position = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "position"], condition=Q(position__isnull=False), name="one_persona_per_place"
            ),
            models.CheckConstraint(
                condition=Q(collection="", position__isnull=True) | (~Q(collection="") & Q(position__isnull=False)),
                name="persona_in_a_set_has_a_place",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.task_id} persona {self.id}"

    @property
    def case(self) -> Case:
        return Case(self.task_id, self.task_version, self.kind, self.facts)
