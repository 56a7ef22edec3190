"""What follows from a revoke: whether it is established (Law 63), and the tricks that it costs (Law 64)."""

from collections.abc import Iterator

from msgspec import Struct

from eventcore.game import Seat

from .components import SUITS, TRICKS, side
from .events import CardPlay
from .rules import hand_of, suit_led
from .state import HANDS, Table


class Revoke(Struct, frozen=True):
    """`trick` counts from 0."""

    trick: int
    hand: Seat
    suit: str


def revokes(table: Table) -> list[Revoke]:
    """Each failure to follow suit by a hand that played the suit later, or is seen to hold it."""
    held = {(hand, card[0]) for hand, pile in enumerate(HANDS) for card in table.cards[pile] if card}
    found = []
    for number, cards in reversed(list(enumerate(table.every_trick))):
        for hand, card in reversed(cards):
            led = cards[0][1][0]
            if card[0] != led and (hand, led) in held:
                found.append(Revoke(number, hand, led))
            held.add((hand, card[0]))
    return found[::-1]


def established_by(table: Table, revoke: Revoke) -> str | None:
    """What has established the revoke, if anything has."""
    offenders, later = side(revoke.hand), table.every_trick[revoke.trick + 1 :]
    if any(side(hand) == offenders for cards in later for hand, _ in cards):
        return "the offending side's card to the next trick"
    if table.claim and side(table.claim.seat) == offenders:
        return "the offending side's claim"
    return "the offending side's agreeing to the claim" if table.claim and table.over else None


def transfer(table: Table, revoke: Revoke) -> tuple[int, str]:
    """How many tricks an established revoke costs as the board stands, and why."""
    offenders = side(revoke.hand)
    others = [each for each in revokes(table) if established_by(table, each)]
    if table.player_of(revoke.hand) != revoke.hand:
        return 0, "the card was dummy's (64B3)"
    if revoke.trick == TRICKS - 2:
        return 0, "it was in the twelfth trick (64B6)"
    if any(side(each.hand) != offenders for each in others):
        return 0, "both sides revoked (64B7)"
    if any(
        each.trick < revoke.trick and (each.hand, each.suit) == (revoke.hand, revoke.suit) for each in others
    ):
        return 0, f"that hand had revoked in {SUITS[revoke.suit]}s before (64B2)"
    since = _won_from(table, offenders, revoke.trick)
    if not since:
        return 0, "the offending side won neither that trick nor a later one (64B1)"
    if revoke.trick >= len(table.tricks) or table.tricks[revoke.trick].winner != revoke.hand:
        return 1, "the offending side won that trick or a later one (64A2)"
    if since == 1:
        return 1, "the offender won that trick, and the side won no later one (64A1)"
    return 2, "the offender won that trick, and the side won a later one (64A1)"


def _won_from(table: Table, winners: int, first: int) -> int:
    """A side's tricks from that one on, with those of an agreed claim."""
    won = [side(trick.winner) == winners for trick in table.tricks]
    if table.claim and table.over:
        total = table.claim.tricks if side(table.claim.seat) == winners else TRICKS - table.claim.tricks
        return total - sum(won[:first])
    return sum(won[first:])


def aftermath(table: Table, seat: Seat, move: CardPlay, last: Table, names: tuple[str, ...]) -> Iterator[str]:
    """`table` is the one before a revoke, and `last` the one at the end of the record."""
    revoke = Revoke(len(table.tricks), hand_of(seat, move), str(suit_led(table)))
    if not (by := established_by(last, revoke)):
        yield (
            "The revoke is not established (Law 63), as the offending side has not played to the next trick. "
            "It is put right by taking the card back (Law 62), and no trick is transferred."
        )
        return
    yield f"The revoke is established (Law 63), by {by}."
    tricks, why = transfer(last, revoke)
    count = ("no trick", "one trick", "two tricks")[tricks]
    yield f"Law 64 transfers {count}{' so far' * (not last.over)}: {why}."
    if tricks and last.over and last.claim:
        yield "That counts the tricks of the claim, which may allow for the transfer already."
    if tricks:
        yield f"The score stays as played until a director rules 'set {names[seat]} tricks N'."
    yield "A director may also make good any greater damage (Law 64C)."
