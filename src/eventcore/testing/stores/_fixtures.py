"""The contract's fixtures and its game, in which each in turn calls a number and rolls a secret die."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Annotated, Any

import pytest
from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import Conflict
from eventcore._log.registry import registered
from eventcore._match import Match
from eventcore.game import Chance, Game, Move, Reducers, Roll, Rule, Secret, Steps
from eventcore.stores import Store

TURN = Rule(
    "store-contract/turn", "a player calls a number, and rolls a die that nobody else sees.", can_stand=True
)


class Call(Move, frozen=True, tag="call"):
    number: int


class Rolled(Chance, frozen=True, tag="rolled"):
    rule = TURN
    pips: Annotated[int | None, Secret("seat")]


class Table(Struct, frozen=True):
    """Only a judge or a position gives points."""

    turns: int = 0
    points: tuple[int, ...] = (0, 0)


evolve = Reducers[Table]()


@evolve.on(Rolled)
def rolled(table: Table, event: Rolled) -> Table:
    return replace(table, turns=table.turns + 1)


def decide(table: Table, seat: int, move: Call) -> Steps[Table]:
    yield Roll(Rolled, seat, sides=6)


GAME = Game(
    id="store-contract",
    title="The store contract's game",
    players=range(2, 3),
    rules=(TURN,),
    moves=(Call,),
    initial=lambda setup: Table(),
    to_move=lambda table: (table.turns % 2,),
    legal_moves=lambda table, seat: [Call(1), Call(2)],
    check=lambda table, seat, move: (
        None if move.number in (1, 2) else TURN.refuse("{player} must call 1 or 2.")
    ),
    decide=decide,
    evolve=evolve,
    winners=lambda table: (),
)


# How long a test waits for what must come. Only a test that fails takes that long.
PATIENCE = 20


def game(moves: int = 0) -> Match:
    """The same game each time, as far as that many moves."""
    match = Match.new(GAME, ["Red", "Blue"], seed="contract", meta={"note": "\u2028\\\u00e9"})
    for _ in range(moves):
        match = match.play(str(match.turn), match.legal_moves()[0])
    return match


def play(store: Store, match: Match, choice: int = 0, **more: Any) -> Match:
    return store.play("t", str(match.turn), match.legal_moves()[choice], **more)


def conflict_of(call: Callable[..., object], *arguments: Any, **keywords: Any) -> tuple[str, int | None]:
    """The cause and the version of the Conflict that the call must raise."""
    with pytest.raises(Conflict) as raised:
        call(*arguments, **keywords)
    return raised.value.cause, raised.value.version


class Fixtures(ABC):
    @pytest.fixture
    @abstractmethod
    def connect(self) -> Callable[[], Store]:
        """A function that opens one more `Store` on the same storage, which is empty when a test starts."""

    @pytest.fixture
    def reopen(self, connect: Callable[[], Store]) -> Iterator[Callable[[], Store]]:
        with registered(GAME), ExitStack() as opened:
            yield lambda: opened.enter_context(connect())

    @pytest.fixture
    def store(self, reopen: Callable[[], Store]) -> Store:
        """A store that holds the game "t" at version 0."""
        store = reopen()
        store.create("t", game())
        return store

    @pytest.fixture
    def other(self, store: Store, reopen: Callable[[], Store]) -> Store:
        """The same games as another process has them, with "t" in its cache."""
        other = reopen()
        other.load("t")
        return other
