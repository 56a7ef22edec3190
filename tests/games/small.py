"""The two small games, neither of which is installed."""

import importlib.util
import sys

from tests.games import sealed_bids
from tests.support import ROOT

if "pig" not in sys.modules:
    spec = importlib.util.spec_from_file_location("pig", ROOT / "docs/pig/pig.py")
    sys.modules["pig"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["pig"])

pig = sys.modules["pig"]

__all__ = ["pig", "sealed_bids"]
