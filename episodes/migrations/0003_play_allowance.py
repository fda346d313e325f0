from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

_ADDITION = 1


def limit_those_who_signed_up(apps: Any, schema_editor: Any) -> None:
    """No sign-up was recorded. But one signs the account in, `create-key` sets no password, and the admin logs."""
    allowance, log = apps.get_model("episodes", "PlayAllowance"), apps.get_model("admin", "LogEntry")
    additions = log.objects.filter(action_flag=_ADDITION, content_type__app_label="auth", content_type__model="user")
    by_operator = set(additions.values_list("object_id", flat=True))
    visitors = apps.get_model(settings.AUTH_USER_MODEL).objects.filter(is_staff=False, last_login__isnull=False)
    ids = visitors.exclude(password__startswith="!").values_list("id", flat=True)
    allowance.objects.bulk_create([allowance(owner_id=id) for id in ids if str(id) not in by_operator], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("episodes", "0002_grade_details"),
    ]

    operations = [
        migrations.CreateModel(
            name="PlayAllowance",
            fields=[
                (
                    "owner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="play_allowance",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("day", models.DateField(help_text="The last day, in UTC, on which it began one.", null=True)),
                ("used", models.PositiveIntegerField(default=0, help_text="How many it began on that day.")),
            ],
        ),
        migrations.RunPython(limit_those_who_signed_up, migrations.RunPython.noop),
    ]
