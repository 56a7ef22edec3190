"""The Talent Show in everyday words: the wordings of its moves, and what else people say of one."""

from eventcore.game import Seat, WordList

from .components import GOAL, STEP_COST
from .events import AnyMove, Recruit, Score, Step
from .rules import cost
from .state import Table, total

_BUYS = "buy|bought|purchase|recruit|hire"
_EARNING = "[get|got|gain|earn {earned} coin [and] [then]]"
_PAYING = "[for|paying {paid} [coin]]"

VERBS = {
    "score": [
        "take|took|get|got|choose|chose|collect|score points",
        "take|took|choose|chose|score score|total|it",
        "score [{scored}] [point]",
        "take|took {scored} points",
    ],
    "step": [
        f"{_EARNING} {_BUYS} [1|one] point|step {_PAYING}",
        "take|took step",
        "step|move [up|forward|ahead] [1|one point|step|space]",
        "move [up|forward|ahead] step|space",
        "pay|paid [{paid} coin] for|to point|step",
        "pay|paid [{paid} [coin]] to|and step|move up|forward|ahead [1|one] [point|step|space]",
    ],
    "pass": [
        f"{_BUYS}|spend|spent|remove nothing|none",
        "get|got|gain|earn {earned} coin [and] do|does|did|buy|bought|spend|spent nothing",
        "get|got|gain|earn {earned} coin [and] pass|save",
        "save|keep|kept coin|money",
        "save [up]",
        "decline [removal]",
        "doesn't|didn't buy|spend|remove [anything]",
        "does|did not buy|spend|remove [anything]",
    ],
    "recruit {card}": [
        f"{_BUYS} card|performer [{{card}}]",
        f"{_EARNING} {_BUYS} [{{card}}] [card|performer] [from market] {_PAYING}",
    ],
    "remove {card}": [
        "remove|trash|scrap|delete card [{card}]",
        "remove|trash|scrap|delete [{card}] [card] [from game|deck|discard [pile]]",
        "throw|threw out|away {card} [card]",
        "get|got rid of {card} [card]",
    ],
    "{card}": ["play|perform|lay|laid|put [down|with] [card] {card} [card] [down]"],
}

_POINTS = "[talent] point|pt|pts|tp|vp"
_COINS = "coin|c|gold"
_GETS = "get|got|gain|take|took|collect|receive"
_CARD = "[card|performer] [a] [reveal] [{value}] [card|performer]"
_ROUND = "it|round|hand|trick|tie|meeple|snoopy"

WORDS = {
    "card": [
        "play|perform|performer|lay|laid|lead|led|put|card [down] [with] [a] {value}",
        "{value} card",
        "win|won [it] with a {value}",
    ],
    "wins the round": [
        f"win|won|winner [{_ROUND}] [with [a] {{value}}]",
        "win|won|winner|taken [by|is|was] {player}",
        "round winner",
        f"{_GETS}|steal|stole {_ROUND}",
        "*",
    ],
    "scored": [
        f"score|{_GETS}|up|+|move|advance|forward [up|forward] [by|a] {{value}} [{_POINTS}]",
        f"{{value}} {_POINTS}",
        "{value} for {player}",
        "{value} space|step",
        f"[{_ROUND}] for {{value}} [{_POINTS}]",
        "total {value}",
        f"{_POINTS} [taken|score|won|gain] [{{value}}]",
        "score",
        "up|forward space",
    ],
    "points": [
        f"{{value}} {_POINTS}",
        f"{_POINTS} {{value}}",
        f"on|to|total|now|have|has|had {{value}} [{_POINTS}]",
    ],
    "paid": [
        f"pay|paid|spend|spent|cost|price|for {{value}} [{_COINS}]",
        f"{{value}} {_COINS}|for",
        f"{_COINS} {{value}}",
        "pay|paid|spend|spent",
    ],
    "earned": [
        f"{_GETS}|earn|+ [a] {{value}} {_COINS}",
        "earn {value}",
        f"{{value}} {_COINS}",
        f"{_COINS} {{value}}",
    ],
    "coins": [
        f"{{value}} {_COINS} [left]",
        f"{_COINS} [left] {{value}}",
        f"have|has|had {{value}} [{_COINS}]",
    ],
    "recruit": [
        f"{_BUYS}|shop {_CARD}",
        "get|got|grab a {value}",
        "pick|snap up a {value}",
        f"[{_GETS}] [a] {{value}} performer",
        f"{_GETS} [a] {{value}} card",
        "performer {value}",
        "[card|performer] {value} for",
    ],
    "step": [
        f"{_BUYS}|for [another|extra] [{{value}}] {_POINTS}",
        f"{_BUYS}|for [{{value}}] step|space",
        f"{_BUYS}|shop",
        "step",
    ],
    "remove": [
        f"remove|trash|scrap|bin|ditch|delete|discard|drop|dump {_CARD}",
        "box",
        "take|took|threw|throw [a] {value} out|away",
        "{value} from|out [of] game",
        "threw|throw|get|got away|out|rid [of] [a] [{value}]",
    ],
    "pass": ["pass|save|nothing", f"keep|kept {_COINS}|money"],
    "": [
        "winner lead|start",
        f"pass up [{_POINTS}]",
        "{value} way",
        f"skip|forgo|decline|of|want {_POINTS}",
        f"decline|refuse to {_BUYS}|spend|score",
    ],
    "board=snoopy": ["snoopy side"],
    "board=woodstock": ["woodstock"],
}


def facts(before: Table, seat: Seat, move: AnyMove | None, after: Table) -> dict[str, object]:
    told: dict[str, object] = {}
    # The last move of a round clears the table, so its facts are those of the table before.
    if table := next((each for each in (after, before) if _has_a_winner(each)), None):
        won, act = table.meeple == seat, total(table, seat)
        told = {"wins the round": won and act, "earned": not won and seat != table.show.olaf and act}
        told |= {"scored": won and act} if seat == table.show.olaf else {}
    if isinstance(move, Score):
        told["scored"] = (total(before, seat), min(total(before, seat), GOAL - before.points[seat]))
    elif isinstance(move, Step):
        told |= {"step": 1, "scored": 1, "paid": STEP_COST}
    elif isinstance(move, Recruit):
        # People call a card by its value, so the "1+" is also "a 1".
        names = move.card, before.show.kinds[move.card].value
        told |= {"card": names, "recruit": names, "paid": cost(before, move.card)}
    return told


def _has_a_winner(table: Table) -> bool:
    return any(table.acts) and (table.phase != "perform" or table.winner is not None)


WORD_LIST = WordList(WORDS, facts)
