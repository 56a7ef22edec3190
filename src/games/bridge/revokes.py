"""What follows from a revoke: it is corrected (Law 62), or established (63) and paid for in tricks (64)."""

from collections.abc import Iterator

from msgspec import Struct

from eventcore.game import Seat, SetupError

from .components import SEATS, SUITS, TRICKS, side
from .events import CardPlay
from .rules import hand_of, suit_led
from .state import HANDS, Table

_TWELFTH_TRICK = 11
_COUNTS = ("no trick", "one trick", "two tricks")


class Revoke(Struct, frozen=True):
    """`place` is the number of cards that were played before it."""

    place: int
    hand: Seat
    suit: str

    @property
    def trick(self) -> int:
        """It counts from 0."""
        return self.place // len(SEATS)

    @property
    def offenders(self) -> int:
        return side(self.hand)


def revokes(table: Table) -> list[Revoke]:
    """Each failure to follow suit by a hand that played the suit later, or is seen to hold it."""
    held = {(hand, card[0]) for hand, pile in enumerate(HANDS) for card in table.cards[pile] if card}
    played = [(hand, card[0], trick[0][1][0]) for trick in table.every_trick for hand, card in trick]
    found = []
    for place, (hand, suit, led) in reversed(list(enumerate(played))):
        if suit != led and (hand, led) in held:
            found.append(Revoke(place, hand, led))
        held.add((hand, suit))
    return found[::-1]


class Case(Struct, frozen=True):
    """A board's revokes, in the order of play.

    `agreement_stands` is whether it is too late to take back the agreement to a claim (Law 69A).
    """

    table: Table
    revokes: list[Revoke]
    agreement_stands: bool = True

    def has_played_on(self, revoke: Revoke) -> bool:
        later = self.table.every_trick[revoke.trick + 1 :]
        return any(side(hand) == revoke.offenders for cards in later for hand, _ in cards)

    def established_by(self, revoke: Revoke) -> str | None:
        table = self.table
        claimers = [seat for seat, cards_played in table.contested if cards_played > revoke.place]
        claimers += [table.claim.seat] if table.claim else []
        if self.has_played_on(revoke):
            return "the offending side's card to the next trick"
        if revoke.offenders in map(side, claimers):
            return "the offending side's claim (63A3)"
        if table.claim and table.over and self.agreement_stands:
            return "the offending side's agreeing to the claim (63A4)"
        return None

    def is_corrected_with_another(self, revoke: Revoke) -> bool:
        """Whether both sides revoked on its trick, and one has played on but the other has not (62C3)."""
        on_the_trick = [each for each in self.revokes if each.trick == revoke.trick]
        return any(map(self.has_played_on, on_the_trick)) and not all(map(self.established_by, on_the_trick))

    def standing(self) -> list[Revoke]:
        """The revokes that are established, and are not corrected with another."""
        established = filter(self.established_by, self.revokes)
        return [each for each in established if not self.is_corrected_with_another(each)]

    def exemption(self, revoke: Revoke) -> str | None:
        """Why Law 64B transfers no trick for an established revoke, if it does not."""
        standing = self.standing()
        earlier = [(each.hand, each.suit) for each in standing if each.trick < revoke.trick]
        if self.table.player_of(revoke.hand) != revoke.hand:
            return "the card was dummy's (64B3)"
        if revoke.trick == _TWELFTH_TRICK:
            return "it was in the twelfth trick (64B6)"
        if any(each.offenders != revoke.offenders for each in standing):
            return "both sides revoked (64B7)"
        if (revoke.hand, revoke.suit) in earlier:
            return f"that hand had revoked in {SUITS[revoke.suit]}s before (64B2)"
        if not self.tricks_since(revoke):
            return "the offending side won neither that trick nor a later one (64B1)"
        return None

    def tricks_since(self, revoke: Revoke) -> list[int]:
        """The offending side's tricks from the revoke on. Those of an agreed claim count as the last ones."""
        table, offenders = self.table, revoke.offenders
        won = [number for number, trick in enumerate(table.tricks) if side(trick.winner) == offenders]
        if (claim := table.claim) and table.over:
            total = claim.tricks if side(claim.seat) == offenders else TRICKS - claim.tricks
            won += range(TRICKS - total + len(won), TRICKS)
        return [number for number in won if number >= revoke.trick]

    def transfers(self) -> dict[Revoke, tuple[int, str]]:
        """How many tricks each standing revoke costs, and why. No trick is transferred twice."""
        costs: dict[Revoke, tuple[int, str]] = {}
        gone: list[int] = []
        for revoke in self.standing():
            if why := self.exemption(revoke):
                costs[revoke] = 0, why
                continue
            won, tricks = self.tricks_since(revoke), self.table.tricks
            if revoke.trick >= len(tricks) or tricks[revoke.trick].winner != revoke.hand:
                due, why = 1, "the offending side won that trick or a later one (64A2)"
            elif len(won) == 1:
                due, why = 1, "the offender won that trick, and the side won no later one (64A1)"
            else:
                due, why = 2, "the offender won that trick, and the side won a later one (64A1)"
            taken = [number for number in won if number not in gone][:due]
            if len(taken) < due:
                why = "the side has no more tricks to give, after those for an earlier revoke (64A)"
            costs[revoke] = len(taken), why
            gone += taken
        return costs


