"""Peanuts Talent Show!: players build a deck of performers, and race to 50 points."""

import os

from eventcore.game import Components, Game, Scene

from . import components, mishaps, notation, picture, rulebook, rules, state, words, workings
from .events import Pass, Perform, Recruit, Remove, Score, Step

__all__ = ["GAME", "Pass", "Perform", "Recruit", "Remove", "Score", "Step"]


def _draw(scene: Scene[state.Table]) -> str:
    # Imported on first use, as most commands draw nothing.
    from .drawing import drawing

    return drawing(scene)


GAME = Game(
    id="talent-show",
    title="Peanuts Talent Show!",
    players=range(2, 5),
    rules=rulebook.RULES,
    options=rulebook.OPTIONS,
    components=Components(
        components.Components,
        os.path.join(os.path.dirname(__file__), "components.toml"),
        stand_in="The copies, the costs and the places of the icons are stand-ins, not the published game's.",
        doubts=components.doubts,
        picture=picture.box,
        holds_in_any_box=mishaps.holds_in_any_box,
    ),
    moves=(Perform, Score, Remove, Recruit, Step, Pass),
    initial=state.initial,
    deal=rules.deal,
    to_move=rules.to_move,
    legal_moves=rules.legal_moves,
    check=rules.check,
    decide=rules.decide,
    evolve=state.evolve,
    winners=rules.winners,
    invariants=mishaps.invariants,
    extras=notation.extras,
    notation=notation.NOTATION,
    verbs=words.VERBS,
    word_list=words.WORD_LIST,
    phrases=notation.PHRASES,
    label=workings.label,
    standings=notation.standings,
    picture=picture.picture,
    drawing=_draw,
    commentary=workings.commentary,
    heading=workings.heading,
    progress=workings.progress,
    workings=workings.workings,
    all_moves=notation.all_moves,
    set_facts=mishaps.set_facts,
    more_facts=mishaps.more_facts,
    position_piles=mishaps.position_piles,
    leave=rules.leave,
    as_if_due=rules.as_if_due,
    pass_move=Pass(),
    may_lapse=rules.may_have_no_card,
    printed_names=mishaps.printed_names,
    why_turn=mishaps.why_turn,
)
