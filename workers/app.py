"""The Celery app. Its settings are the `CELERY_*` ones in Django's; tasks are found in each app's `tasks.py`."""

from typing import Any

from celery import Celery, signals
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["embedded"] = "workers.embedded:Transport"

app = Celery("deskbench", task_cls="workers.task:DrainingTask")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.setup_logging.connect
def _keep_django_logging(**kwargs: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""
