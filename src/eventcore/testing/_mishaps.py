"""Checks the parts of a game that serve when the table or the notes go wrong."""

from itertools import product
from random import Random

from eventcore._audit.validate import validate
from eventcore._base.errors import RulingError
from eventcore._base.text import spell
from eventcore._match import Match, log_of, to_record
from eventcore.bots import random_bot
from eventcore.game._game import side_of
from eventcore.game._unfollowed import losing_track
from eventcore.testing._faults import Fault, blaming, difference
from eventcore.testing._round_trips import check_round_trips
from eventcore.testing._rules import check_state

_MOVES_AFTER = 12


def check_turn(match: Match) -> None:
    """What the game says of one turn, and its pass."""
    game, state = match.game, match.state
    if game.why_turn:
        with blaming("wording", "telling whose turn it is"):
            why = game.why_turn(state)
            log_of(match).context.terms.fill(why.message, why.facts)
            if game.rule(why.rule) is None:
                raise Fault("rules", f"`why_turn` names {why.rule}, which the game does not list.")
            if found := difference(why, game.why_turn(match.view(None).state)):
                told = f"{found.place} is {found.first}, and {found.second} for a spectator"
                raise Fault("secrets", f"`why_turn` tells a secret: {told}.")
    if game.may_lapse:
        for seat in game.to_move(state):
            lost = losing_track(state, remember=False)
            if game.may_lapse(state, seat):
                raise Fault("gaps", "`may_lapse` is true although the cards are followed.")
            if game.may_lapse(lost, seat) and game.pass_move not in game.legal_moves(lost, seat):
                raise Fault("gaps", "`may_lapse` is true where `pass_move` is not legal.")


def check_mishaps(start: Match, match: Match, rng: Random) -> None:
    """`start` is the match just after the deal, and `match` the same game in some running position."""
    _check_setting(match)
    _check_leaving(start, match, rng)
    _check_notes(match)


def _check_setting(match: Match) -> None:
    """Setting a fact to what it is, or to what another seat has, does just that, or is refused."""
    standings = match.standings()
    for (name, own), other in product(standings.items(), standings.values()):
        for fact, value in other.items():
            if not isinstance(value, int | str):
                continue
            with blaming("positions", f"setting {name}'s {fact} to {value!r}"):
                try:
                    after = match.with_ruling("set", name, facts={fact: value}, by="Judge")
                except RulingError:
                    if match.game.set_facts and own[fact] == value:
                        raise
                    continue
            # What is set for a partnership shows in the standings of partners, and may be at opponents' cost.
            others = after.standings() if match.game.partnerships else standings
            due = {"standings": {**others, name: {**own, fact: value}}, "to_move": match.to_move}
            if found := difference(due, {"standings": after.standings(), "to_move": after.to_move}):
                wrong = f"{found.place} should be {found.first}, and is {found.second}"
                raise Fault("positions", f"setting {name}'s {fact} to {value!r} does more or less: {wrong}.")


def _check_leaving(start: Match, match: Match, rng: Random) -> None:
    """One player after another leaves, with some play in between, until one is left."""
    if match.game.leave is None:
        return
    while not match.over and len(staying := [name for name in match.players if name not in match.left]) > 1:
        if len(staying) == 2 and len(side_of(match.game, match.state, 0)) == len(match.players):
            break
        with blaming("leaving", f"{(name := rng.choice(staying))}'s leaving"):
            match = match.resign(name)
        state, winners = match.state, tuple(match.players.index(each) for each in staying if each != name)
        if len(winners) == 1 and (match.game.to_move(state) or match.game.winners(state) != winners):
            raise Fault("leaving", "all the others have left, and the last player has not won.")
        for _ in range(rng.randrange(_MOVES_AFTER)):
            check_state(match, start)
            if gone := [each for each in match.left if each in (*match.to_move, *match.winners)]:
                raise Fault("leaving", f"{gone[0]} has left, and yet is to move or has won.")
            if match.turn is None:
                break
            with blaming("leaving", f"playing on after {name} has left"):
                match = match.play(match.turn, random_bot(match, rng))
                match.narrate(), match.picture(), match.drawing()
    check_round_trips(match)


def _check_notes(match: Match) -> None:
    """A legal record stays legal without its passes, and from a position that leaves its cards unknown."""
    game, lines = match.game, to_record(match).splitlines()
    body, changes = lines.index(""), {}
    if game.pass_move is not None:
        passes = {f"{e.n}." for e in match.entries() if e.move == game.pass_move}
        kept = [line for line in lines[body:] if line.partition(" ")[0] not in passes]
        changes["without its passes"] = [*lines[:body], "passes: omitted", *kept]
    # A position comes before the deal, which may change a fact, as a blind does a stack.
    context = log_of(match).context
    opening = context.variant.standings(context.initial, 0)
    facts = [
        f"position @1 {fact} {spell(value)}"
        for fact, value in opening.items()
        if isinstance(value, int | str)
    ]
    if game.position_piles and facts:
        changes["from a position without piles"] = [*lines[:body], facts[0], *lines[body:]]
    for how, changed in changes.items():
        with blaming("gaps", f"judging the record {how}"):
            report = validate("\n".join(changed).encode())
            if report.match:
                report.match.narrate(), report.match.picture(), report.match.drawing()
        if not report.ok:
            raise Fault(
                "gaps", f"the record of a legal game {how} is {report.verdict}, at {report.findings[0]}."
            )
