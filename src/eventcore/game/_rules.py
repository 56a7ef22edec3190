"""Rules, refusals and options: what a game cites."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from eventcore._base.errors import EventcoreError


class Rule(str):
    """A rule. It is its id, such as "peng/hand", with the wording and source attached.

    `section` is the heading of the rulebook that prints it; a game's rule without one is a ruling.
    `ruling` is the part of a printed rule that the print leaves open.
    `can_stand` lets validation go on past a move that breaks it.
    `offence`, such as "revokes", follows the name of a mover whom later cards prove to have broken it.
    """

    text: str
    section: str | None
    ruling: str | None
    can_stand: bool
    offence: str | None

    def __new__(
        cls,
        id: str,
        text: str = "",
        *,
        section: str | None = None,
        ruling: str | None = None,
        can_stand: bool = False,
        offence: str | None = None,
    ) -> Rule:
        rule = super().__new__(cls, id)
        vars(rule).update(text=text, section=section, ruling=ruling, can_stand=can_stand, offence=offence)
        return rule

    @property
    def id(self) -> str:
        """The id as a plain string."""
        return str(self)

    @property
    def source(self) -> Literal["printed", "ruling", "engine"]:
        """Where the rule comes from, as `cite` gives it."""
        if self.startswith(("core/", "log/", "file/")):
            return "engine"
        return "printed" if self.section else "ruling"

    def cite(self) -> str:
        """The id, source and wording on one line."""
        source = f'printed, "{self.section}"' if self.section else self.source
        ruling = f" Our ruling: {self.ruling}" if self.ruling else ""
        return f"{self} ({source}): {self.text}{ruling}"

    def refuse(self, message: str = "", /, **facts: Any) -> Refusal:
        """Refuses a move. Spectators see the message and the facts, so they hold nothing secret.

        The message is a template over the facts. `{player}` is the mover, `{target:name}` the name of
        the seat in the fact `target`, and `{ends:or}` lists a tuple with "or".
        """
        return Refusal(self, facts, message or "{player} may not make that move.")


class Refusal(Struct, frozen=True):
    """Why a move is illegal. For a move that was only attempted, it is for the mover's eyes alone.

    `allowed` has the legal moves in notation, up to a limit of 500. For a move out of turn, `because` is
    the rule that gave the turn to another.
    """

    rule: Rule
    facts: Mapping[str, Any]
    message: str
    allowed: tuple[str, ...] = ()
    because: Rule | None = None

    def __str__(self) -> str:
        return f"{self.message} ({self.rule})"

    def __repr__(self) -> str:
        return f"Refusal({self.rule.id!r}, {self.message!r})"


class IllegalMove(EventcoreError, ValueError):
    """The rules refuse a move. Show it to the mover alone: even the rule can tell what a hand holds."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal

    def __str__(self) -> str:
        return str(self.refusal)


class Option(Struct, frozen=True):
    """A point of the rules that tables read differently. The first value is the default.

    `absent` is the value for logs that were written before the option existed, if not the first.

    Mark an option as `later` if you add it to a revision that is released already. It then goes into a
    header only when it is not at its default, so the same seed and moves still give the same log.

    A `setting`, such as who deals, is no reading of the rules but changes from game to game. Statistics
    count its values together, and `explain` does not offer it as another reading.

    A record that leaves the option out is not called illegal for what another value allows, unless that
    value is one of the `house_rules`, which contradict the rulebook.
    """

    name: str
    values: tuple[str, ...]
    text: str = ""
    absent: str | None = None
    later: bool = False
    setting: bool = False
    house_rules: tuple[str, ...] = ()


GAME_OVER = Rule("core/game-over", "nobody moves once the game is over.")
TURN_ORDER = Rule("core/turn-order", "only a player whose turn it is may move.")
LEAVING = Rule("core/leaving", "a player may leave at any time, and the last player left wins.")
DRAW = Rule(
    "core/draw",
    "chance gives only a card that is in the pile, or a number that is on the die, and as many as the rules "
    "call for. A card too many or too few can stand.",
)
CLAIM = Rule(
    "core/claim", "what is shown or claimed must be so. A false check can stand; a false shows cannot."
)
RESULT = Rule("core/result", "the result that a record states is the one that the game gives.")
UNKNOWNS = Rule("core/unknowns", "the missing moves and unseen cards can be filled in to give a legal game.")
EVENTS = Rule("core/events", "a move has the consequences that the rules give, and no others.")

HASH = Rule("log/hash", "each line's hash covers its content and every line before it.")
NUMBER = Rule("log/number", "entries are numbered from 0, without a gap or a repeat.")
COMMITMENT = Rule("log/commitment", "the commitment binds the seed and all that judges the game.")
SEEDED_DRAW = Rule("log/draw", "every draw is the one that the seed and the entropy give.")
SIGNATURE = Rule("log/signature", "whoever has a key signs each entry that they make, and all before it.")
RECEIPT = Rule("log/receipt", "a log holds every entry of the views that were taken from it.")

UNREADABLE = Rule("file/unreadable", "a file is a log or a typed record, and nothing in it is guessed.")

ENGINE_RULES = (
    *(GAME_OVER, TURN_ORDER, LEAVING, DRAW, CLAIM, RESULT, UNKNOWNS, EVENTS),
    *(HASH, NUMBER, COMMITMENT, SEEDED_DRAW, SIGNATURE, RECEIPT, UNREADABLE),
)
"""The rules that hold in every game, such as the order of turns and a log's hashes."""
