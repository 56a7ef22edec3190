"""The rules of The Resistance: Avalon. Every function also runs on views, where an unseen role is None."""

from collections.abc import Container, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from avalon import events as e
from eventcore.game import (
    Choose,
    Draw,
    HoldsOnly,
    Move,
    Pile,
    Piles,
    Reducers,
    Refusal,
    Setup,
    SetupError,
    Steps,
    put,
)

GOOD = ("merlin", "percival", "servant")
EVIL = ("assassin", "minion", "mordred", "morgana", "oberon")
OPTIONAL = ("merlin", "percival", "mordred", "morgana", "oberon")
EVIL_PLAYERS = {5: 2, 6: 2, 7: 3, 8: 3, 9: 3, 10: 4}
TEAM_SIZES = {5: (2, 3, 2, 3, 3), 6: (2, 3, 4, 3, 4), 7: (2, 3, 3, 4, 4)}
LARGE_TEAMS = (3, 4, 4, 5, 5)
DECK, ROLE = Pile("deck"), Pile.each("role")


class Table(Struct, frozen=True):
    cards: Piles
    in_play: tuple[str, ...]
    choice: tuple[str | None, ...]
    """Each seat's vote or quest card, while it lies face down."""
    phase: str = "propose"
    """The tag of the move that is due."""
    waiting_for: tuple[int, ...] = (0,)
    leader: int = 0
    team: tuple[int, ...] = ()
    rejections: int = 0
    fails: tuple[int, ...] = ()
    """The number of fail cards in each quest so far."""
    evil_sees: tuple[int, ...] | None = None
    merlin_sees: tuple[int, ...] | None = None
    percival_sees: tuple[int, ...] | None = None
    winner: e.Side | None = None

    @property
    def seats(self) -> range:
        return range(len(self.in_play))


def initial(setup: Setup) -> Table:
    chosen = [role for role in OPTIONAL if setup.options[role] == "yes"]
    good, evil = [role for role in chosen if role in GOOD], [role for role in chosen if role in EVIL]
    if (free := EVIL_PLAYERS[setup.players] - len(evil)) < 0:
        raise SetupError(f"With {setup.players} players, only {EVIL_PLAYERS[setup.players]} are evil.")
    evil += ["assassin" if "merlin" in good and n == 0 else "minion" for n in range(free)]
    roles = (*good, *["servant"] * (setup.players - len(good) - len(evil)), *evil)
    cards = Piles.of({DECK: roles} | dict.fromkeys(ROLE[: setup.players], ()), kinds=GOOD + EVIL)
    return Table(cards, roles, choice=(None,) * setup.players)


def known_as(table: Table, roles: Container[str | None]) -> tuple[int, ...]:
    """The seats that are seen to have one of those roles."""
    return tuple(seat for seat in table.seats if table.cards[ROLE[seat]][0] in roles)


def all_with(table: Table, roles: Container[str | None]) -> tuple[int, ...] | None:
    """All the seats with one of those roles, or None while one of them is unseen."""
    seats = known_as(table, roles)
    return seats if len(seats) == sum(role in roles for role in table.in_play) else None


def deal(table: Table) -> Steps[Table]:
    for seat in table.seats:
        table = yield Draw(e.Dealt, seat, DECK)
    conspirators = {*EVIL} - {"oberon"}
    yield e.EvilTold(known_as(table, conspirators), all_with(table, conspirators))
    if "merlin" in table.in_play:
        yield e.MerlinTold(known_as(table, {"merlin"}), all_with(table, {*EVIL} - {"mordred"}))
    if "percival" in table.in_play:
        yield e.PercivalTold(known_as(table, {"percival"}), all_with(table, {"merlin", "morgana"}))


def team_size(table: Table) -> int:
    return TEAM_SIZES.get(len(table.seats), LARGE_TEAMS)[len(table.fails)]


def successes(table: Table) -> list[bool]:
    """Whether each quest so far has succeeded."""
    spare = (0, 0, 0, 1 if len(table.seats) >= 7 else 0, 0)
    return [fails <= spare[quest] for quest, fails in enumerate(table.fails)]


def may_be_evil(table: Table, seat: int) -> bool:
    return any(table.cards.may_hold(ROLE[seat], role) for role in EVIL)


def legal_moves(table: Table, seat: int) -> list[Move]:
    if table.phase == "propose":
        return [e.Propose(Choose(team_size(table), table.seats))]
    if table.phase == "vote":
        return [e.Vote("approve"), e.Vote("reject")]
    if table.phase == "quest":
        return [e.Quest("success"), e.Quest("fail")] if may_be_evil(table, seat) else [e.Quest("success")]
    return [e.Assassinate(target) for target in table.seats if target != seat]


