"""What deduction gives."""

from msgspec import Struct

from eventcore._audit.hearing import Hearing


class Deduced(Hearing):
    """A hearing after deduction.

    It is `complete` unless the budget ran out, and `halted` if a deduced fault in force cannot stand.
    """

    complete: bool = True
    halted: bool = False


class Possible(Struct, frozen=True):
    """`must` has the cards that the pile holds in every filling-in, with repeats.

    `may` has each card that it holds in some filling-in, once, those of `must` included. Both are sorted.
    """

    must: tuple[str, ...]
    may: tuple[str, ...]
