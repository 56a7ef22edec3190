"""What deduction gives."""

from msgspec import Struct

from eventcore._log.findings import Finding


class Deduction(Struct):
    """All the findings of a game, in line order.

    If the budget ran out, `unfinished` says where. It is `halted` if a deduced fault in force cannot stand.
    """

    findings: list[Finding]
    notes: tuple[str, ...] = ()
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
