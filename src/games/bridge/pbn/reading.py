"""One board as a transcript. It is judged as far as it goes, and a note tells of all that is left out."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from eventcore.game import Excerpt, Seat, Step, Transcript, UnreadableLine

from ..components import (
    COMPASS,
    CONTRACTS,
    HEIGHT,
    NORTH,
    PASS,
    SEATS,
    TRICKS,
    Contract,
    left_of,
    partner,
    side,
)
from ..events import CardPlay
from ..rulebook import DEALERS
from ..rules import hand_of
from ..transcribing import board_number, claim_steps, deal_step, options_of
from . import values
from .results import Scoreline, false_results, score_rows
from .sections import LEAD, Auction, CardsPlayed, read_auction, read_play
from .tags import OF_THE_GAME, Board, board_of


def read(excerpt: Excerpt) -> Transcript:
    return replace(_Reading(board_of(excerpt)).transcript(), other_layouts=partial(_other_layouts, excerpt))


def _other_layouts(excerpt: Excerpt) -> Iterator[tuple[str, Transcript]]:
    """Two mistakes that programs make in writing a board, alone and together."""
    for passes in sorted({0, _missing_passes(board_of(excerpt))}):
        missing = "Is the opening pass left out?" if passes == 1 else f"Are {passes} opening passes left out?"
        for as_played in (False, True) if passes else (True,):
            listed = "Are the tricks listed as they were played, and not by seat?"
            question = " ".join(
                [*[missing] * bool(passes), *[listed] * as_played, "Then no rule was broken."]
            )
            yield question, _Reading(board_of(excerpt), passes, as_played).transcript()
    by_seat, in_order = (_Reading(board_of(excerpt), as_played=each) for each in (False, True))
    if in_order.fits_the_deal() and not by_seat.fits_the_deal():
        # Whatever else is wrong with the board, no finding that comes of reading it by seat can be trusted.
        question = "Are the tricks listed as they were played? Only then is each card from its own hand."
        yield question, Transcript(players=COMPASS, steps=())


def _missing_passes(board: Board) -> int:
    """How many passes before an auction that opens with a bid would make it fit the Declarer and the lead."""
    declarer, play = board.given("Declarer"), board.given("Play")
    if "Auction" not in board.tags or (declarer and values.is_marked(declarer)):
        return 0
    try:
        auction = read_auction(board.tags["Auction"], 0)
        leaders = {left_of(values.seat_of(declarer))} if declarer else set()
        if play and play.rows and LEAD not in play.rows[0].text.upper():
            leaders.add(values.seat_of(play))
    except UnreadableLine:
        return 0
    if auction.contract is None or auction.calls[0][1] not in HEIGHT or len(leaders) != 1:
        return 0
    return (leaders.pop() - left_of(auction.contract.declarer)) % len(SEATS)


class _Reading:
    def __init__(self, board: Board, opening_passes: int = 0, as_played: bool = False) -> None:
        self._opening_passes, self._as_played = opening_passes, as_played
        self._board, self._notes = board, board.notes
        self._steps: list[Step] = []
        self._position: list[str] | None = None
        self._checked = ["Contract", "Declarer", "Result", "Score"]
        self._hands: dict[Seat, list[str]] = {}

    def transcript(self) -> Transcript:
        board, fault = self._board, None
        tag = board.tags.get("Auction")
        auction = read_auction(tag, self._opening_passes) if tag else Auction()
        options = self._options(auction)
        self._deal()
        rows = self._scores()
        try:
            if contract := self._contract(auction, DEALERS.index(options.get("dealer", "north"))):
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
            false_results=partial(false_results, board, self._checked, rows),
        )

    def fits_the_deal(self) -> bool:
        """Whether no card is played from one hand and dealt to another."""
        steps = self.transcript().steps
        holders = {card: seat for seat, cards in self._hands.items() for card in cards}
        return all(
            holders.get(step.move.card) in (None, hand_of(step.seat, step.move))
            for step in steps
            if isinstance(step.move, CardPlay) and step.seat is not None
        )

    def _take(self, section: Auction | CardsPlayed) -> None:
        self._steps += section.steps
        self._notes += section.notes
        if section.fault:
            raise section.fault

    # The conditions and the cards

    def _options(self, auction: Auction) -> dict[str, str]:
        tag, vulnerable, number = map(self._board.given, ("Dealer", "Vulnerable", "Board"))
        dealer = values.seat_of(tag) if tag else None
        if tag and dealer is not None and auction.first not in (None, dealer):
            self._notes.append(
                f"Line {tag.line} has {COMPASS[dealer]} as the dealer, but another seat calls first and no "
                "turn is marked as skipped. That seat is taken for the dealer."
            )
        return options_of(
            dealer if auction.first is None else auction.first,
            values.vulnerability_of(vulnerable, self._notes) if vulnerable else None,
            board_number(number.value) if number else None,
            self._board.line,
            self._notes,
        )

    def _deal(self) -> None:
        board, tag = self._board, self._board.given("Deal")
        self._hands = values.hands_of(tag) if tag else {}
        self._steps.append(
            deal_step(tag.line if tag else board.line, self._hands, board.comments, self._notes)
        )

    def _scores(self) -> list[Scoreline]:
        """Settles whether the Score is checked, and gives the rows of the ScoreTable that are."""
        score, table, method = map(self._board.given, ("Score", "ScoreTable", "Scoring"))
        if not self._board.given("Vulnerable"):
            self._checked.remove("Score")
            return []
        is_duplicate = not (method and re.search("(?i)OldMP|Rubber|Chicago", method.value))
        if score and not (is_duplicate and values.scores_of(score, NORTH)):
            self._checked.remove("Score")
            self._notes.append(f"The Score at line {score.line} is no duplicate score, and is not checked.")
        if table and not is_duplicate:
            self._notes.append(f"The ScoreTable at line {table.line} has other scores, and is not checked.")
        return score_rows(table, self._notes) if table and is_duplicate else []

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
            auction.assume_the_last_passes(line, dealer)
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
        self._claim(play, replace(contract, declarer=play.declarer))

    def _claim(self, play: CardsPlayed, contract: Contract) -> None:
        """Play that stops early is a claim of the result, unless no play could give that."""
        if (result := self._board.given("Result")) is None:
            return
        tricks, won = values.declarers_tricks(result, contract), play.won[side(play.declarer)]
        left = TRICKS - sum(play.won)
        is_final = play.is_ended or values.is_relative(result) or self._board.given("Score")
        if values.is_relative(result):
            self._notes.append(f"The Result at line {result.line} is read as {tricks} tricks for declarer.")
        if play.to_be_continued:
            self._checked.remove("Result")
        elif left and not is_final and values.tricks_of(result, contract).items() <= {*enumerate(play.won)}:
            self._checked.remove("Result")
            self._notes.append(
                f"The Result at line {result.line} is the tricks so far, and no '*' ends the play. So the "
                "board is taken as unfinished."
            )
        elif left and won <= tricks <= won + left:
            self._steps += claim_steps(play.last_line or result.line, play.declarer, tricks)
