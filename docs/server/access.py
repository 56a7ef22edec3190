"""What a route is handed: the app's parts, and who is asking. A token decides that, and is never stored."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, HTTPException, Request

from eventcore import GameNotFound, Match, UsageError
from eventcore.stores import AsyncStore
from rooms import Rooms
from stand_ins import StandIns

SHORTEST_TOKEN = 32


@dataclass
class Parts:
    store: AsyncStore
    rooms: Rooms
    stand_ins: StandIns


async def the_parts(request: Request) -> Parts:
    state = request.app.state
    return Parts(state.store, state.rooms, state.stand_ins)


async def the_token(authorization: Annotated[str, Header()] = "") -> str:
    return re.sub(r"(?i)^bearer +", "", authorization)


App = Annotated[Parts, Depends(the_parts)]
Token = Annotated[str, Depends(the_token)]


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def unauthorised(why: str) -> HTTPException:
    return HTTPException(401, why, {"WWW-Authenticate": "Bearer"})


@dataclass
class Person:
    """Somebody in the lobby. Their browser makes up a token, which stands in for your app's accounts."""

    token_digest: str

    @property
    def player(self) -> str:
        """Their pseudonym. A name in a log can never be erased, so the one that they choose stays out."""
        return f"u-{self.token_digest[:16]}"


async def the_person(token: Token) -> Person:
    if len(token) < SHORTEST_TOKEN:
        raise unauthorised(f"Send a random token of your own, with {SHORTEST_TOKEN} characters or more.")
    return Person(digest(token))


Somebody = Annotated[Person, Depends(the_person)]


@dataclass
class Seat:
    """Whose token came with the request, and the full match, of which only a view may leave the server."""

    player: str
    match: Match


def player_with(token: str, match: Match) -> str | None:
    offered = digest(token)
    for player, known in zip(match.players, match.meta.get("token_digests", ()), strict=False):
        if secrets.compare_digest(offered, known):
            return player
    return None


async def the_seat(table: str, app: App, token: Token) -> Seat:
    refusal = unauthorised("That token has no seat at that table.")
    try:
        match = await app.store.load(table)
    except (GameNotFound, UsageError):
        raise refusal from None
    if (player := player_with(token, match)) is None:
        raise refusal
    return Seat(player, match)


Seated = Annotated[Seat, Depends(the_seat)]
