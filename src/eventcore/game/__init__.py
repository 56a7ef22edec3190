"""What a game author builds on.

`MAX_CARDS`, `MAX_CARD_VALUE` and `MAX_SPACES` are the limits that a game's components must keep to.
`MAX_LISTED_MOVES` is the most moves that a refusal or a finding lists.
"""

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.limits import CARD_VALUE as MAX_CARD_VALUE
from eventcore._base.limits import CARDS as MAX_CARDS
from eventcore._base.limits import LISTED_MOVES as MAX_LISTED_MOVES
from eventcore._base.limits import SPACES as MAX_SPACES
from eventcore._base.memo import Memo
from eventcore._base.text import Words, listing, name_fault, quote, unknown, words
from eventcore.game._formats import Excerpt, Format, Step, Transcript, UnreadableLine
from eventcore.game._game import (
    Components,
    Draw,
    Fact,
    Game,
    Notation,
    Roll,
    Scene,
    Scoring,
    Setup,
    Steps,
    WordList,
    put,
)
from eventcore.game._messages import (
    Answer,
    Audience,
    Card,
    Chance,
    Disclosed,
    Event,
    Move,
    Named,
    Revealed,
    Seat,
    Secret,
    SecretCard,
)
from eventcore.game._open import Between, Choose, each_move, fits, is_open, pick_move
from eventcore.game._piles import HoldsOnly, NoSuchCard, Pile, Piles, Transfer
from eventcore.game._places import OrderedPiles
from eventcore.game._reducers import Reducers
from eventcore.game._rules import ENGINE_RULES, Option, Refusal, Rule
from eventcore.game._terms import Terms

__all__ = [
    "ENGINE_RULES",
    "MAX_CARDS",
    "MAX_CARD_VALUE",
    "MAX_LISTED_MOVES",
    "MAX_SPACES",
    "Answer",
    "Audience",
    "Between",
    "Card",
    "Chance",
    "Choose",
    "Components",
    "Disclosed",
    "Draw",
    "Event",
    "Excerpt",
    "Fact",
    "Format",
    "Game",
    "HoldsOnly",
    "Memo",
    "Move",
    "Named",
    "NoSuchCard",
    "Notation",
    "Option",
    "OrderedPiles",
    "Pile",
    "Piles",
    "Reducers",
    "Refusal",
    "Revealed",
    "Roll",
    "Rule",
    "Scene",
    "Scoring",
    "Seat",
    "Secret",
    "SecretCard",
    "Setup",
    "SetupError",
    "Step",
    "Steps",
    "Terms",
    "Transcript",
    "Transfer",
    "UnreadableLine",
    "UnreadableMove",
    "WordList",
    "Words",
    "each_move",
    "fits",
    "is_open",
    "listing",
    "name_fault",
    "pick_move",
    "put",
    "quote",
    "unknown",
    "words",
]
