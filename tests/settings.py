"""The product's settings, cut off from the developer's own data, database, broker and keys."""

import atexit
import os
import shutil
import tempfile

from tests.support.environment import is_product_setting

for name in [name for name in os.environ if is_product_setting(name)]:
    del os.environ[name]
os.environ["PYTHON_DOTENV_DISABLED"] = "1"
os.environ["DESKBENCH_HOME"] = tempfile.mkdtemp(prefix="deskbench-test-")
atexit.register(shutil.rmtree, os.environ["DESKBENCH_HOME"], ignore_errors=True)

from deskbench_config.settings import *  # noqa: E402, F403
from deskbench_config.settings import DATABASES, DESKBENCH_HOME  # noqa: E402

# A file, because the writer's thread has a connection of its own.
DATABASES["default"]["TEST"] = {"NAME": str(DESKBENCH_HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
