import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deskbench_config.settings")
django.setup()

from deskbench_config.gateway import Gateway  # noqa: E402

application = Gateway()
