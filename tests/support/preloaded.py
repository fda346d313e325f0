"""What the tests' child processes would each spend seconds importing. See `forks`.

Nothing here may read a setting while it is imported, because each child has settings of its own.
"""

import gc
import os
from importlib import import_module

_MODULES = """
    a2wsgi httpx numpy openpyxl psycopg redis rich.console rich.progress rich.table yaml filelock dj_database_url
    openai openai.resources.chat openai.types.chat httpcore anyio._backends._asyncio
    matplotlib.figure matplotlib.backends.backend_agg PIL.PngImagePlugin
    uvicorn uvicorn.loops.uvloop uvicorn.protocols.http.httptools_impl
    uvicorn.protocols.websockets.websockets_sansio_impl
    celery.app.base celery.app.amqp celery.app.task celery.app.trace celery.concurrency.thread celery.fixups.django
    celery.worker.worker celery.worker.components celery.worker.consumer kombu.transport.redis
    django.contrib.admin django.contrib.auth.hashers django.contrib.messages django.contrib.postgres.fields
    django.core.handlers.asgi django.core.handlers.wsgi django.core.management.commands.migrate
    django.db.backends.postgresql.base django.db.backends.sqlite3.base django.db.migrations.executor
    django.template.defaulttags django.test django.views.generic whitenoise.middleware
    jinja2 jsonschema requests pygments.lexers pygments.formatters
    deskbench.agents deskbench.client deskbench.statistics schemeenv.env banksupport.env
    tests.support.forks
"""

# NumPy would start a thread for each core, and the tests already use them all.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
thresholds = gc.get_threshold()
gc.set_threshold(0)
for name in _MODULES.split():
    import_module(name)
# Or the collector would walk, and so copy, all of this in every child.
gc.freeze()
gc.set_threshold(*thresholds)
