from eventcore.game import Game, Notation, Option, Scoring
from hanabi import rules, words
from hanabi.rules import FULL_SCORE, FUSES


def progress(table, seat):
    """The score, and a share of the missing points for each fuse that is left."""
    score = len(table.fireworks)
    return (score + (FULL_SCORE - score) * table.fuses / (4 * FUSES)) / FULL_SCORE


GAME = Game(
    id="hanabi",
    title="Hanabi",
    players=range(2, 6),
    rules=(rules.TURN, rules.PLAY, rules.DISCARD, rules.CLUE, rules.FALSE_CLUE, rules.EMPTY_CLUE),
    options=(
        Option("discard_at_eight", ("forbidden", "allowed"), "A discard while all eight tokens are there."),
        Option("empty_clue", ("forbidden", "allowed"), "A clue that points at no card."),
    ),
    moves=(rules.Play, rules.Discard, rules.Clue),
    names=lambda table: {"hint": rules.HINTS},
    initial=rules.initial,
    deal=rules.deal,
    to_move=lambda table: () if rules.is_over(table) else (table.turn,),
    legal_moves=rules.legal_moves,
    check=rules.check,
    discloses=rules.discloses,
    decide=rules.decide,
    evolve=rules.evolve,
    partnerships=lambda table: (tuple(range(table.players)),),
    scoring=Scoring(lambda table, seat: len(table.fireworks), limit=FULL_SCORE),
    winners=lambda table: tuple(range(table.players)) if len(table.fireworks) == FULL_SCORE else (),
    progress=progress,
    notation=Notation(words.write, words.read),
    all_moves=words.all_moves,
    phrases=words.PHRASES,
    standings=words.standings,
    picture=words.picture,
)
