"""One board as a transcript. It is judged as far as it goes, and a note tells of all that is left out."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from eventcore.game import Excerpt, Seat, Step, Transcript, UnreadableLine, listing

from ..components import COMPASS, CONTRACTS, NORTH, PASS, SEATS, TRICKS, Contract, left_of, partner, side
from ..events import Agree, Claim
from ..rulebook import DEALERS
from . import values
from .results import false_results
from .sections import Auction, CardsPlayed, Section, read_auction, read_play
from .tags import OF_THE_GAME, Board, board_of


def read(excerpt: Excerpt) -> Transcript:
    def other_layouts() -> Iterator[tuple[str, Transcript]]:
        question = "Are the tricks listed as they were played, and not by seat? Then no rule was broken."
        yield question, _Reading(board_of(excerpt), as_played=True).transcript()

    return replace(_Reading(board_of(excerpt)).transcript(), other_layouts=other_layouts)


class _Reading:
    def __init__(self, board: Board, *, as_played: bool = False) -> None:
        self._as_played = as_played
        self._board, self._notes = board, board.notes
        self._steps: list[Step] = []
        self._position: list[str] | None = None
        self._checked = ["Contract", "Declarer", "Result", "Score"]
        self._hands: dict[Seat, list[str]] = {}

    def transcript(self) -> Transcript:
        board, fault = self._board, None
        auction = read_auction(board.tags["Auction"]) if "Auction" in board.tags else Auction()
        dealer = self._dealer(auction)
        options = {"dealer": DEALERS[dealer]}
        if vulnerable := self._vulnerability():
            options["vulnerable"] = vulnerable
        self._deal()
        self._score()
        try:
            if contract := self._contract(auction, dealer):
                self._play(contract)
            elif (tag := board.tags.get("Play")) and any(row.text.strip("*+- ") for row in tag.rows):
                self._notes.append(
                    f"There is no contract, so the play from line {tag.line} on is not judged."
                )
        except UnreadableLine as error:
            fault = error
        return Transcript(
            players=COMPASS,
            options=options,
            meta={
                name: "\n".join((tag.value, *(row.text for row in tag.rows))) if tag.rows else tag.value
                for name, tag in board.tags.items()
                if name not in OF_THE_GAME
            },
            position=self._position,
            steps=self._steps,
            notes=self._notes,
            fault=fault,
            false_results=partial(false_results, board, self._checked),
        )

    def _take(self, section: Section) -> None:
        self._steps += section.steps
        self._notes += section.notes
        if section.fault:
            raise section.fault

    # The conditions and the cards

    def _number(self) -> int | None:
        tag = self._board.given("Board")
        text = tag.value.strip() if tag else ""
        return int(text) if text.isdecimal() and len(text) < 10 else None

    def _dealer(self, auction: Auction) -> Seat:
        tag, number = self._board.given("Dealer"), self._number()
        if tag and auction.first not in (None, dealer := values.seat_of(tag)):
            self._notes.append(
                f"Line {tag.line} has {COMPASS[dealer]} as the dealer, but another seat calls first and no "
                "turn is marked as skipped. That seat is taken for the dealer."
            )
        if auction.first is not None:
            return auction.first
        if tag:
            return values.seat_of(tag)
        dealer = values.conditions_of(number)[0] if number else NORTH
        self._notes.append(f"The board at line {self._board.line} has no dealer. {COMPASS[dealer]} is taken.")
        return dealer

    def _vulnerability(self) -> str | None:
        if tag := self._board.given("Vulnerable"):
            return values.vulnerability_of(tag)
        number = self._number()
        taken = values.conditions_of(number)[1] if number else "none"
        self._checked.remove("Score")
        self._notes.append(
            f"The board at line {self._board.line} has no vulnerability. '{taken}' is taken"
            f"{', from its number' if number else ''}, and no Score is checked."
        )
        return taken if number else None

    def _deal(self) -> None:
        board = self._board
        if tag := board.given("Deal"):
            self._hands = values.hands_of(tag)
            sizes = [len(cards) for cards in self._hands.values()]
            if len(sizes) == len(SEATS) and max(sizes) < TRICKS:
                cause = (
                    f"No hand has {TRICKS} cards. This is an end position, and only whole boards are judged."
                )
                raise UnreadableLine(tag.line, cause)
            if short := [COMPASS[seat] for seat, cards in self._hands.items() if len(cards) < TRICKS]:
                self._notes.append(
                    f"Line {tag.line} gives {listing(short)} too few cards. The rest are unseen."
                )
        self._steps.append(Step(tag.line if tag else board.line, remarks=board.comments, draws=self._hands))

    def _score(self) -> None:
        tag, method = self._board.given("Score"), self._board.given("Scoring")
        by_another_table = method and re.search("(?i)OldMP|Rubber|Chicago", method.value)
        if tag and "Score" in self._checked and (by_another_table or not values.scores_of(tag, NORTH)):
            self._checked.remove("Score")
            self._notes.append(f"The Score at line {tag.line} is no duplicate score, and is not checked.")

    # The auction

    def _stated(self) -> tuple[str | None, Seat | None]:
        """The contract and its declarer, as far as the tags give them."""
        contract, declarer = self._board.given("Contract"), self._board.given("Declarer")
        name = values.contract_of(contract) if contract else None
        if declarer is None or name == PASS:
            return name, None
        seat = values.seat_of(declarer)
        return name, partner(seat) if values.is_marked(declarer) else seat

    def _contract(self, auction: Auction, dealer: Seat) -> Contract | None:
        """Takes the auction, or else the tags' word for it. Gives the contract, if there is one to play."""
        if auction.fault or auction.to_be_continued or not auction.to_pass:
            self._take(auction)
            self._stated()
            return None if auction.to_pass else auction.contract
        name, declarer = self._stated()
        if name == (str(auction.contract) if auction.contract else PASS):
            line = auction.steps[-1].line if auction.steps else self._board.tags["Contract"].line
            auction.notes.append(
                f"The passes that end the auction are not given, and are assumed at line {line}."
            )
            auction.pass_out(line, left_of(auction.calls[-1][0]) if auction.calls else dealer)
            return self._contract(auction, dealer)
        if name is None or declarer is None:
            self._take(auction)
            return None
        if auction.steps:
            self._notes.append(f"The auction breaks off at line {auction.steps[-1].line}, and is not judged.")
        self._position = [f"{COMPASS[declarer]} contract {name}"]
        bid, risk = CONTRACTS[name]
        return Contract(bid, declarer, risk)

    # The play

    def _play(self, contract: Contract) -> None:
        board, (name, declarer) = self._board, self._stated()
        tag, marked = board.tags.get("Play"), board.given("Declarer")
        agreed = declarer in (None, contract.declarer)
        swapped = bool(agreed and marked and values.is_marked(marked))
        play = (
            read_play(tag, contract, swapped, self._hands, as_played=self._as_played)
            if tag
            else CardsPlayed(declarer=contract.declarer)
        )
        same_trumps = name is None or (name != PASS and CONTRACTS[name][0][1:] == contract.strain)
        leads_as_due = bool(tag and play.steps and values.seat_of(tag) == left_of(contract.declarer))
        same_side = declarer is None or side(declarer) == side(contract.declarer)
        if not (same_trumps and (agreed or leads_as_due or (same_side and not play.steps))):
            # The order of the cards follows from the trumps and the lead, so a revoke would be a guess.
            self._checked[:] = ["Contract", "Declarer"]
            self._notes.append(
                f"The board at line {board.line} does not agree with itself on the contract, so its play "
                "and its result are not judged."
            )
            return
        self._take(play)
        self._claim(play)

    def _claim(self, play: CardsPlayed) -> None:
        """Play that stops early is a claim of the result, unless no play could give that."""
        if (result := self._board.given("Result")) is None:
            return
        tricks, won = values.tricks_of(result, play.declarer), play.won[side(play.declarer)]
        left = TRICKS - sum(play.won)
        if play.to_be_continued:
            self._checked.remove("Result")
        elif left and won <= tricks <= won + left:
            line = play.last_line or result.line
            self._steps += [
                Step(line, play.declarer, Claim(tricks)),
                Step(line, left_of(play.declarer), Agree()),
            ]
