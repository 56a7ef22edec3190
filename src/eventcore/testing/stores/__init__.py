"""The contract that every store keeps, as pytest tests for the author of a back end."""

from eventcore._base.errors import MissingExtra

try:
    import pytest  # noqa: F401 (so that its absence is told in our words)
except ImportError as error:
    raise MissingExtra("The store contract is a pytest suite. Run: pip install pytest") from error

from eventcore.testing.stores._changes import ChangesContract
from eventcore.testing.stores._deleting import DeletionContract
from eventcore.testing.stores._playing import Playing
from eventcore.testing.stores._serving import Serving
from eventcore.testing.stores._signing import Signing

__all__ = ["ChangesContract", "DeletionContract", "StoreContract"]


class StoreContract(Playing, Serving, Signing):
    """Subclass this under a name that starts with `Test`, and define the fixture `connect`."""
