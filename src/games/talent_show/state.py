"""The table, and how each event changes it."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Event, Pile, Piles, Reducers, Setup, Transfer, put

from . import events as e
from .components import CardKind, Components, Icon, check_components

MARKET = Pile("market")
BOX = Pile("box")
DECKS = Pile.each("deck")
HANDS = Pile.each("hand")
STAGES = Pile.each("stage")
DISCARDS = Pile.each("discard")


class Show(Struct, frozen=True):
    """What stays the same throughout a game. Olaf, if he plays, has the seat after the players'."""

    players: int
    olaf: int | None
    clockwise: tuple[int, ...]
    kinds: Mapping[str, CardKind]
    icons: tuple[tuple[int, Icon], ...]
    draw: str
    coin_cap: str
    revealed_trash: str
    tied_lead: str
    lead: str
    icons_pay_once: bool
    around: tuple[tuple[int, ...], ...]
    """For each seat: every seat, clockwise from that one."""

    def __hash__(self) -> int:
        """`kinds` has no hash, and the search for gaps looks tables up by theirs."""
        return hash(self.clockwise)


class Table(Struct, frozen=True, gc=False):
    show: Show
    cards: Piles
    points: tuple[int, ...]
    coins: tuple[int, ...]
    acts: tuple[tuple[str, ...], ...]
    """What each seat has performed in this round, in order."""
    meeple: int = 0
    turn: int | None = 0
    phase: e.Phase = "perform"
    icon: int = 0
    """The space of the removal icon that is being answered."""
    bought: bool = False
    """Whether anybody has spent coins in this round."""
    winner: int | None = None
    used_icons: tuple[int, ...] = ()
    """The spaces of the icons that are used up."""
    left: tuple[int, ...] = ()
    early: tuple[tuple[int, int], ...] = ()
    """Each player who has spent out of order in this round, and whose turn it was then."""


def total(table: Table, seat: int) -> int:
    """The value of the card that a seat has performed in this round, and of any that it revealed."""
    return sum([table.show.kinds[card].value for card in table.acts[seat]])


def putting_away(table: Table, seat: int) -> Iterator[e.Trashed | e.Discarded]:
    """A performed card with the trash can icon leaves the game. For a revealed one, an option decides."""
    for place, card in enumerate(table.acts[seat]):
        has_trash_can = table.show.kinds[card].ability == "trash"
        if has_trash_can and (place == 0 or table.show.revealed_trash == "removed"):
            yield e.Trashed(seat, card)
        else:
            yield e.Discarded(seat, card)


def initial(setup: Setup) -> Table:
    components: Components = setup.components
    options, olaf = setup.options, 2 if setup.players == 2 else None
    seats = max(setup.players, 3)
    check_components(components, seats)
    market = Counter({name: kind.copies or 0 for name, kind in components.cards.items()})
    piles: dict[Pile, tuple[str, ...]] = {BOX: ()}
    for seat in range(seats):
        piles |= {DECKS[seat]: components.starting, HANDS[seat]: (), STAGES[seat]: (), DISCARDS[seat]: ()}
    if olaf is not None:
        piles[DECKS[olaf]] += components.olaf
        market.subtract(components.olaf)
    piles[MARKET] = tuple(market.elements())
    icons = sorted((int(space), icon) for space, icon in components.bonuses.items())
    clockwise = (0, 2, 1) if olaf and options["olaf_seat"] == "second" else tuple(range(seats))
    places = [clockwise.index(seat) for seat in range(seats)]
    show = Show(
        setup.players,
        olaf,
        clockwise=clockwise,
        around=tuple(clockwise[place:] + clockwise[:place] for place in places),
        kinds=components.cards,
        icons=tuple(icons) if options["board"] == "snoopy" else (),
        draw=options["draw"],
        coin_cap=options["coin_cap"],
        revealed_trash=options["revealed_trash"],
        tied_lead=options["tied_lead"],
        lead=options["lead"],
        icons_pay_once=options["icons"] == "once",
    )
    return Table(show, Piles.of(piles, kinds=components.cards), (0,) * seats, (0,) * seats, ((),) * seats)


evolve = Reducers[Table]()


# The cards that events move


@evolve.transfers(e.Dealt, e.Drew)
def _drawn(event: e.Dealt | e.Drew) -> Transfer:
    return event.card, DECKS[event.seat], HANDS[event.seat]


@evolve.transfers(e.Performed)
def _from_the_hand(event: e.Performed) -> Transfer:
    return event.card, HANDS[event.seat], STAGES[event.seat]


@evolve.transfers(e.OlafPerformed, e.Revealed)
def _from_the_deck(event: e.OlafPerformed | e.Revealed) -> Transfer:
    return event.card, DECKS[event.seat], STAGES[event.seat]


@evolve.transfers(e.Discarded)
def _discarded(event: e.Discarded) -> Transfer:
    return event.card, STAGES[event.seat], DISCARDS[event.seat]


@evolve.transfers(e.Trashed)
def _trashed(event: e.Trashed) -> Transfer:
    return event.card, STAGES[event.seat], BOX


