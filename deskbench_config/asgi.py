"""The app for any ASGI server: `uvicorn deskbench_config.asgi:application`. It migrates the database as it starts."""

import os

import django

from deskbench.env_file import load_env_file

load_env_file()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deskbench_config.settings")
django.setup()

from deskbench_config.gateway import Gateway  # noqa: E402

application = Gateway()
