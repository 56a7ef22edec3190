from itertools import combinations

from eventcore.game import UnreadableMove
from hanabi import rules
from hanabi.rules import DECK, HANDS, HINTS, Clue, Discard, Play, places_of

PHRASES = {
    rules.Drew: "draws {card:card}",
    rules.Played: "plays {card} from place {place}",
    rules.Discarded: "discards {card} from place {place}",
    rules.Built: "it fits",
    rules.Burnt: "it does not fit, and a fuse burns",
    rules.Counted: "(the table has {tokens:token(s)})",
    rules.Passed: "(the turn passes to {to:name})",
}


def write(move, terms):
    if isinstance(move, Clue):
        return " ".join(("clue", terms.label(move.to), move.hint, *map(str, move.places)))
    return f"{'play' if isinstance(move, Play) else 'discard'} {move.place}"


def read(table, seat, words, terms):
    match words:
        case ("play" | "discard" as verb, place) if is_place(place):
            return [(Play if verb == "play" else Discard)(int(place))]
        case ("clue", *_):
            for to, (hint, *places) in (split for split in terms.splits(words[1:]) if split[1]):
                hint = next((short for short in HINTS if hint in (short, HINTS[short])), None)
                if hint and all(map(is_place, places)):
                    return [Clue(to, hint, tuple(sorted(map(int, places))))]
    raise UnreadableMove("A move is 'play PLACE', 'discard PLACE' or 'clue NAME COLOUR-OR-NUMBER PLACE ...'.")


def is_place(word):
    return word in tuple("123456789")


def all_moves(table):
    places = range(1, rules.hand_size(table.players) + 1)
    choices = [each for count in (0, *places) for each in combinations(places, count)]
    clues = [Clue(to, hint, each) for to in range(table.players) for hint in HINTS for each in choices]
    return [*map(Play, places), *map(Discard, places), *clues]


def standings(table, seat):
    hand = list(table.cards[HANDS[seat]])
    return {"score": len(table.fireworks), "tokens": table.tokens, "fuses": table.fuses, "hand": hand}


def picture(table, names):
    heights = (f"{colour}{sum(colour in card for card in table.fireworks)}" for colour in "rygwb")
    deck = table.cards.size(DECK) if table.cards.followed else "?"
    lines = [f"Fireworks: {' '.join(heights)}", f"Deck: {deck}"]
    for seat, name in enumerate(names):
        hand = (table.cards.candidates(HANDS[seat].at(place)) for place in places_of(table, seat))
        lines.append(f"{name}: {' '.join(map(what_is_known, hand))}")
    return "\n".join(lines)


def what_is_known(candidates):
    """Such as "r?" for a card that must be red."""
    return "".join(marks[0] if len(set(marks)) == 1 else "?" for marks in zip(*candidates, strict=True))
