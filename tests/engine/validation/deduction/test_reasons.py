"""What a deduced finding says: which cards, and which lines."""

from unittest.mock import patch

import pytest
from msgspec.structs import replace

from eventcore._infer.budget import OutOfSteps
from eventcore._infer.deduction import narrowing
from tests.engine.validation.deduction.short_records import PENG, PRY, SIX_POPS, judged
from tests.stand_ins import validate
from tests.support import ROOT

HOWEVER = "That is so however the unseen cards fell."
IDLE_POP = "Red plays a pop card to no effect while holding another kind of card."
ONLY_POPS = "needs {}'s hand to hold only 'pop'".format

MESSAGES = {
    "suspects are listed with the cards that do not add up": (
        PENG,
        "Red pop; Blue pop; Green pop",
        "By this line a move has broken peng/idle-pop, but which one cannot be told: "
        "Red at line 4, Blue at line 5 or Green at line 6. "
        f"If all were legal: That move {ONLY_POPS('Green')}, but it holds another card. {HOWEVER} "
        "Before line 4, 'pop' had 8 copies unseen in the deck, Red's hand, Blue's hand or Green's hand. "
        f"Then a move {ONLY_POPS('Red')} (line 4), 'pop' goes from Red's hand to the discard pile (line 4), "
        f"a move {ONLY_POPS('Blue')} (line 5) and 'pop' goes from Blue's hand to the discard pile (line 5).",
    ),
    "each seen copy has the line that brought it": (
        PENG,
        f"{SIX_POPS}; Red pop",
        f"{IDLE_POP} That move {ONLY_POPS('Red')}, but it holds another card. {HOWEVER} "
        "Before line 6, 'pop' had 3 copies in Blue's hand (line 4), 3 copies in Green's hand (line 5) "
        "and 2 copies unseen in the deck or Red's hand.",
    ),
    "a card that refutes a move by itself needs no counting": (
        PENG,
        "Red pop; Blue 1; Red shows 1 2",
        f"{IDLE_POP} Line 6 proves it: Red shows '1' and '2'.",
    ),
    "nor do two moves that clash, and only the place that matters is named": (
        PRY,
        "Red do boast 3; Blue do shuffle 0; Red do boast 2",
        "By this line a move has broken pry/boast, but which one cannot be told: "
        "Red at line 4 or Red at line 6. If all were legal: "
        "That move needs place 1 of Red's hand to hold a low card, but that cannot be so. "
        "Before that, a move needs place 1 of Red's hand to hold a high card (line 4).",
    ),
    "a later move can be the proof": (
        PRY,
        "Red do boast 3; Blue do shuffle 0; Red do boast 2; Blue do shuffle 0; Red do boast 2",
        "That move needs place 1 of Red's hand to hold a high card, but line 6 proves otherwise: "
        "a move needs place 1 of Red's hand to hold a low card.",
    ),
    "a draw is refuted by a check of another pile": (
        PENG,
        "check Red hand refill1 refill1 ?; Red 1; Red draws refill1",
        f"Red draws refill1, but no 'refill1' is in the deck. {HOWEVER} "
        "Before line 3, 'refill1' had 2 copies in the deck. "
        "Then Red's hand is claimed to be refill1 refill1 ? (line 4). "
        "No card that could help has come to the deck since.",
    ),
    "a card that counting refuses is told where its copies were shown": (
        PENG,
        "Blue shows refill1 refill1; Red refill1",
        "Red cannot play refill1: that card is not in the hand. "
        "None of the unseen cards can be one: 'refill1' has 2 copies in Blue's hand (line 4).",
    ),
    "a card is at a place": (
        PRY,
        "check Red hand ten ace; Red do raise 2; Blue do shuffle 0; Red do play 1; Red reveals ten",
        f"Red played 1 card ten, but no 'ten' is at place 1 of Red's hand. {HOWEVER} "
        "Before line 2, 'ten' had 1 copy in the deck. "
        "Then Red drew a card (line 2) and Red's hand is claimed to be ten ace (line 4).",
    ),
    "a card that is shown may have come to any place of the hand": (
        PRY,
        "check Red hand ten ace; Red shows king",
        f"Red shows 'king', but Red's hand cannot hold that. {HOWEVER} "
        "Before line 2, 'king' had 2 copies in the deck. "
        "Then Red drew a card (line 2) and Red's hand is claimed to be ten ace (line 4).",
    ),
    "what a hand with places can hold is told of all its places together": (
        PRY,
        "Red do boast 0; check Blue hand ten ?; Blue do shuffle 0; Blue shows queen",
        "That move needs place 1 of Red's hand to hold a low card and place 2 of Red's hand to hold a low "
        "card, but line 7 proves otherwise. "
        f"If it were so: Blue shows 'queen', but Blue's hand cannot hold that. {HOWEVER} "
        "Before line 4, 'queen' had 1 copy unseen in the deck, Red's hand or Blue's hand; "
        "'jack' had 1 copy unseen in the deck, Red's hand or Blue's hand; "
        "'ten' had 1 copy unseen in the deck, Red's hand or Blue's hand. "
        "Then a move needs place 1 of Red's hand to hold a low card (line 4), "
        "a move needs place 2 of Red's hand to hold a low card (line 4) "
        "and Blue's hand is claimed to be ten ? (line 5). "
        "No card that could help has come to Blue's hand since. "
        "So Blue's hand can hold only 'ace', 'king' or 'ten'.",
    ),
}

ENDINGS = {
    "peng/unseen-counted-1": "'5' has 4 copies in the discard pile (lines 16, 20, 34 and 58).",
    "peng/unseen-counted-2": "Red cannot play refill2: that card is not in the hand.",
    "peng/unseen-deduced-1": (
        "'5' has 2 copies in the deck (lines 18 and 46), 1 copy in Green's hand (line 53) "
        "and 1 copy in Yellow's hand (line 39)."
    ),
    "peng/unseen-deduced-4": (
        "Before line 76, 'refill1' had 1 copy in the discard pile (line 30) and 1 copy in Red's hand "
        "(line 51). Then the discard pile becomes the deck (line 76). "
        "No card that could help has come to Green's hand since."
    ),
    "talent-show/unseen-counted-2": "'6' has no copy in Blue's deck or Blue's hand.",
    "talent-show/unseen-deduced-1": (
        "Before line 58, '3' had 1 copy in Green's discard (line 44); '5' had 1 copy unseen in Green's deck. "
        "Then Green reshuffles (line 58) and Green draws a card (lines 62 and 64). "
        "So Green's hand can hold only '5'."
    ),
    "talent-show/unseen-deduced-3": (
        "Before line 48, '3' had 1 copy unseen in Red's hand. Then Red reshuffles (line 48)."
    ),
}


@pytest.mark.parametrize("case", MESSAGES)
def test_the_message_of_a_short_record(case):
    header, lines, message = MESSAGES[case]
    assert [finding.message for finding in judged(header, lines).findings] == [message]


@pytest.mark.parametrize("case", ENDINGS)
def test_the_message_of_a_long_record_has_only_the_cards_and_lines_that_matter(case):
    (finding,) = validate(ROOT / "tests" / "cases" / f"{case}.txt").findings
    assert finding.message.endswith(ENDINGS[case])


@pytest.mark.parametrize("case", MESSAGES)
def test_a_fault_is_the_same_with_no_budget_left_for_its_message(case):
    def faults():
        return [replace(finding, message="") for finding in judged(*MESSAGES[case][:2]).findings]

    with patch.object(narrowing, "could_follow", side_effect=OutOfSteps):
        without = faults()
    assert without == faults()
