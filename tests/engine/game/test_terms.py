import pytest

from eventcore.game import Terms


@pytest.mark.parametrize(
    ("template", "value", "text"),
    [
        ("{x}", ("red", "blue"), "red and blue"),
        ("{x:or}", ("red", "blue"), "red or blue"),
        ("{x:name-or}", (0, 1), "Red or Blue"),
        ("{x:color}", ("red", "blue"), "red and blue"),
        ("{x:worker(s)}", (1, 2), "1 worker and 2 workers"),
    ],
)
def test_a_tuple_is_listed_with_or_only_where_the_style_has_that_word(template, value, text):
    assert Terms(("Red", "Blue"), {}).fill(template, {"x": value}) == text
