import pytest

from eventcore import Match, SetupError, validate
from tests.support import lines_of, random_game, rehashed


@pytest.mark.parametrize("number", [2**53, -(2**53)])
def test_two_to_the_53_is_read_but_never_written(number):
    with pytest.raises(SetupError, match=r"2\^53 - 1"):
        Match.new("peng", ["Red", "Blue"], meta={"ids": [number]})
    header, *entries = lines_of(random_game(moves=2, meta={"ids": [2**53 - 1]}))
    stored = rehashed([header | {"meta": {"ids": [number]}}, *entries])
    assert validate(stored).verdict == "valid"
    assert Match.loads(stored).dumps() == stored
