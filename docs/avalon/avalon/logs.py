"""Reads the logs of avalongame.online: a JSON object for each game, one a line."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import msgspec
from msgspec import Struct

from avalon import rules
from avalon.events import Assassinate, Propose, Quest, Vote
from eventcore.game import Excerpt, Format, Step, Transcript, UnreadableLine, unknown

CARDS = {"LOYAL FOLLOWER": "servant", "EVIL MINION": "minion"}
SIDES = {"GOOD_WIN": "good", "EVIL_WIN": "evil"}


class Player(Struct):
    name: str


class Role(Struct):
    name: str
    role: str
    assassin: bool = False

    @property
    def card(self) -> str:
        card = CARDS.get(self.role, self.role.lower())
        return "assassin" if self.assassin and card == "minion" else card


class Proposal(Struct):
    proposer: str
    team: list[str]
    votes: list[str]
    """The players who were in favour."""
    state: Literal["APPROVED", "REJECTED"]


class Mission(Struct, rename="camel"):
    state: Literal["SUCCESS", "FAIL", "PENDING"]
    proposals: list[Proposal]
    num_fails: int | None = None


class Outcome(Struct):
    state: Literal["GOOD_WIN", "EVIL_WIN"]
    roles: list[Role]
    votes: list[dict[str, bool]]
    """For each quest, who played a success."""
    assassinated: str | None = None


class Log(Struct):
    players: list[Player]
    missions: list[Mission]
    outcome: Outcome


def split(lines: Iterator[str]) -> Iterator[Excerpt]:
    return (Excerpt(number, text) for number, text in enumerate(lines, 1) if text.strip())


def read(excerpt: Excerpt) -> Transcript:
    line = excerpt.line
    try:
        log = msgspec.json.decode(excerpt.text, type=Log)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnreadableLine(line, f"This is no game of Avalon: {error}.") from None
    # The first leader takes the first seat, and the others keep their order around the table.
    names = [player.name for player in log.players]
    leaders = [proposal.proposer for mission in log.missions for proposal in mission.proposals]
    first = names.index(leaders[0]) if leaders and leaders[0] in names else 0
    names = names[first:] + names[:first]
    cards = {role.card for role in log.outcome.roles}
    return Transcript(
        players=names,
        options={role: "yes" if role in cards else "no" for role in rules.OPTIONAL},
        steps=list(steps(log, names, line)),
        false_results=partial(false_results, log, line),
    )


def steps(log: Log, names: list[str], line: int) -> Iterator[Step]:
    def seat(name: str) -> int:
        if name not in names:
            raise UnreadableLine(line, unknown("player", name, names))
        return names.index(name)

    outcome, quests = log.outcome, iter(log.outcome.votes)
    yield Step(line, draws={seat(role.name): [role.card] for role in outcome.roles})
    for proposal in (each for mission in log.missions for each in mission.proposals):
        yield Step(line, seat(proposal.proposer), Propose(tuple(map(seat, proposal.team))))
        in_favour = {*map(seat, proposal.votes)}
        for voter in range(len(names)):
            yield Step(line, voter, Vote("approve" if voter in in_favour else "reject"))
        for name, success in next(quests, {}).items() if proposal.state == "APPROVED" else ():
            yield Step(line, seat(name), Quest("success" if success else "fail"))
    if outcome.assassinated is not None:
        for role in filter(lambda role: role.assassin, outcome.roles):
            yield Step(line, seat(role.name), Assassinate(seat(outcome.assassinated)))


def false_results(log: Log, line: int, table: rules.Table) -> Iterator[tuple[int, str]]:
    stated = [(each.num_fails, each.state == "SUCCESS") for each in log.missions if each.state != "PENDING"]
    if stated != list(zip(table.fails, rules.successes(table), strict=True)):
        yield (
            line,
            f"The log's results of the quests do not fit their fail cards, which are {[*table.fails]}.",
        )
    if (side := SIDES[log.outcome.state]) != table.winner:
        yield line, f"The log says that {side} wins, but {table.winner or 'neither side'} does."


FORMAT = Format(name="Avalon log", suffix=".avalon", split=split, read=read)
