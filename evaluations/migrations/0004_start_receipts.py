import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evaluations", "0003_run_setup_and_token_counts")]

    operations = [
        migrations.CreateModel(
            name="StartReceipt",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "run",
                    models.ForeignKey(
                        help_text="Empty while it is being made.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluations.run",
                    ),
                ),
            ],
            options={"default_permissions": ()},
        ),
    ]
