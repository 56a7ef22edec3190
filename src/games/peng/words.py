"""Peng! in everyday words: the wordings of its moves, and what else people say of one."""

from eventcore.game import Seat, WordList

from .components import is_refill, value
from .events import Pop, Walk
from .rules import ways
from .state import Table

_LAYS = "[play|use|lay|laid|put|with] [down]"
_PLAYS = f"{_LAYS} [route] [card] {{card}} [card]"
_MOVES = (
    "move|go|goes|went|walk|advance|run|ran|jump|hop|step|race|land|end|stop|return|get|got|arrive|reach|stay"
)
# Without a card, these tell where a hedgehog is, and no move.
_IS = "is|am|im|i'm|remain|stand|stood"
_WHERE = (
    "[back|backward|forward|ahead|up|on] [from {from}] [at fork] to|on|onto|at [space|square|field] {space} "
    "[line] [now]"
)
_AND = "[and|&] [then] [has|had|must]"
_AT = "at|on|against|to|for"

VERBS = {
    "pop": [
        f"[play|use|lay|laid|discard|waste] pop [card] [{_AT}|with] nobody|no-one|none|nothing",
        f"[play|use] pop [card] [{_AT}|with] no one|target",
        "[play|use] pop [card] without target",
        "[play|use|discard|waste] pop [card] [to|with|without] [no] effect",
        "play|use|lay|laid|discard|waste pop [card]",
    ],
    "pop ?": ["pop|burst balloon|somebody|someone [balloon]"],
    "pop {player}": [
        f"[play|use|lay|laid] pop [card] [and] [pop|burst|target] [{_AT}] {{player}} [balloon]",
        "burst {player} [balloon]",
        "pop {player} [from {from}] to|on|at {space}",
        "pop|burst balloon of {player}",
    ],
    "{card} to {space}": [
        f"{_PLAYS} [and] {_MOVES} back to start|station [and] get|got|take|took|fetch new balloon "
        f"and {_MOVES} {_WHERE}",
        f"{_PLAYS} {_AND} [to] [{_MOVES}|{_IS}] [now] {_WHERE}",
        f"{_PLAYS} {_AND} take|took|via shortcut|short-cut|short [cut] {_WHERE}",
        f"{_PLAYS} [and] reach {{space}}",
        f"{_MOVES} [back|forward] {{card}} [space|step] {_WHERE}",
        f"[{_MOVES}] {_WHERE} with|using {{card}} [card]",
        f"{_PLAYS} [and] has|get|got|take|took new balloon {_WHERE}",
        f"{_PLAYS} [and] fetch new balloon from station and end {_WHERE}",
    ],
    "refill {number} to {space}": [
        f"{_LAYS} refill [card] [with] [refill] {{number}} [and] [{_MOVES}|{_IS}] [now] {_WHERE}",
        f"{_LAYS} {{number}} refill [card] [and] [{_MOVES}|{_IS}] [now] {_WHERE}",
    ],
    "refill to {space}": [f"{_LAYS} refill [balloon|card] [and] [{_MOVES}] {_WHERE}"],
    "refill {number}": [f"{_LAYS} refill [balloon|card] [with] [refill] [{{number}}]"],
    "{card} to finish": [f"{_PLAYS} and [cross] finish [line]"],
    "{card}": [_PLAYS, "move|go|goes|went|walk|advance [back|forward] {card} [space|step]"],
    "?": ["play|use card"],
    "? to {space}": [f"[{_MOVES}] {_WHERE}"],
}

_GOES = "move|go|goes|went|walk|run|ran|advance|hop|jump|step"
_FORWARD = "forward|fwd|onward|+"
_BACK = "back|backward|bk|bkwd|reverse|retreat|return|-"
_STEPS = "space|step|square|place"
_SPACE = "space|square|field|sp"
_ROUTE, _REFILL = "route|rt", "refill|ref|rf|rabbit|bunny"
_GETS = "get|got|pick|collect|fetch|take|took|grab"