@evolve.transfers(e.Removed, e.BonusRemoved)
def _removed(event: e.Removed | e.BonusRemoved) -> Transfer:
    return event.card, DISCARDS[event.seat], BOX


@evolve.transfers(e.Recruited)
def _from_the_market(event: e.Recruited) -> Transfer:
    return event.card, MARKET, DISCARDS[event.seat]


@evolve.transfers(e.Asked, e.WonRound, e.Scored, e.Earned, e.Stepped, e.Passed, e.RoundEnded)
def _no_card(event: Event) -> None:
    return None


@evolve.on(e.Reshuffled)
def _reshuffled(table: Table, event: e.Reshuffled) -> Table:
    return replace(table, cards=table.cards.move_all(DISCARDS[event.seat], DECKS[event.seat]))


# All else that they change


def _gain(table: Table, seat: int, coins: int) -> tuple[int, ...]:
    return put(table.coins, seat, table.coins[seat] + coins)


@evolve.on(e.Asked)
def _asked(table: Table, event: e.Asked) -> Table:
    return replace(table, turn=event.seat, phase=event.to)


@evolve.on(e.Performed, e.OlafPerformed, e.Revealed)
def _performed(table: Table, event: e.Performed | e.OlafPerformed | e.Revealed) -> Table:
    return replace(table, acts=put(table.acts, event.seat, (*table.acts[event.seat], event.card)))


@evolve.on(e.WonRound)
def _won_round(table: Table, event: e.WonRound) -> Table:
    return replace(table, meeple=event.seat)


@evolve.on(e.Scored)
def _scored(table: Table, event: e.Scored) -> Table:
    return replace(table, points=put(table.points, event.seat, event.to))


@evolve.on(e.Earned)
def _earned(table: Table, event: e.Earned) -> Table:
    return replace(table, coins=_gain(table, event.seat, event.coins))


def _using(table: Table, space: int) -> tuple[int, ...]:
    return (*table.used_icons, space) if table.show.icons_pay_once else ()


@evolve.on(e.BonusPaid)
def _bonus_paid(table: Table, event: e.BonusPaid) -> Table:
    return replace(table, coins=_gain(table, event.seat, event.coins), used_icons=_using(table, event.space))


@evolve.on(e.Capped)
def _capped(table: Table, event: e.Capped) -> Table:
    return replace(table, coins=_gain(table, event.seat, -event.lost))


@evolve.on(e.Recruited)
def _recruited(table: Table, event: e.Recruited) -> Table:
    return replace(table, coins=_gain(table, event.seat, -event.paid), bought=True)


@evolve.on(e.Stepped)
def _stepped(table: Table, event: e.Stepped) -> Table:
    points = put(table.points, event.seat, event.to)
    return replace(table, points=points, coins=_gain(table, event.seat, -event.paid), bought=True)


@evolve.on(e.RemovalOffered)
def _removal_offered(table: Table, event: e.RemovalOffered) -> Table:
    return replace(
        table, turn=event.seat, phase="bonus", icon=event.space, used_icons=_using(table, event.space)
    )


@evolve.on(e.RemovalLapsed)
def _removal_lapsed(table: Table, event: e.RemovalLapsed) -> Table:
    return replace(table, used_icons=_using(table, event.space))


@evolve.on(e.Left)
def _left(table: Table, event: e.Left) -> Table:
    """What they have performed no longer counts, unless the round is decided."""
    acts = put(table.acts, event.seat, ()) if table.phase == "perform" else table.acts
    return replace(table, acts=acts, left=(*table.left, event.seat))


@evolve.on(e.Passed, e.RemovalDeclined, e.NobodyPerformed)
def _changed_nothing(table: Table, event: e.Passed | e.RemovalDeclined | e.NobodyPerformed) -> Table:
    return table


@evolve.on(e.RoundEnded)
def _round_ended(table: Table, event: e.RoundEnded) -> Table:
    return replace(table, acts=((),) * len(table.acts), bought=False, early=())


@evolve.on(e.RoundReopened)
def _round_reopened(table: Table, event: e.RoundReopened) -> Table:
    """A player who won has only put their cards away. Olaf has also scored, and the others have earned."""
    by_olaf = event.seat == table.show.olaf
    for seat in table.show.clockwise if by_olaf else (event.seat,):
        for gone in putting_away(table, seat):
            pile = BOX if isinstance(gone, e.Trashed) else DISCARDS[seat]
            table = replace(table, cards=table.cards.move(gone.card, pile, STAGES[seat]))
        if seat != event.seat:
            table = replace(table, coins=_gain(table, seat, -total(table, seat)))
        elif by_olaf:
            table = replace(table, points=put(table.points, seat, table.points[seat] - total(table, seat)))
    return table


@evolve.on(e.SpentEarly)
def _spent_early(table: Table, event: e.SpentEarly) -> Table:
    return replace(table, turn=event.seat, early=(*table.early, (event.seat, table.turn or 0)))


@evolve.on(e.Stalled)
def _stalled(table: Table, event: e.Stalled) -> Table:
    return replace(table, turn=None)


@evolve.on(e.Won)
def _won(table: Table, event: e.Won) -> Table:
    return replace(table, turn=None, winner=event.seat)
