"""One board as a transcript. LIN names no seat for a call or a card, so each goes to the seat on turn."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Excerpt, Seat, Transcript, UnreadableLine, quote

from ..components import (
    COMPASS,
    CONTRACTS,
    EAST,
    NORTH,
    PACK,
    SEATS,
    SOUTH,
    TRICKS,
    WEST,
    Act,
    Contract,
    left_of,
    side,
    winner_of,
)
from ..rulebook import DEALERS
from ..state import Table
from ..transcribing import (
    ALERT,
    CALLS,
    CARDS,
    LONGEST_BOARD,
    LONGEST_SECTION,
    Calls,
    board_number,
    card_step,
    claim_steps,
    deal_step,
    looks_like_moves,
    options_of,
    tricks_made,
)
from .boards import MOVES, NO_DEAL, RESULTS_LINE, STRAY, Pair, pairs_of, room_and_number

# The order of the names and the hands, and of the dealer's number from 1 to 4.
FROM_SOUTH = (SOUTH, WEST, NORTH, EAST)
VULNERABLE = {"o": "none", "n": "ns", "e": "ew", "b": "all"}

_VULNERABLE = VULNERABLE | dict.fromkeys(("0", "-", ""), "none")
_TALK = ("an", "nt", "at")
_UNDO = ("ub", "up")
_HAND = re.compile("(?:[SHDC][2-9TJQKA]*+)*+")
_SUIT = re.compile("([SHDC])([2-9TJQKA]*+)")
# One value may have several calls or cards. What is left over matches as one more, and is refused.
_CALL = re.compile(r"([1-7](?:NT|[CDHSN])|PASS|AP|R?DBL|XX|[PDRX]|.++)(!*+)")
_FILLER = re.compile(r"[\s?-]")
_CARD = re.compile(r"\s*+([SHDC](?:10|[2-9TJQKA])|.++)")
_RESULT = re.compile("([1-7][CDHSN])T?([NESW])(X{0,2})(=|[-+][0-9]{1,2})")


class _Result(Struct, frozen=True):
    """What a match's list of results says of a board. There is no contract if it was passed out."""

    line: int
    text: str
    contract: Contract | None = None
    tricks: int = 0


class _Card(Struct, frozen=True, gc=False):
    line: int
    card: str
    remarks: list[str]


def read(excerpt: Excerpt) -> Transcript:
    def other_layouts() -> Iterator[tuple[str, Transcript]]:
        question = "Are the cards of a trick listed out of order? Then no rule was broken."
        yield question, _Reading(excerpt, by_holder=True).transcript()

    if len(excerpt.text) > LONGEST_BOARD:
        raise UnreadableLine(excerpt.line, f"The board is past the limit of {LONGEST_BOARD:,} characters.")
    return replace(_Reading(excerpt).transcript(), other_layouts=other_layouts)


