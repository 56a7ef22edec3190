"""What the two database back ends share."""

import os

from eventcore._base.errors import StoreError
from eventcore.stores._backend import Backend

SCHEMA_VERSION = 1


class Database(Backend):
    """One row a line in `eventcore_lines`, and the schema's version in `eventcore_schema`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._process = os.getpid()

    def __repr__(self) -> str:
        return self._name

    def _needs_setting_up(self, version: object, create: bool) -> bool:
        """Raises StoreError unless the schema is ours, or is missing and may be created."""
        if version is None and not create:
            raise StoreError(f"There is no store at {self}.")
        if version not in (None, SCHEMA_VERSION):
            raise StoreError(
                f"The store at {self} has schema version {version!r}, and this release knows only "
                f"{SCHEMA_VERSION}. Upgrade eventcore to open it."
            )
        return version is None

    @property
    def _inherited(self) -> bool:
        return os.getpid() != self._process

    def _check_process(self) -> None:
        # On a connection that two processes share, one could take the other's acknowledgement for its own.
        if self._inherited:
            raise StoreError(f"The store at {self} was opened before a fork. Open it in each process.")
