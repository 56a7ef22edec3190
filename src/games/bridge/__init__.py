"""Contract bridge: one board of duplicate, from the deal through the auction and the play to the score."""

from msgspec.structs import replace

from eventcore.game import Game, Scene, Scoring

from . import (
    bidding,
    mishaps,
    notation,
    picture,
    revision_1,
    revokes,
    rulebook,
    rules,
    scoring,
    state,
    transcribing,
    workings,
)
from .components import EAST, NORTH, SOUTH, WEST
from .events import Agree, Bid, Claim, Contest, Double, Pass, Play, PlayDummy, Redouble, Swap
from .lin import LIN
from .pbn import PBN

__all__ = [
    "GAME",
    "Agree",
    "Bid",
    "Claim",
    "Contest",
    "Double",
    "Pass",
    "Play",
    "PlayDummy",
    "Redouble",
    "Swap",
]


def _draw(scene: Scene[state.Table]) -> str:
    # Imported on first use, as most commands draw nothing.
    from .drawing import drawing

    return drawing(scene)


_NEWEST = Game(
    id="bridge",
    title="Contract Bridge",
    revision=2,
    upgrade=lambda table: table,
    players=range(4, 5),
    rules=rulebook.RULES,
    options=rulebook.OPTIONS,
    moves=(Pass, Bid, Double, Redouble, Play, PlayDummy, Claim, Agree, Contest, Swap),
    any_time=(Claim, Contest, Swap),
    initial=state.initial,
    deal=rules.deal,
    to_move=rules.to_move,
    legal_moves=rules.legal_moves,
    check=rules.check,
    decide=rules.decide,
    evolve=state.evolve,
    winners=rules.winners,
    scoring=Scoring(state.Table.score, scoring.LARGEST_SCORE),
    partnerships=lambda table: ((NORTH, SOUTH), (EAST, WEST)),
    out_of_turn_can_stand=True,
    discloses=rules.discloses,
    invariants=mishaps.invariants,
    names=notation.names,
    notation=notation.NOTATION,
    verbs=notation.VERBS,
    phrases=notation.PHRASES,
    symbols=notation.IN_PRINT,
    label=notation.label,
    seat_names=("North", "East", "South", "West"),
    standings=notation.standings,
    picture=picture.picture,
    drawing=_draw,
    commentary=workings.commentary,
    heading=workings.heading,
    progress=workings.progress,
    rule_of_thumb=bidding.call_by_points,
    workings=workings.workings,
    aftermath={rulebook.REVOKE: revokes.aftermath},
    people=transcribing.people,
    all_moves=notation.all_moves,
    formats=(PBN, LIN),
    set_facts=mishaps.set_facts,
    settlements={rulebook.REVOKE: revokes.settlement},
    position_piles=lambda table: (),
    why_turn=mishaps.why_turn,
)
GAME = replace(_NEWEST, earlier=(revision_1.game_from(_NEWEST),))
