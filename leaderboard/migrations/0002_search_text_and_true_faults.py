from typing import Any

from django.db import migrations

import leaderboard.search

# Every outcome that was stored as a fault although the decision was right. Its flags are listed beside it already.
_RIGHT_DECISIONS = ("optimal", "correct_rejection", "correct_escalation")
_AT_ONCE = 500


def bring_entries_up_to_date(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("leaderboard", "Submission").objects.using(schema_editor.connection.alias)
    ids = list(entries.values_list("id", flat=True))
    for start in range(0, len(ids), _AT_ONCE):
        for entry in entries.filter(id__in=ids[start : start + _AT_ONCE]).select_related("owner"):
            if faults := entry.breakdown.get("faults"):
                entry.breakdown["faults"] = [
                    each for each in faults if each["type"] != "outcome" or each["name"] not in _RIGHT_DECISIONS
                ]
            entry.save(update_fields=["breakdown", "search_text"])


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="search_text",
            field=leaderboard.search.SearchTextField(db_default="", default="", editable=False),
        ),
        migrations.RunPython(bring_entries_up_to_date, migrations.RunPython.noop),
    ]
