from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Chance, Event, Game, Move, Reducers, Roll, Rule, Seat, put

ROLL = Rule("pig/roll", "a roll adds to the pot, but a 1 empties it and ends the turn.", section="A turn")
HOLD = Rule("pig/hold", "after a roll, a player may bank the pot and end the turn.", section="A turn")


class Table(Struct, frozen=True):
    score: tuple[int, ...]
    turn: int = 0
    pot: int = 0


class Throw(Move, frozen=True, tag="roll"): ...


class Hold(Move, frozen=True, tag="hold"): ...


class Rolled(Chance, frozen=True, tag="rolled"):
    rule = ROLL
    pips: int


class Banked(Event, frozen=True, tag="banked"):
    rule = HOLD
    seat: Seat
    points: int


evolve = Reducers[Table]()


@evolve.on(Rolled)
def rolled(table, event):
    return replace(table, pot=0 if event.pips == 1 else table.pot + event.pips)


@evolve.on(Banked)
def banked(table, event):
    score = put(table.score, event.seat, table.score[event.seat] + event.points)
    return Table(score, turn=(event.seat + 1) % len(score))


def check(table, seat, move):
    if move == Hold() and not table.pot:
        return HOLD.refuse("{player} must roll before holding.")
    return None


def decide(table, seat, move):
    if move == Throw():
        table = yield Roll(Rolled, seat, sides=6)
    if move == Hold() or not table.pot:
        yield Banked(seat, table.pot)


def winners(table):
    return tuple(seat for seat, score in enumerate(table.score) if score >= 100)


GAME = Game(
    id="pig",
    title="Pig",
    players=range(2, 7),
    rules=(ROLL, HOLD),
    moves=(Throw, Hold),
    initial=lambda setup: Table(score=(0,) * setup.players),
    to_move=lambda table: () if winners(table) else (table.turn,),
    legal_moves=lambda table, seat: [Throw(), Hold()] if table.pot else [Throw()],
    check=check,
    decide=decide,
    evolve=evolve,
    winners=winners,
)
