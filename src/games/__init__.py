"""The games that come with eventcore. Each is pure rules, and all share one file layout.

They are loaded as `eventcore.games.NAME`, so they import each other's parts by relative names. This file
makes `games.NAME` another name for the very same modules, so that there is only one class for each move.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any


class _SameModules:
    """A finder and loader that answers `import games.X` with the module `eventcore.games.X`."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        ours = (
            name.startswith(f"{__name__}.") and getattr(sys.modules.get(__name__), "__file__", "") == __file__
        )
        return ModuleSpec(name, loader) if ours and find_spec(f"eventcore.{name}") else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"eventcore.{module.__name__}")


sys.meta_path.insert(0, _SameModules())
