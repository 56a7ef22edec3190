"""The small games, none of which is installed."""

import importlib.util
import sys

from tests.games import sealed_bids
from tests.support import ROOT


def from_the_manual(name, path):
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, ROOT / "docs" / name / path)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


pig = from_the_manual("pig", "pig.py")
hanabi = from_the_manual("hanabi", "hanabi/__init__.py")
avalon = from_the_manual("avalon", "avalon/__init__.py")

__all__ = ["avalon", "hanabi", "pig", "sealed_bids"]
