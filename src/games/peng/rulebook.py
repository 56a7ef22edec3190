"""The rules of Peng! as they are cited, and the points that tables read differently."""

from eventcore.game import Option, Rule

# What can be broken, in the order in which a move is tested.
HAND = Rule("peng/hand", "a turn is one card from the player's own hand.", section="How to Play")
DISTANCE = Rule(
    "peng/distance",
    "with a balloon, a card moves the hedgehog forward by exactly its number, along either path of a fork. "
    'A refill card does the same (see "Refill card").',
    section="Route card",
    can_stand=True,
)
REFILL = Rule(
    "peng/refill",
    "a refill card gives a hedgehog that has no balloon a new one on the spot, and it goes on next turn.",
    section="Refill card",
    ruling="it cannot be used to walk back, and nobody has to play one.",
    can_stand=True,
)
RETURN = Rule(
    "peng/return",
    "without a balloon, a route card leads back to the last filling station, where the hedgehog gets a "
    'new balloon. That it may go forward with the points left is printed under "Important hedgehog rules".',
    section="Pop card",
    ruling="the way back may take several turns and needs no exact count, and the player chooses the path.",
    can_stand=True,
)
POP_WITHOUT_BALLOON = Rule(
    "peng/pop-without-balloon",
    "where the table forbids it, a player who has no balloon pops nobody.",
    can_stand=True,
)
POP_TARGET = Rule(
    "peng/pop-target",
    "a pop card is aimed at another player who has a balloon, and must be if there is one to aim at.",
    can_stand=True,
)
SAFE_ZONE = Rule(
    "peng/safe-zone",
    "a balloon on a filling station cannot be popped.",
    section="Important hedgehog rules",
    can_stand=True,
)
IDLE_POP = Rule(
    "peng/idle-pop",
    "where it is a last resort, a pop card is played to no effect only from a hand of nothing but pop cards.",
    can_stand=True,
    offence="plays a pop card to no effect while holding another kind of card",
)

# What only brings events about.
DEAL = Rule("peng/deal", "each player begins with three secret cards.", section="Preparation")
POP = Rule(
    "peng/pop", "a pop card bursts another player's balloon.", section="Pop card", ruling="it moves nobody."
)
DRAW = Rule(
    "peng/draw",
    "a turn ends with drawing one card.",
    section="How to Play",
    ruling="the winner draws none.",
)
RESHUFFLE = Rule(
    "peng/reshuffle",
    "when the deck runs out, the discard pile takes its place.",
    section="How to Play",
    ruling="that happens when a draw finds the deck empty, and includes the card just played.",
)
TURN = Rule("peng/turn", "play goes round clockwise.", section="How to Play", ruling="nobody may pass.")
LEAVE = Rule(
    "peng/leave",
    "a player who leaves takes their hedgehog off the board, and their hand stays out of the game.",
)
FINISH = Rule("peng/finish", "the first balloon to reach or pass the finish wins.", section="End of Game")

RULES = (
    *(HAND, DISTANCE, REFILL, RETURN, POP_WITHOUT_BALLOON, POP_TARGET, SAFE_ZONE, IDLE_POP),
    *(DEAL, POP, DRAW, RESHUFFLE, TURN, LEAVE, FINISH),
)

OPTIONS = (
    Option(
        "idle_pop",
        ("allowed", "last_resort"),
        "When a pop card that has no target may be played: at any time, or only from a hand of pop cards.",
    ),
    Option(
        "pop_without_balloon", ("allowed", "forbidden"), "Whether a player who has no balloon can pop one."
    ),
    Option(
        "refill",
        ("stays", "moves"),
        "Whether a card that refills also moves the hedgehog. 'moves' is a house rule, against the print.",
        house_rules=("moves",),
    ),
    Option(
        "leftover",
        ("all_or_none", "any", "all"),
        "How many of the points left at a station go forward. 'all' is a house rule, against the print.",
        house_rules=("all",),
    ),
)
