"""What deduction gives."""

from msgspec import Struct, field

from eventcore._validation.judgement import Judgement


class Deduced(Judgement):
    """A judgement after deduction.

    It is `complete` unless the budget ran out, and `halted` if a deduced fault in force cannot stand.
    """

    complete: bool = True
    halted: bool = False
    explained: set[tuple[int | None, str]] = field(default_factory=set)
    """The entry and rule of each finding whose message has deduction's reasons, which cite lines."""


class Possible(Struct, frozen=True):
    """`must` has the cards that the pile holds in every filling-in, with repeats.

    `may` has each card that it holds in some filling-in, once, those of `must` included. Both are sorted.
    Where its cards have places, `by_place` has what each of them may be.
    """

    must: tuple[str, ...]
    may: tuple[str, ...]
    by_place: tuple[tuple[str, ...], ...] = ()