WORDS = {
    "card": [
        f"play|use|lay|laid|with|worth|{_ROUTE}|{_REFILL} [card] [a] {{value}}",
        f"{_GOES}|{_FORWARD}|{_BACK} [on|by] {{value}}",
        f"{{value}} card|{_FORWARD}|{_BACK}|{_STEPS}|more",
    ],
    "route": [_ROUTE],
    "refill": [_REFILL],
    "pop": [
        "pop|burst|bang|x [card] [on|at|against|by] [{player}] [balloon]",
        "is|was|got pop by {player}",
        "balloon pop",
        "get|got|hit {player}",
    ],
    "no target": [
        "pop [card] [on|at] nobody|no-one",
        "[pop] [card] [on|at|with] no target|effect",
        "nobody [left] to pop|hit",
    ],
    "forward": [
        f"[{_GOES}] {_FORWARD} [by] [{{value}}]",
        "ahead {value}",
        "out|on again",
        "{value} out",
        "out {value}",
        f"[{_GOES}] {{value}} [{_STEPS}] {_FORWARD}",
        f"{_GOES}|then on {{value}}",
    ],
    "back": [f"[{_GOES}] {_BACK} [by] [{{value}}]", f"[{_GOES}] {{value}} [{_STEPS}] back|backward"],
    "distance": [f"{_GOES} [by] {{value}}", f"{{value}} {_STEPS}|more"],
    "stays": ["stay", "no further", "stop|end|finish there"],
    "from": [f"from [{_SPACE}] {{value}}", f"was on [{_SPACE}] {{value}}"],
    "to": [f"[back] to|onto|reach [{_SPACE}] {{value}}", f"to {{value}} {_SPACE}"],
    "space": [
        f"[back] to|onto|reach|on|at|end [{_SPACE}] {{value}}",
        f"to|on {{value}} {_SPACE}",
        f"{_GOES}|then on {{value}}",
        "balloon at|on {value}",
        f"{_SPACE}|position [after|now|number] {{value}}",
    ],
    "station": [
        f"back to [{_SPACE}] {{value}}",
        "to {value} for",
        "balloon at|on|from {value}",
        "station [at|on] [{value}]",
    ],
    "new balloon": [
        f"new|fresh|for|another|{_GETS} [up] [new] balloon [back|again]",
        "balloon back",
        "balloon on again",
        "reinflate",
    ],
    "no balloon": ["no|without balloon", "is|was|got|been|being|still pop"],
    "balloon": ["balloon yes"],
    "": ["back in", "right back", "as [a] route", "hedgehog", "short of {value}", "{value} short"],
}


def facts(before: Table, seat: Seat, move: Walk | Pop | None, after: Table) -> dict[str, object]:
    was, now = before.hedgehogs[seat], after.hedgehogs[seat]

    def names(space: str) -> tuple[object, ...]:
        """People count the start as space 0."""
        return (space, 0) if space == before.race.board.start else (space,)

    end = names(move.to if isinstance(move, Walk) else now.space)
    told = {"space": end, "no balloon": not (was.has_balloon and now.has_balloon)}
    told["station"] = before.race.board.is_station(str(end[0])) and end
    if move is None:
        return told
    told |= {"from": names(was.space), "to": end, "new balloon": now.has_balloon and not was.has_balloon}
    if isinstance(move, Pop):
        still = dict.fromkeys(("route", "refill", "forward", "back", "distance"), False)
        return told | still | {"no target": move.target is None, "stays": True}
    points, with_balloon, without = value(move.card), *ways(before.race, was, move.card)
    way = next((with_balloon | without).to(move.to), None)
    # A miscount is a fault of its own, so nothing more is held against it.
    back, forward = (way.steps_back, len(way.forward) - 1) if way else (points, points)
    station = told["station"] if way else end
    return told | {
        "card": (move.card, points),
        "route": not is_refill(move.card),
        "refill": is_refill(move.card),
        # "Back 5" may tell the card, though the station comes sooner. So may "forward 5" at the finish.
        "back": back > 0 and (back, points),
        "forward": forward > 0 and (forward, forward if back else points),
        "distance": (back + forward, points, *filter(None, (back, forward))),
        "stays": not (way and forward),
        "station": names(way.back[-1]) if way and back and told["new balloon"] else station,
    }


WORD_LIST = WordList(WORDS, facts)
