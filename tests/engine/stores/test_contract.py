import pytest

from eventcore import open_store
from eventcore.stores import Store
from eventcore.stores._memory import MemoryBackend
from eventcore.testing.stores import ChangesContract, StoreContract
from tests.stores import DATABASES, LeastBackend, new_address


class TestMemory(StoreContract, ChangesContract):
    @pytest.fixture(params=[0, 10], ids=["no cache", "cache"])
    def connect(self, request):
        backend = MemoryBackend()
        return lambda: Store(backend, cache_size=request.param)


class TestDatabase(StoreContract, ChangesContract):
    @pytest.fixture(params=DATABASES)
    def connect(self, request, tmp_path):
        address = new_address(request.param, tmp_path)
        return lambda: open_store(address)


class TestFolder(StoreContract):
    @pytest.fixture
    def connect(self, tmp_path):
        return lambda: open_store(tmp_path)


class TestLeastBackend(StoreContract):
    @pytest.fixture
    def connect(self):
        backend = LeastBackend()
        return lambda: Store(backend)