def tricks_transferred(table: Table, to: int) -> int:
    """What Law 64 gives that side for all the revokes of a board, less what it takes away."""
    costs = Case(table, revokes(table)).transfers()
    return sum(-tricks if revoke.offenders == to else tricks for revoke, (tricks, _) in costs.items())


def _among_the_others(table: Table, seat: Seat, move: CardPlay, last: Table) -> tuple[Revoke, list[Revoke]]:
    """That move as a revoke, and all those of the board. Deduction may have proved one that no card shows."""
    revoke = Revoke(table.cards_played, hand_of(seat, move), str(suit_led(table)))
    return revoke, sorted({revoke, *revokes(last)}, key=lambda each: each.place)


def settlement(
    table: Table, seat: Seat, move: CardPlay, last: Table, tricks: int | None
) -> tuple[dict[str, int], str]:
    """The offending side's tricks after the transfer, and why. `tricks` is the director's own number.

    A director who settles a revoke has found that it was noticed in time, and that any agreed claim stands.
    """
    revoke, every = _among_the_others(table, seat, move, last)
    case, won = Case(last, every), last.won[revoke.offenders]
    if revoke not in case.standing():
        raise SetupError(f"{next(_outcome(case, revoke, ''))} Use the ruling 'rewind'.")
    if not last.over:
        raise SetupError("The board is unfinished, and tricks are transferred when play has ended (Law 64A).")
    due, why = case.transfers()[revoke]
    told = f"Law 64 transfers {_COUNTS[due]}: {why}."
    if tricks is not None and tricks != due:
        told = f"The director transfers {tricks}, where {told}"
    elif due and last.claim:
        told += " The tricks of the claim are taken to be those before the transfer."
    tricks = due if tricks is None else tricks
    if tricks > won:
        raise SetupError(f"The offending side cannot give up {tricks} of its tricks: it has {won}.")
    return {"tricks": won - tricks} if tricks else {}, told


def aftermath(table: Table, seat: Seat, move: CardPlay, last: Table, names: tuple[str, ...]) -> Iterator[str]:
    """`table` is the one before a revoke, and `last` the one at the end of the record."""
    revoke, every = _among_the_others(table, seat, move, last)
    in_time, too_late = (
        list(_outcome(Case(last, every, agreement_stands), revoke, names[seat]))
        for agreement_stands in (False, True)
    )
    if in_time != too_late:
        yield (
            "Agreement to a claim can be taken back until the round ends, or the side that agreed calls on "
            "the next board (Laws 63A4 and 69A). If it is taken back in time:"
        )
        yield from in_time
        yield "If it is not:"
    yield from too_late


def _outcome(case: Case, revoke: Revoke, offender: str) -> Iterator[str]:
    if case.is_corrected_with_another(revoke):
        yield (
            "Both sides revoked on this trick, and only one has played to the next. Both revokes are "
            "corrected (Law 62C3), and no trick is transferred (Law 64B8)."
        )
        return
    if not (by := case.established_by(revoke)):
        yield (
            "The revoke is not established (Law 63), as the offending side has not played to the next trick. "
            "It is put right by taking the card back (Law 62), and no trick is transferred."
        )
        return
    yield f"The revoke is established (Law 63), by {by}."
    if revoke.trick == _TWELFTH_TRICK:
        yield "It must still be corrected, if it is found before all four hands are put back (Law 62D1)."
    (tricks, why), table = case.transfers()[revoke], case.table
    yield f"Law 64 transfers {_COUNTS[tricks]}{' so far' * (not table.over)}: {why}."
    if tricks and table.over and table.claim:
        yield "That counts the tricks of the claim, which may allow for the transfer already."
    if tricks and table.is_as_played:
        yield f"The score does not include that transfer. The ruling 'set {offender} tricks N' makes it."
    yield "A director may also make good any greater damage (Law 64C)."
