"""What the tests of the contract stand on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import pytest

from eventcore._base.errors import Conflict
from eventcore._log.registry import registered
from eventcore._match import Match
from eventcore.stores import Store
from eventcore.testing.stores._endless import GAME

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
