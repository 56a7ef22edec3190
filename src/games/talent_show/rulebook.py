"""The rules of the Talent Show as they are cited, and the points that tables read differently."""

from eventcore.game import Option, Rule

_SNOOPY = "Snoopy's Talent Show Board"

# What can be broken, in the order in which a move is tested.
PHASE = Rule(
    "talent-show/phase",
    "in a round everyone performs, the winner takes a reward, and then the others spend.",
    section="Gameplay",
    ruling="a player with no card is skipped but still spends, and each choice is a move, even a forced one.",
)
HAND = Rule(
    "talent-show/hand",
    "clockwise from the meeple, each player performs one card from their own hand.",
    section="Gameplay 1",
)
REMOVE = Rule(
    "talent-show/remove",
    "in place of scoring, the winner may take one card of their own discard pile out of the game.",
    section="Gameplay 2",
)
MARKET = Rule(
    "talent-show/market",
    "a recruit is a performer that is still on sale, and goes to the buyer's discard pile.",
    section="Gameplay 3",
    ruling="the market is never restocked.",
)
COST = Rule(
    "talent-show/cost",
    "a performer is paid for in full, in coins.",
    section="Gameplay 3",
    can_stand=True,
)
STEP = Rule("talent-show/step", "five coins buy one point.", section="Gameplay 3", can_stand=True)

# What only brings events about.
DEAL = Rule(
    "talent-show/deal", "each player begins with three cards of their own deck.", section="Game Setup"
)
OLAF = Rule(
    "talent-show/olaf",
    "beside two players, Olaf performs the top card of his deck. He always scores, and gains nothing else.",
    section="2 Player Game",
    ruling="his performers come out of the market, and he scores his whole total.",
)
REVEAL = Rule(
    "talent-show/reveal",
    "a card with the reveal ability adds the top card of its owner's deck, and so on if that has it too.",
    section="Card Abilities",
    ruling="cards in play are never shuffled back, and with no card left to reveal the sum stands.",
)
RESHUFFLE = Rule(
    "talent-show/reshuffle",
    "a discard pile becomes the deck when a card is to be revealed and the deck is empty. "
    'The same is printed for the card that Olaf performs, under "2 Player Game".',
    section="Card Abilities",
    ruling="so it does for a draw.",
)
ROUND = Rule(
    "talent-show/round",
    "the highest total wins the round and the meeple; of equal totals, the later one.",
    section="Gameplay 2",
)
DISCARD = Rule("talent-show/discard", "performed cards go to their owner's discard pile.", section="Gameplay")
TRASH = Rule(
    "talent-show/trash",
    "a card with the trash ability counts in full, and then leaves the game.",
    section="Card Abilities",
)
SCORE = Rule("talent-show/score", "the winner may move up the track by their total.", section="Gameplay 2")
COINS = Rule("talent-show/coins", "the other players gain their totals in coins.", section="Gameplay 3")
CAP = Rule(
    "talent-show/coin-cap",
    "coins above 30 are lost at the end of a turn.",
    section="Gameplay 3",
    ruling="a turn includes the spending or the reward, and any bonus from it.",
)
BONUS = Rule(
    "talent-show/bonus",
    "the leader collects each icon reached or passed: coins, or the removal of a discarded card.",
    section=_SNOOPY,
    ruling="the lead is judged after the move, icons pay in track order, and a removal may be declined.",
)
DRAW = Rule(
    "talent-show/draw", "after the spending, hands are filled to three cards, clockwise from the meeple."
)
NO_CARDS = Rule(
    "talent-show/no-cards",
    "when nobody has a card to perform, all spend; if all of them pass, the game ends with no winner.",
)
LEAVE = Rule(
    "talent-show/leave",
    "a player who leaves is skipped, cannot win an open round, loses any choice, and counts for no lead.",
)
WIN = Rule(
    "talent-show/win",
    "the first to reach 50 points wins at once.",
    section="Winning The Game",
    ruling="the marker stops at 50, and nothing follows.",
)

RULES = (
    *(PHASE, HAND, REMOVE, MARKET, COST, STEP),
    *(DEAL, OLAF, REVEAL, RESHUFFLE, ROUND, DISCARD, TRASH, SCORE, COINS, CAP, BONUS, DRAW, NO_CARDS),
    *(LEAVE, WIN),
)

OPTIONS = (
    Option("board", ("woodstock", "snoopy"), "The side of the board. Only Snoopy's has bonus icons."),
    Option(
        "draw",
        ("each_round", "when_empty"),
        "Whether every hand is filled after a round, or only empty ones.",
    ),
    Option("coin_cap", ("after_spending", "on_gain"), "When coins above 30 are lost."),
    Option(
        "revealed_trash",
        ("removed", "discarded"),
        "What becomes of a trash card that a 1+ revealed, on which two printed rules disagree.",
    ),
    Option("tied_lead", ("nobody", "all"), "Who leads, for the icons, on equal points."),
    Option(
        "lead",
        ("after_move", "before_move"),
        "Whether the lead is judged after the marker moves, or before.",
        later=True,
    ),
    Option(
        "icons",
        ("every_time", "once"),
        "Whether an icon is used up once a leader has collected it.",
        later=True,
    ),
    Option("olaf_seat", ("second", "last"), "Where Olaf sits, which decides ties."),
)
