from typing import Any

from django.db import migrations, models
from django.db.models import Count, Q, Sum


def fill_in_finished_entries(apps: Any, schema_editor: Any) -> None:
    entries, episodes, attempts = (
        apps.get_model(name).objects.using(schema_editor.connection.alias)
        for name in ("leaderboard.Submission", "episodes.Episode", "evaluations.Attempt")
    )
    for id, cases, run_id in list(entries.filter(status="finished").values_list("id", "cases", "run_id")):
        figures = {"perfect": episodes.filter(group=id, rules_score__gte=1 - 1e-9).count() / cases}
        if run_id:
            spent = attempts.filter(run_id=run_id).aggregate(
                tokens=Sum("prompt_tokens") + Sum("completion_tokens"), unknown=Count("id", Q(tokens_unknown=True))
            )
            if spent["tokens"] and not spent["unknown"]:
                figures |= {"tokens_per_case": spent["tokens"] / cases, "token_cases": cases}
        entries.filter(id=id).update(**figures)


class Migration(migrations.Migration):
    dependencies = [
        ("evaluations", "0003_run_setup_and_token_counts"),
        ("leaderboard", "0002_search_text_and_true_faults"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="perfect",
            field=models.FloatField(help_text="The share of its cases that scored 1.", null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="tokens_per_case",
            field=models.FloatField(help_text="In and out. For a community entry, its owner's word.", null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="token_cases",
            field=models.PositiveIntegerField(help_text="How many cases `tokens_per_case` is the mean of.", null=True),
        ),
        migrations.RunPython(fill_in_finished_entries, migrations.RunPython.noop),
    ]
