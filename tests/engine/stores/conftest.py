import pytest

from tests.stores import DURABLE, new_address


@pytest.fixture(params=DURABLE)
def address(request, tmp_path):
    return new_address(request.param, tmp_path)
