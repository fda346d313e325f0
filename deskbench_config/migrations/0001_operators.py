from typing import Any

from django.conf import settings
from django.db import migrations

_ALLOWED = {
    ("episodes", "episode"): ["view"],
    ("episodes", "grade"): ["view", "add"],
    ("episodes", "persona"): ["view"],
    ("episodes", "apikey"): ["view", "change"],
    ("evaluations", "run"): ["view", "add", "change"],
    ("leaderboard", "submission"): ["view", "add", "change"],
}


def make_staff_operators(apps: Any, schema_editor: Any) -> None:
    """Being staff was enough for all of this. Django makes its permissions only after the last migration."""
    group, _ = apps.get_model("auth", "Group").objects.get_or_create(name="Deskbench operators")
    for (app, model), verbs in _ALLOWED.items():
        kind, _ = apps.get_model("contenttypes", "ContentType").objects.get_or_create(app_label=app, model=model)
        for verb in verbs:
            title = f"Can {verb} {apps.get_model(app, model)._meta.verbose_name}"
            permission, _ = apps.get_model("auth", "Permission").objects.get_or_create(
                content_type=kind, codename=f"{verb}_{model}", defaults={"name": title}
            )
            group.permissions.add(permission)
    group.user_set.add(*apps.get_model(settings.AUTH_USER_MODEL).objects.filter(is_staff=True, is_superuser=False))


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("episodes", "0001_initial"),
        ("evaluations", "0001_initial"),
        ("leaderboard", "0001_initial"),
    ]

    operations = [migrations.RunPython(make_staff_operators, migrations.RunPython.noop)]
