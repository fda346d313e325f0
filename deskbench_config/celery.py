"""Where Celery's own tools find the app: `celery -A deskbench_config report`."""

import os

from workers.app import app

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deskbench_config.settings")

__all__ = ["app"]
