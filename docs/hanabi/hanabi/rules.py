from itertools import compress, product  # noqa: I001
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Card, Chance, Disclosed, Draw, Event, HoldsOnly, Move, Named
from eventcore.game import OrderedPiles, Pile, Reducers, Rule, Seat, Secret

TURN = Rule("hanabi/turn", "a player gives a clue, or else plays or discards a card of their hand and draws.")
PLAY = Rule("hanabi/play", "a card extends its colour or burns a fuse. A 5 that fits gives back a token.")
DISCARD = Rule("hanabi/discard", "a discard gives back a token, so one must be missing.", can_stand=True)
CLUE = Rule("hanabi/clue", "a clue costs a token, and goes to another player.")
FALSE_CLUE = Rule("hanabi/false-clue", "a clue points at exactly the cards that it fits.", can_stand=True)
EMPTY_CLUE = Rule("hanabi/empty-clue", "a clue points at one card or more.", can_stand=True)

TOKENS, FUSES, FULL_SCORE = 8, 3, 25
CARDS = [colour + number for colour in "rygwb" for number in "1112233445"]
HINTS = {"r": "red", "y": "yellow", "g": "green", "w": "white", "b": "blue"} | {n: n for n in "12345"}
DECK, SPENT, HANDS = Pile("deck"), Pile("spent cards"), Pile.each("hand")


class Table(Struct, frozen=True):
    cards: OrderedPiles
    players: int
    allowed: tuple[str, ...]
    fireworks: tuple[str, ...] = ()
    tokens: int = TOKENS
    fuses: int = FUSES
    turn: int = 0
    last_turns: int = 0
    face_up: str = ""


class Play(Move, frozen=True, tag="play"):
    place: int


class Discard(Move, frozen=True, tag="discard"):
    place: int


class Clue(Move, frozen=True, tag="clue"):
    to: Seat
    hint: Annotated[str, Named("hint")]
    places: tuple[int, ...]


class Drew(Chance, frozen=True, tag="drew"):
    rule = TURN
    card: Annotated[Card | None, Secret(but="seat")]


class Played(Event, frozen=True, tag="played"):
    rule = PLAY
    seat: Seat
    place: int
    card: Annotated[Card, Disclosed()]


class Discarded(Played, frozen=True, tag="discarded"):
    rule = DISCARD


class Built(Event, frozen=True, tag="built"):
    rule = PLAY


class Burnt(Event, frozen=True, tag="burnt"):
    rule = PLAY


class Counted(Event, frozen=True, tag="tokens"):
    rule = CLUE
    tokens: int


class Passed(Event, frozen=True, tag="passed"):
    rule = TURN
    to: Seat
    last_turns: int


evolve = Reducers[Table]()
evolve.transfers(Drew)(lambda event: (event.card, DECK, HANDS[event.seat]))
evolve.transfers(Played, Discarded)(lambda event: (event.card, HANDS[event.seat].at(event.place), SPENT))
evolve.on(Played, Discarded)(lambda table, event: replace(table, face_up=event.card))
evolve.on(Built)(lambda table, event: replace(table, fireworks=(*table.fireworks, table.face_up)))
evolve.on(Burnt)(lambda table, event: replace(table, fuses=table.fuses - 1))
evolve.on(Counted)(lambda table, event: replace(table, tokens=event.tokens))
evolve.on(Passed)(lambda table, event: replace(table, turn=event.to, last_turns=event.last_turns))


def hand_size(players):
    return 5 if players < 4 else 4


def initial(setup):
    hands = dict.fromkeys(HANDS[: setup.players], hand_size(setup.players))
    cards = OrderedPiles.of({DECK: CARDS, SPENT: ()} | dict.fromkeys(hands, ()), places=hands)
    return Table(cards, setup.players, tuple(o for o in setup.options if setup.options[o] == "allowed"))


def deal(table):
    for seat in range(table.players):
        for _ in range(hand_size(table.players) - table.cards.size(HANDS[seat])):
            yield Draw(Drew, seat, DECK)


def is_over(table):
    return not table.fuses or len(table.fireworks) == FULL_SCORE or table.last_turns == table.players


def places_of(table, seat):
    return range(1, table.cards.size(HANDS[seat]) + 1)


def discloses(table, seat, move):
    for place in places_of(table, move.to) if isinstance(move, Clue) else ():
        fits = place in move.places
        cards = tuple(card for card in table.cards.kinds if (move.hint in card) == fits)
        label = f"{'a' if fits else 'no'} {HINTS[move.hint]}{' card' * move.hint.isalpha()}"
        yield HoldsOnly(HANDS[move.to].at(place), cards, FALSE_CLUE, label)


def check(table, seat, move):
    if isinstance(move, Clue):
        return check_clue(table, seat, move)
    if move.place not in places_of(table, seat):
        return TURN.refuse("{player} has no card at place {place}.", place=move.place)
    if isinstance(move, Discard) and table.tokens == TOKENS and "discard_at_eight" not in table.allowed:
        return DISCARD.refuse("{player} cannot discard while all eight tokens are there.")
    return None


def check_clue(table, seat, clue):
    if clue.to == seat:
        return CLUE.refuse("{player} cannot give a clue about their own hand.")
    if not table.tokens:
        return CLUE.refuse("{player} cannot give a clue: no token is left.")
    if clue.places != tuple(place for place in places_of(table, clue.to) if place in clue.places):
        return CLUE.refuse("{player} must point at cards of {to:name}'s hand, each once.", to=clue.to)
    for told in discloses(table, seat, clue):
        if set(told.cards).isdisjoint(table.cards.candidates(told.pile)):
            return FALSE_CLUE.refuse("{player}'s clue is not true of {to:name}'s hand.", to=clue.to)
    if not clue.places and "empty_clue" not in table.allowed:
        return EMPTY_CLUE.refuse("{player}'s clue points at no card.")
    return None


def legal_moves(table, seat):
    moves: list[Move] = [kind(place) for kind in (Play, Discard) for place in places_of(table, seat)]
    moves = [move for move in moves if check(table, seat, move) is None]
    for to in (other for other in range(table.players) if other != seat and table.tokens):
        hand = [table.cards.candidates(HANDS[to].at(place)) for place in places_of(table, to)]
        for hint in HINTS:
            for fits in product(*(sorted({hint in card for card in cards}) for cards in hand)):
                if any(fits) or "empty_clue" in table.allowed:
                    moves.append(Clue(to, hint, tuple(compress(places_of(table, to), fits))))
    return moves


def decide(table, seat, move):
    last_turns = table.last_turns + (not table.cards.size(DECK))
    if isinstance(move, Clue):
        yield Counted(table.tokens - 1)
    else:
        (card,) = table.cards[HANDS[seat].at(move.place)]
        table = yield (Played if isinstance(move, Play) else Discarded)(seat, move.place, card)
        colour, number = table.face_up
        fits = int(number) == 1 + sum(colour in card for card in table.fireworks)
        if isinstance(move, Play):
            table = yield Built() if fits else Burnt()
        if table.tokens < TOKENS and (isinstance(move, Discard) or (fits and number == "5")):
            yield Counted(table.tokens + 1)
        if table.cards.size(DECK) and not is_over(table):
            yield Draw(Drew, seat, DECK)
    yield Passed((seat + 1) % table.players, last_turns)
