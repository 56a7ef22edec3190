import pytest

from eventcore import open_store
from eventcore.stores import Store
from eventcore.stores._memory import MemoryBackend
from eventcore.testing.stores import StoreContract


class TestMemory(StoreContract):
    @pytest.fixture(params=[0, 10], ids=["no cache", "cache"])
    def connect(self, request):
        backend = MemoryBackend()
        return lambda: Store(backend, cache_size=request.param)


class TestDurable(StoreContract):
    @pytest.fixture
    def connect(self, address):
        return lambda: open_store(address)
