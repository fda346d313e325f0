"""Importing a user's module, even if its name is one that Deskbench uses.

`sys.modules` has room for one `grading`. The user's is imported as `deskbench_user.grading`, and the `import`
statements in the user's own files are pointed there. Everyone else's `grading` is still ours.
"""

import builtins
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from deskbench import own_packages

_PARENT = "deskbench_user"


def import_users_module(name: str) -> ModuleType:
    """Looks in the current folder first, as `python` does and an installed command does not."""
    own_packages.prefer_own_packages()
    here = str(Path.cwd())
    if here not in sys.path:
        sys.path.insert(0, here)
    top = name.partition(".")[0]
    if _is_hidden(top, here):
        _finder.taken.add(top)
    if any(_users_spec(taken) for taken in _finder.taken):
        sys.modules.setdefault(_PARENT, module_from_spec(ModuleSpec(_PARENT, None))).__path__ = _users_folders()
        if _finder not in sys.meta_path:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), _finder)
    return import_module(f"{_PARENT}.{name}" if _means_the_users(name) else name)


def _is_hidden(name: str, folder: str) -> bool:
    """Whether the folder has this module, and another of its name, such as `statistics`, is already imported."""
    spec = PathFinder.find_spec(name, [folder]) if name in sys.modules else None
    return spec is not None and spec.origin not in (None, getattr(sys.modules[name], "__file__", None))


def _users_folders() -> list[str]:
    """The current folder and `sys.path`, less any checkout or installation of Deskbench."""
    folders = dict.fromkeys(Path(entry).resolve() for entry in (".", *sys.path))
    return [str(folder) for folder in folders if not (folder / "deskbench_config" / "cli.py").exists()]


def _users_spec(name: str) -> ModuleSpec | None:
    return PathFinder.find_spec(name, _users_folders())


def _means_the_users(name: str, wanted: Sequence[str] = ()) -> bool:
    top, *inner = name.split(".")
    spec = _users_spec(top) if top in _finder.taken else None
    if spec is None or spec.origin:
        return spec is not None
    # A folder with no `__init__.py` may hold only data, so it counts if it has the module that is asked for.
    folders = list(spec.submodule_search_locations or ())
    return any(PathFinder.find_spec(part, folders) for part in inner[:1] or wanted)


def _users_import(
    name: str,
    globals: Mapping[str, Any] | None = None,
    locals: Mapping[str, Any] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    top, importer = name.partition(".")[0], globals or {}
    # A file named `schemeenv.py` that imports `schemeenv` does not mean itself.
    is_itself = importer.get("__name__") == f"{_PARENT}.{top}" and "__path__" not in importer
    if level or is_itself or not _means_the_users(name, fromlist or ()):
        return __import__(name, globals, locals, fromlist or (), level)
    module = __import__(f"{_PARENT}.{name}", globals, locals, fromlist or ())
    return module if fromlist else sys.modules[f"{_PARENT}.{top}"]


class _UsersLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _users_import}
        super().exec_module(module)


class _UsersFinder:
    """Installed only if the user has a module with a taken name. It gives the user's files `_users_import`."""

    def __init__(self) -> None:
        self.taken = set(own_packages.NAMES)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if top != _PARENT and (top in self.taken or not PathFinder.find_spec(top, [str(Path.cwd())])):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _UsersLoader(name, spec.origin)
        return spec


_finder = _UsersFinder()
