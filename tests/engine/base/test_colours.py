from eventcore.output import seat_colours
from tests.support import COLOURS


def test_a_player_named_for_a_colour_has_it_in_any_seat():
    assert seat_colours(COLOURS[::-1]) == seat_colours(COLOURS)[::-1]
    assert seat_colours(["North", "team RED"])[1] == seat_colours(["Red"])[0]


def test_nobody_else_gets_that_colour():
    for names in (["North", "South", "Blue", "Green"], ["Red 1", "Red 2"], list("abcdefgh")):
        assert len(set(seat_colours(names))) == len(names)


def test_every_seat_of_a_large_table_has_a_colour():
    assert len(seat_colours([str(seat) for seat in range(16)])) == 16