class _Reading:
    """With `by_holder`, the cards of a trick go to the hands that were dealt them, in whatever order."""

    def __init__(self, excerpt: Excerpt, *, by_holder: bool = False) -> None:
        self._line, self._carried, self._by_holder = excerpt.line, excerpt.carried, by_holder
        self._pairs = list(pairs_of(excerpt.text, excerpt.line))
        self._given = {key: Pair(excerpt.line, key, value) for key, value in excerpt.carried.items()}
        self._given |= {pair.key: pair for pair in self._pairs}
        self._auction = Calls()
        self._notes, self._steps = self._auction.notes, self._auction.steps
        self._cards: list[_Card] = []
        self._claim: Pair | None = None
        self._comments: list[str] = []
        # Those of the last call or card, to which talk is added.
        self._remarks = self._comments

    def transcript(self) -> Transcript:
        if not self._given.keys() & {"md", "qx", *MOVES}:
            raise UnreadableLine(self._line, "There is no board here. In LIN, a deal begins with 'md|'.")
        if "md" in self._carried:
            self._notes.append(f"The board at line {self._line} has no deal, and takes the other room's.")
        room, number = room_and_number(self._value("qx"))
        result = self._result(room, number)
        number = board_number(self._value("ah").lower().removeprefix("board")) or number
        deal = self._given.get("md", Pair(self._line, "md", ""))
        dealer, hands = _dealer_and_hands(deal)
        options = options_of(dealer, self._vulnerability(), number, self._line, self._notes)
        dealer = DEALERS.index(options.get("dealer", "north"))
        self._steps.append(deal_step(deal.line, hands, self._comments, self._notes))
        fault = position = None
        try:
            for pair in self._pairs:
                self._take(pair, dealer)
        except UnreadableLine as error:
            fault = error
        auction = self._auction
        if auction.calls:
            # The seats of the calls follow from the dealer, so no other can be tried.
            options["dealer"] = DEALERS[dealer]
        if auction.to_pass and auction.contract and self._cards:
            auction.assume_the_last_passes(self._cards[0].line, dealer)
        contract = None if auction.to_pass else auction.contract
        if result and result.contract and not auction.calls:
            contract = result.contract
            position = [f"{COMPASS[contract.declarer]} contract {contract}"]
        if contract:
            won = self._play(contract, hands)
            if not fault:
                self._end(contract, won, result)
        elif unplayed := self._cards[0] if self._cards else self._claim:
            self._notes.append(
                f"There is no contract, so the play from line {unplayed.line} on is not judged."
            )
        return Transcript(
            players=COMPASS,
            options=options,
            meta=self._meta(room, number),
            position=position,
            steps=self._steps,
            notes=self._notes,
            fault=fault,
            false_results=partial(_false_results, self._claim, result),
        )

    # The heading

    def _value(self, key: str) -> str:
        return self._given[key].value if key in self._given else ""

    def _vulnerability(self) -> str | None:
        pair = self._given.get("sv")
        if pair and pair.value.lower() not in _VULNERABLE:
            raise UnreadableLine(
                pair.line, f"{quote(pair.value)} is no vulnerability, which is o, n, e or b."
            )
        return _VULNERABLE[pair.value.lower()] if pair else None

    def _meta(self, room: str, number: int | None) -> dict[str, str]:
        """It has the names of PBN's tags. A match lists the open room's four players, and then the closed."""
        names = self._value("pn").split(",")
        names = names[len(SEATS) :] if room == "Closed" and len(names) > len(SEATS) + 1 else names
        meta = dict(zip(("Event", "Stage"), self._value("vg").split(","), strict=False))
        meta |= {"Board": str(number or ""), "Room": room}
        meta |= {COMPASS[seat]: name for seat, name in zip(FROM_SOUTH, names, strict=False)}
        return {key: value.strip() for key, value in meta.items() if value.strip()}

    def _result(self, room: str, number: int | None) -> _Result | None:
        """A match's title has its first and last board, and its list has two results for each of them."""
        if not (self._value("rs").strip(", ") and room and number):
            return None
        line = int(self._carried.get(RESULTS_LINE, self._given["rs"].line))
        first, last = map(board_number, [*self._value("vg").split(",")[3:5], "", ""][:2])
        results = self._value("rs").split(",")
        if not (first and last and first <= number <= last and len(results) // 2 == last - first + 1):
            self._notes.append(
                f"The results at line {line} do not fit the match's boards, and are not checked."
            )
            return None
        text = results[2 * (number - first) + (room == "Closed")].strip()
        if text.upper() in ("P", "PASS"):
            return _Result(line, text)
        if (found := _RESULT.fullmatch(text.upper())) and (
            tricks := tricks_made(found[1], found[4])
        ) is not None:
            bid, risk = CONTRACTS[CALLS[found[1]] + found[3]]
            return _Result(line, text, Contract(bid, "NESW".index(found[2]), risk), tricks)
        if text:
            self._notes.append(f"The result {quote(text)} at line {line} is no contract, and is not checked.")
        return None

    # The moves

    def _take(self, pair: Pair, dealer: Seat) -> None:
        """Keys that are not named here only say how to show the board."""
        line, key, value = pair.line, pair.key, pair.value
        if key in MOVES and value and self._claim:
            self._remarks.append(f"a claim of {self._claim.value} tricks did not end the play")
            self._claim = None
        if key == "pc":
            for word in _CARD.findall(value.upper()):
                self._begin_move(line, word, CARDS, "card")
                self._cards.append(_Card(line, CARDS[word], self._remarks))
        elif key == "mb":
            for word, alert in _CALL.findall(_FILLER.sub("", value.upper())):
                self._begin_move(line, word, CALLS, "call")
                self._remarks += [ALERT] * bool(alert)
                if self._cards:
                    raise UnreadableLine(line, f"The call {quote(word)} stands after the play has begun.")
                self._auction.add(
                    line, (dealer + len(self._steps) - 1) % len(SEATS), CALLS[word], self._remarks
                )
        elif key == "mc" and value:
            if not (value.isdecimal() and len(value) < 3 and int(value) <= TRICKS):
                raise UnreadableLine(line, f"{quote(value)} is no claim, which is from 0 to {TRICKS} tricks.")
            self._claim = pair
        elif key in _TALK and value:
            self._remarks.append(value)
        elif key in _UNDO:
            raise UnreadableLine(
                line, f"'{key}' takes moves back, as in a lesson. Only one line of play is read."
            )
        elif key == STRAY and looks_like_moves(value):
            raise UnreadableLine(line, f"{quote(value)} has no key, such as 'mb|' or 'pc|'.")
        elif key == STRAY:
            self._notes.append(f"Line {line} has text with no key, which is skipped: {quote(value)}.")

    def _begin_move(self, line: int, word: str, known: Mapping[str, str], what: str) -> None:
        if word not in known:
            raise UnreadableLine(line, f"{quote(word)} is no {what}.")
        if len(self._steps) + len(self._cards) > LONGEST_SECTION:
            raise UnreadableLine(line, f"The board is past the limit of {LONGEST_SECTION:,} moves.")
        self._remarks = []

    def _play(self, contract: Contract, hands: Mapping[Seat, Sequence[str]]) -> list[int]:
        """Adds a step for each card, and gives each side's tricks."""
        holders = {card: seat for seat, cards in hands.items() for card in cards}
        leader, won = left_of(contract.declarer), [0, 0]
        for start in range(0, len(self._cards), len(SEATS)):
            cards = self._cards[start : start + len(SEATS)]
            if self._by_holder:
                places = {each.card: (holders.get(each.card, leader) - leader) % len(SEATS) for each in cards}
                cards = [each for place in SEATS for each in cards if places[each.card] == place]
            trick: list[Act] = []
            for place, each in enumerate(cards, leader):
                hand = place % len(SEATS)
                trick.append((hand, each.card))
                self._steps.append(card_step(each.line, hand, each.card, contract.declarer, each.remarks))
            leader = winner_of(trick, contract.strain)
            won[side(leader)] += len(trick) == len(SEATS) and sum(won) < TRICKS
        return won

    def _end(self, contract: Contract, won: Sequence[int], result: _Result | None) -> None:
        """Play that stops early ends in its claim or else in the match's result, if play could give that."""
        so_far, left = won[side(contract.declarer)], TRICKS - sum(won)
        possible = range(so_far, so_far + left + 1) if left else ()
        if self._claim and int(self._claim.value) in possible:
            self._steps += claim_steps(self._claim.line, contract.declarer, int(self._claim.value))
        elif not self._claim and result and result.contract == contract and result.tricks in possible:
            self._steps += claim_steps(self._steps[-1].line, contract.declarer, result.tricks)
            self._notes.append(
                f"The play stops early, so the result at line {result.line} is taken as claimed."
            )


def _dealer_and_hands(deal: Pair) -> tuple[Seat | None, dict[Seat, list[str]]]:
    """The last hand is usually left out, as it has the rest of the pack."""
    if deal.value == NO_DEAL:
        raise UnreadableLine(
            deal.line, "The link holds no deal, and is never fetched. Save its board as LIN."
        )
    text = re.sub(r"\s", "", deal.value).upper().replace("10", "T")
    dealer = dict(zip("1234", FROM_SOUTH, strict=True)).get(text[:1])
    written = text[text.startswith(tuple("01234")) :].rstrip(",").split(",")
    if len(written) > len(SEATS) or not all(map(_HAND.fullmatch, written)):
        raise UnreadableLine(
            deal.line,
            f"{quote(deal.value)} is no deal, which is the dealer from 1 to 4, and then up to four hands "
            "such as SAK2HQJ3DT98C7654, with commas between them.",
        )
    hands = {
        seat: cards
        for seat, hand in zip(FROM_SOUTH, written, strict=False)
        if (cards := [suit + rank for suit, ranks in _SUIT.findall(hand) for rank in ranks])
    }
    dealt = {card for cards in hands.values() for card in cards}
    if [*map(len, hands.values())] == [TRICKS] * 3 and len(dealt) == 3 * TRICKS:
        (last,) = set(SEATS) - hands.keys()
        hands[last] = [card for card in PACK if card not in dealt]
    return dealer, hands


def _false_results(claim: Pair | None, result: _Result | None, table: Table) -> Iterator[tuple[int, str]]:
    if table.to_pass:
        return
    won = table.won[side(table.contract.declarer)] if table.contract else 0
    left = 0 if table.over else TRICKS - sum(table.won)
    played = f"the play gives declarer {won} of the tricks" + f", with {left} to come" * bool(left)
    if result and result.contract != table.contract:
        bid = f"{table.contract} by {COMPASS[table.contract.declarer]}" if table.contract else "four passes"
        yield result.line, f"The match's results give {quote(result.text)}, but the auction ends in {bid}."
    elif result and not won <= result.tricks <= won + left:
        yield result.line, f"The match's results give {quote(result.text)}, but {played}."
    if claim and table.contract and not won <= int(claim.value) <= won + left:
        yield claim.line, f"The claim is for {claim.value} tricks in all, but {played}."
