"""Peng!: hedgehogs race their balloons to the finish, and pop each other's on the way."""

import os

from eventcore.game import Components, Game, Scene

from . import components, mishaps, notation, picture, rulebook, rules, state, words, workings
from .events import Pop, Walk

__all__ = ["GAME", "Pop", "Walk"]


def _draw(scene: Scene[state.Table]) -> str:
    # Imported on first use, as most commands draw nothing.
    from .drawing import drawing

    return drawing(scene)


GAME = Game(
    id="peng",
    title="Peng!",
    players=range(2, 5),
    rules=rulebook.RULES,
    options=rulebook.OPTIONS,
    components=Components(
        components.Components,
        os.path.join(os.path.dirname(__file__), "components.toml"),
        stand_in="The board and the numbers on the cards are stand-ins, not the published game's.",
        doubts=components.doubts,
        picture=picture.box,
        holds_in_any_box=mishaps.holds_in_any_box,
    ),
    moves=(Walk, Pop),
    initial=state.initial,
    deal=rules.deal,
    to_move=rules.to_move,
    legal_moves=rules.legal_moves,
    check=rules.check,
    decide=rules.decide,
    evolve=state.evolve,
    winners=rules.winners,
    out_of_turn_can_stand=True,
    discloses=rules.discloses,
    invariants=mishaps.invariants,
    names=notation.names,
    notation=notation.NOTATION,
    verbs=words.VERBS,
    word_list=words.WORD_LIST,
    phrases=notation.PHRASES,
    label=workings.label,
    standings=notation.standings,
    picture=picture.picture,
    drawing=_draw,
    commentary=workings.commentary,
    progress=workings.progress,
    workings=workings.workings,
    all_moves=notation.all_moves,
    set_facts=mishaps.set_facts,
    position_piles=mishaps.position_piles,
    leave=mishaps.leave,
    why_turn=mishaps.why_turn,
)
