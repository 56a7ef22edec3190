"""What deduction gives."""

from msgspec import Struct

from eventcore._log.findings import Finding
from eventcore._validation.judgement import Judgement


class Deduced(Judgement):
    """A judgement after deduction.

    If the budget ran out, `unfinished` says where. It is `halted` if a deduced fault in force cannot stand.
    """

    unfinished: Finding | None = None
    halted: bool = False


class Possible(Struct, frozen=True):
    """`must` has the cards that the pile holds in every filling-in, with repeats.

    `may` has each card that it holds in some filling-in, once, those of `must` included. Both are sorted.
    Where its cards have places, `by_place` has what each of them may be.
    """

    must: tuple[str, ...]
    may: tuple[str, ...]
    by_place: tuple[tuple[str, ...], ...] = ()
