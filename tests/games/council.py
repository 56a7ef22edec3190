"""A council votes on motions, one after another. A majority either way settles one, and opens the next."""

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Answer, Event, Game, Move, Reducers, Rule, Seat, put

VOTE = Rule("council/vote", "everybody votes once on a motion, until a majority has settled it.")
MOTIONS = 3


class Table(Struct, frozen=True):
    votes: tuple[bool | None, ...]
    settled: int = 0


class Vote(Move, frozen=True, tag="vote"):
    yes: bool


class Voted(Answer, frozen=True, tag="voted"):
    rule = VOTE
    seat: Seat
    yes: bool


class Settled(Event, frozen=True, tag="settled"):
    rule = VOTE


evolve = Reducers[Table]()


@evolve.on(Voted)
def voted(table, event):
    return replace(table, votes=put(table.votes, event.seat, event.yes))


@evolve.on(Settled)
def settled(table, event):
    return Table((None,) * len(table.votes), table.settled + 1)


def is_settled(table):
    return None not in table.votes or 2 * max(map(table.votes.count, (True, False))) > len(table.votes)


def decide(table, seat, move):
    table = yield Voted(seat, move.yes)
    if is_settled(table):
        yield Settled()


def to_move(table):
    return tuple(seat for seat, vote in enumerate(table.votes) if vote is None and table.settled < MOTIONS)


GAME = Game(
    id="council",
    title="Council",
    players=range(2, 9),
    rules=(VOTE,),
    moves=(Vote,),
    initial=lambda setup: Table((None,) * setup.players),
    to_move=to_move,
    legal_moves=lambda table, seat: [Vote(True), Vote(False)],
    check=lambda table, seat, move: None,
    decide=decide,
    evolve=evolve,
    winners=lambda table: (),
)
