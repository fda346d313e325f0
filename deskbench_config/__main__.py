import sys
from pathlib import Path

# Python puts the current folder or this one first, where a user's `workers.py` or our `celery.py` would hide a package.
_PACKAGE = Path(__file__).resolve().parent
if Path(sys.path[0]).resolve() in (Path.cwd(), _PACKAGE):
    del sys.path[0]
    if str(_PACKAGE.parent) not in sys.path:
        sys.path.insert(0, str(_PACKAGE.parent))

from deskbench_config.cli import main  # noqa: E402

main()
