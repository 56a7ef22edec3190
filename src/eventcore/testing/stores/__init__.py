"""The contract that every store keeps, as pytest tests for the author of a back end."""

from eventcore._base.errors import MissingExtra

try:
    import pytest  # noqa: F401 (so that its absence is told in our words)
except ImportError as error:
    raise MissingExtra("The store contract is a pytest suite. Run: pip install pytest") from error

from eventcore.testing.stores._changes import ChangesContract
from eventcore.testing.stores._contract import StoreContract

__all__ = ["ChangesContract", "StoreContract"]