def check(table: Table, seat: int, move: Move) -> Refusal | None:
    if move.__struct_config__.tag != table.phase:
        return e.PHASE.refuse("{player} is asked to {phase} now.", phase=table.phase)
    if isinstance(move, e.Propose) and not len(move.team) == len({*move.team}) == team_size(table):
        return e.TEAM.refuse("{player} must name {size} different players.", size=team_size(table))
    if move == e.Quest("fail") and not may_be_evil(table, seat):
        return e.LOYALTY.refuse("{player} is good, and cannot fail a quest.")
    if move == e.Assassinate(seat):
        return e.MURDER.refuse("{player} must name another player.")
    return None


def discloses(table: Table, seat: int, move: Move) -> Iterator[HoldsOnly]:
    if move == e.Quest("fail"):
        yield HoldsOnly(ROLE[seat], EVIL, e.LOYALTY, label="an evil role")


def decide(table: Table, seat: int, move: Move) -> Steps[Table]:
    match move:
        case e.Propose(team):
            yield e.Proposed(seat, tuple(sorted(team)))
        case e.Vote(ballot):
            table = yield e.Voted(seat, ballot)
            if not table.waiting_for:
                yield from count_the_votes(table)
        case e.Quest(card):
            table = yield e.Quested(seat, card)
            if not table.waiting_for:
                yield from end_the_quest(table)
        case e.Assassinate(target):
            table = yield from show_the_roles(table)
            yield e.Won("evil" if target in known_as(table, {"merlin"}) else "good")


def count_the_votes(table: Table) -> Steps[Table]:
    in_favour = tuple(seat for seat in table.seats if table.choice[seat] == "approve")
    table = yield e.Counted(None if None in table.choice else in_favour)
    if table.rejections == 5:
        yield from show_the_roles(table)
        yield e.Won("evil")


def end_the_quest(table: Table) -> Steps[Table]:
    cards = [table.choice[seat] for seat in table.team]
    table = yield e.Returned(None if None in cards else cards.count("fail"))
    won, lost = successes(table).count(True), successes(table).count(False)
    if won == 3 and "merlin" in table.in_play:
        # If the special roles leave no room for the Assassin, one of them does the deed.
        role = next(role for role in ("assassin", "mordred", "morgana") if role in table.in_play)
        yield e.Unmasked(next(iter(known_as(table, {role})), None), role)
    elif 3 in (won, lost):
        yield from show_the_roles(table)
        yield e.Won("good" if won == 3 else "evil")


def show_the_roles(table: Table) -> Steps[Table]:
    for seat in table.seats:
        table = yield e.Shown(seat, table.cards[ROLE[seat]][0])
    return table


def winners(table: Table) -> tuple[int, ...]:
    return known_as(table, GOOD if table.winner == "good" else EVIL)


evolve = Reducers[Table]()
evolve.transfers(e.Dealt)(lambda event: (event.role, DECK, ROLE[event.seat]))
evolve.shows(e.Unmasked, e.Shown)(lambda event: (event.role, ROLE[event.seat]))
evolve.on(e.EvilTold)(lambda table, event: replace(table, evil_sees=event.seats))
evolve.on(e.MerlinTold)(lambda table, event: replace(table, merlin_sees=event.seats))
evolve.on(e.PercivalTold)(lambda table, event: replace(table, percival_sees=event.seats))
evolve.on(e.Proposed)(lambda table, event: asking(replace(table, team=event.team), "vote", table.seats))
evolve.on(e.Unmasked)(lambda table, event: asking(table, "assassinate", [event.seat]))
evolve.on(e.Won)(lambda table, event: asking(replace(table, winner=event.side), "over", []))


def asking(table: Table, phase: str, seats: Iterable[int]) -> Table:
    return replace(table, phase=phase, waiting_for=tuple(seats), choice=(None,) * len(table.seats))


def next_leader(table: Table) -> Table:
    leader = (table.leader + 1) % len(table.seats)
    return asking(replace(table, leader=leader, team=()), "propose", [leader])


@evolve.on(e.Voted, e.Quested)
def answered(table: Table, event: e.Voted | e.Quested) -> Table:
    others = tuple(seat for seat in table.waiting_for if seat != event.seat)
    return replace(table, choice=put(table.choice, event.seat, event.choice), waiting_for=others)


@evolve.on(e.Counted)
def counted(table: Table, event: e.Counted) -> Table:
    if 2 * len(event.in_favour) > len(table.seats):
        return asking(replace(table, rejections=0), "quest", table.team)
    return next_leader(replace(table, rejections=table.rejections + 1))


@evolve.on(e.Returned)
def returned(table: Table, event: e.Returned) -> Table:
    return next_leader(replace(table, fails=(*table.fails, event.fails)))
