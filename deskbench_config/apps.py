"""The installed apps, and this package as one of them."""

from django.apps import AppConfig

from deskbench.old_modules import keep_old_module

INSTALLED_APPS = [
    "deskbench_config",
    "leaderboard",
    "evaluations",
    "grading",
    "schemeenv",
    "banksupport",
    "episodes",
    "workers",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

# The apps that held commands in a release. They are named here, since no package names one above it.
_MOVED_COMMANDS = {
    "episodes": ("create_key", "export", "prune"),
    "evaluations": ("compare", "eval", "report"),
    "grading": ("regrade",),
    "leaderboard": ("eval", "replay", "submit"),
    "schemeenv": ("import_personas",),
    "workers": ("worker",),
}


class DeskbenchConfig(AppConfig):
    name = "deskbench_config"

    def ready(self) -> None:
        for app, commands in _MOVED_COMMANDS.items():
            for module in ("management", "management.commands", *(f"management.commands.{name}" for name in commands)):
                keep_old_module(f"{app}.{module}", f"{self.name}.{module}")
