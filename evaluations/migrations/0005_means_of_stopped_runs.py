from collections import defaultdict
from itertools import groupby
from typing import Any

from django.db import migrations

from deskbench.statistics import Tally, suite_estimate


def count_late_attempts(apps: Any, schema_editor: Any) -> None:
    """A stopped run's mean was stored before its workers had handed in their last attempts."""
    runs = apps.get_model("evaluations", "Run").objects
    for run in runs.filter(status__in=["cancelled", "partial", "failed"]).only("task_versions"):
        tallies = defaultdict(Tally, {task_id: Tally() for task_id in run.task_versions})
        scored = run.attempts.filter(status="scored").order_by("task_id", "case", "repeat")
        for (task_id, _), rows in groupby(scored.values_list("task_id", "case", "score"), lambda row: row[:2]):
            tallies[task_id].add(*(row[2] for row in rows))
        if estimate := suite_estimate(list(tallies.values())):
            mean, low, high = (round(value, 6) for value in estimate)
            runs.filter(id=run.id).update(mean=mean, low=low, high=high)


class Migration(migrations.Migration):
    dependencies = [("evaluations", "0004_start_receipts")]

    operations = [migrations.RunPython(count_late_attempts, migrations.RunPython.noop)]
