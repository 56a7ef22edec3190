"""A pile that is turned face up, and what a move discloses, in a game of tricks."""

from random import Random
from typing import Annotated

import pytest
from msgspec.structs import replace

from eventcore import Match, diff, to_record
from eventcore.bots._worlds import worlds_of
from eventcore.game import Event, Notation, Pile, Piles, Reducers, Seat, Secret
from eventcore.game._narrowed import dealt, narrowed
from eventcore.testing import CheckFailed, check_game, registered
from tests.games import tricks
from tests.games.tricks import DECK, HANDS
from tests.stand_ins import validate
from tests.support import lines_of, random_game, rehashed


@pytest.fixture(autouse=True)
def known():
    with registered(tricks.GAME):
        yield


def record(*lines):
    """These are the lines from 3 on."""
    return "\n".join(["game: tricks", "players: Red, Blue, Green", *lines]).encode()


def found(*lines):
    return [(finding.line, finding.rule) for finding in validate(record(*lines)).findings]


def test_the_game_keeps_the_interface():
    assert check_game(tricks.GAME, games=4).unused == ()


def test_a_spread_hand_is_seen_by_all_and_takes_no_draw():
    match = random_game("tricks", moves=1)
    assert match.at(0).view(None).state.cards[HANDS[1]] == (None,) * 4
    assert match.view(None).state.cards[HANDS[1]] == match.state.cards[HANDS[1]]
    assert [type(event) for event in match.entry(1).events] == [tricks.Played, tricks.Spread]


def test_a_spectators_record_keeps_the_spread_hand():
    view = random_game("tricks", moves=1).view(None)
    assert f"Blue reveals {' '.join(view.state.cards[HANDS[1]])}" in to_record(view)
    assert Match.loads(to_record(view)).state == view.state


def test_the_cards_of_a_spread_hand_may_be_written_in_any_order():
    first, second = (
        record("Red play c1", f"Blue reveals {cards}") for cards in ("s4 c2 h1 c3", "c2 c3 h1 s4")
    )
    assert Match.loads(first).entry(1).events[1] == tricks.Spread(1, ("c2", "c3", "h1", "s4"))
    assert diff(first, second, with_secrets=True).same


@pytest.mark.parametrize(
    ("lines", "hand"),
    [
        (["Red play c1"], (None,) * 4),
        (["Blue draws h2", "Red play c1", "Blue reveals c2"], ("c2", "h2", None, None)),
        (["Blue draws h2 c2 c3 c4", "Red play c1"], ("c2", "c3", "c4", "h2")),
    ],
)
def test_what_the_notes_leave_out_of_a_spread_hand_stays_as_it_was_known(lines, hand):
    match = Match.loads(record(*lines))
    assert match.state.cards[HANDS[1]] == hand
    assert Match.loads(match.dumps()).state == Match.loads(to_record(match)).state == match.state


@pytest.mark.parametrize("dealt", ["h1 h2 h3 h4", "? ? ? ?"])
def test_a_spread_hand_cannot_have_a_card_that_lies_elsewhere(dealt):
    assert found(f"Blue draws {dealt}", "Red play c1", "Blue reveals h1 h2 c1 h4") == [(5, "core/draw")]


def test_a_view_cannot_spread_other_cards_than_its_viewer_holds():
    lines = lines_of(random_game("tricks", moves=1).view("Blue"))
    spread = lines[-1]["events"][1]
    spread["cards"] = sorted(set(tricks.CARDS) - {*spread["cards"], lines[-1]["move"]["card"]})[:4]
    header = {name: value for name, value in lines[0].items() if name != "viewer"} | {"commitment": None}
    assert [finding.rule for finding in validate(rehashed([header, *lines[1:]])).findings] == ["core/events"]


REVOKE = (
    "Red play s4",
    "Blue reveals s1 h1 h2 h3",
    "Blue play s1",
    "Green play c1",
    "Red play c4",
    "Blue play h1",
)


def test_a_finding_gives_a_disclosure_by_its_label():
    (finding,) = validate(
        record(*REVOKE, "Green play c2", "Red play s3", "Blue play h2", "Green play s2")
    ).findings
    assert (finding.line, finding.rule, finding.player, finding.proved_at) == (
        6,
        "tricks/revoke",
        "Green",
        12,
    )
    assert finding.message.startswith("That move needs Green's hand to hold no spades, but line 12 proves")


def test_a_void_narrows_the_candidates_the_moves_and_the_bots_guesses_but_not_the_judge():
    match = Match.loads(record(*REVOKE))
    assert match.state.cards.candidates(HANDS[2]) == ("c2", "c3", "h4")
    assert match.legal_moves("Green") == [tricks.Play(card) for card in ("c2", "c3", "h4")]
    another_world = worlds_of(match, Random(0))
    assert {another_world().cards[HANDS[2]] for _ in range(10)} == {("c2", "c3", "h4")}
    assert match.check("Green", "play s2") is None


def test_cards_that_one_hand_must_have_are_no_candidates_for_another():
    assert Match.loads(record(*REVOKE)).state.cards.candidates(HANDS[0]) == ("s2", "s3")


def test_a_void_that_proves_false_is_forgotten():
    match = validate(record(*REVOKE, "Green play s2")).whole
    assert "s3" in match.state.cards.candidates(HANDS[2])


def test_a_card_that_is_drawn_after_a_disclosure_may_be_anything():
    hand = Pile("hand", 0)
    cards = (
        Piles.of({DECK: "abcde", hand: "", tricks.PLAYED: ""}).move(None, DECK, hand).move(None, DECK, hand)
    )
    cards = narrowed(cards, hand, "ab").move(None, DECK, hand)
    assert cards.candidates(hand) == tuple("abcde")
    assert all(dealt(cards, Random(seed))[hand][:2] == ("a", "b") for seed in range(10))
    assert cards.move("c", hand, tricks.PLAYED).candidates(hand) == ("a", "b")


class Whispered(Event, frozen=True, tag="whispered"):
    rule = tricks.DEAL
    seat: Seat
    suit: Annotated[str | None, Secret("seat")]


def test_check_game_notices_a_secret_that_a_players_record_loses():
    def decide(table, seat, move):
        card = table.cards[HANDS[1 - seat % 2]][:1]
        yield Whispered(seat, card[0] and tricks.SUITS[card[0][0]] if card else "none")
        yield from tricks.decide(table, seat, move)

    evolve = Reducers({**tricks.evolve.table, Whispered: lambda table, event: table})
    with pytest.raises(CheckFailed, match="typed record loses what they saw") as failed:
        check_game(replace(tricks.GAME, decide=decide, evolve=evolve), games=1)
    assert failed.value.check == "records"


@pytest.mark.parametrize(
    ("tag", "written", "told"),
    [
        ("play", "play c1", "Red plays c1."),
        ("play", "c1", "Red plays c1."),
        ("pass", "pass", "Red passes."),
        ("try", "try c1", "Red tries c1."),
        ("pass", "nothing", "Red plays nothing."),
    ],
)
def test_a_move_without_a_phrase_is_told_with_its_tag_as_the_verb(tag, written, told):
    class Act(tricks.Play, frozen=True, tag=tag): ...

    game = replace(
        tricks.GAME,
        moves=(Act,),
        check=lambda *_: None,
        decide=lambda *_: (event for event in ()),
        notation=Notation(lambda move, terms: written, lambda *_: [Act("c1")]),
    )
    assert Match.new(game, ["Red", "Blue"]).play("Red", written).narrate() == told
