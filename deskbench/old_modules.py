"""Keeps a released module importable after its contents have moved."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _OldModule(ModuleType):
    def __init__(self, name: str, homes: tuple[str, ...], renamed: dict[str, str]) -> None:
        super().__init__(name, f"Moved to {', '.join(homes)}.")
        self.__spec__ = ModuleSpec(name, None)  # Without one, `find_spec` raises.
        self._homes, self._renamed = homes, renamed

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            names = {name for home in self._homes for name in vars(import_module(home))} | set(self._renamed)
            return sorted(name for name in names if not name.startswith("_"))
        if not name.startswith("__"):  # Tools probe every loaded module for these, which must import nothing.
            current = self._renamed.get(name, name)
            for home in map(import_module, self._homes):
                if hasattr(home, current):
                    return getattr(home, current)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def keep_old_module(name: str, *homes: str, **renamed: str) -> None:
    """Call it in the `__init__` of the old module's package. Nothing is imported until a name is asked for.

    Names are looked for in each of `homes` in turn; `renamed` gives the present name of each that changed.
    """
    package, _, last = name.rpartition(".")
    sys.modules[name] = _OldModule(name, homes, renamed)
    setattr(sys.modules[package], last, sys.modules[name])
