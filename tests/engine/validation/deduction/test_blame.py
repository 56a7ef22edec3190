"""Which move is blamed for a conflict, who is only a suspect, and which line proves it."""

from typing import NamedTuple
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from eventcore._infer.budget import OutOfSteps
from eventcore._infer.deduction.blame import Blame
from eventcore.game import Rule
from eventcore.testing import registered
from tests.engine.validation.deduction.short_records import PENG, PRY, SIX_POPS, judged
from tests.games import tricks

IDLE, BOAST, REVOKE = "peng/idle-pop", "pry/boast", "tricks/revoke"
HAND, CLAIM, TURN = "peng/hand", "core/claim", "core/turn-order"

TRICKS = "game: tricks\nplayers: Red, Blue, Green\n\n"


class Found(NamedTuple):
    line: int
    rule: str
    player: str | None = None
    proved_at: int | None = None
    suspects: tuple[int, ...] = ()


def found(header, lines):
    return [Found(*(getattr(f, name) for name in Found._fields)) for f in judged(header, lines).findings]


STAND = "ruling stand {} by Judge".format
REWIND = "ruling rewind {} by Judge".format

IN_PENG = {
    "a move that is impossible at once is its own proof": (f"{SIX_POPS}; Red pop", [Found(6, IDLE, "Red")]),
    "a move is suspected only if the record fits without it": (
        "Red pop; Blue pop; Green pop; Blue shows 1 2",
        [Found(5, IDLE, "Blue", 7)],
    ),
    "each of two false moves is blamed, whichever is proved first": (
        "Red pop; Blue pop; Blue shows 1 2; Red shows 1 2",
        [Found(4, IDLE, "Red", 7), Found(5, IDLE, "Blue", 6)],
    ),
    "a later move can clear a suspect": (
        "Red pop; Blue pop; Green pop; Red pop",
        [Found(6, IDLE, suspects=(5, 6))],
    ),
    "a card that refutes a move by itself is the proof, though counting came first": (
        "Red pop; Blue 1; Blue shows pop pop pop; Green shows pop pop pop; Red shows 2; Red shows 2 3; "
        "Green pop Blue",
        [Found(4, IDLE, "Red", 9)],
    ),
    "a card of another hand is no such proof": (
        f"{SIX_POPS}; Red pop; Blue pop; Blue draws 1; Blue shows 1",
        [Found(6, IDLE, "Red")],
    ),
    "a card that was seen is a better proof than a check": (
        "Red pop; Blue 1; check Red hand 1 2 ?; Green 1; Red shows 1 2",
        [Found(4, IDLE, "Red", 8)],
    ),
    "a check is the proof where only moves clashed before it": (
        "Red pop; Blue pop; Green pop; check Red hand 1 2 ?",
        [Found(4, IDLE, "Red", 7)],
    ),
    "cards that no longer add up are the proof, though a later check needs fewer moves": (
        "Red pop; Blue pop; Green 1; Green shows pop pop pop; check Red hand 1 2 ?",
        [Found(4, IDLE, "Red", 7)],
    ),
    "a card that was taken back is no proof": (
        f"Red pop; Blue 1; Red shows 1 2; {REWIND(1)}; Blue 1; Red shows 1 3",
        [Found(4, IDLE, "Red", 9)],
    ),
    "nor does it blame anybody": (f"Red pop; Blue 1; Red shows 1 2; {REWIND(1)}", [Found(6, CLAIM)]),
    "a card that counting refuses is no proof": (
        "Red pop; Blue 1; Blue shows refill1 refill1; check Red hand 1 2 ?; Green 1; Red 1; Blue 2; Green 2; "
        "Red refill1",
        [Found(4, IDLE, "Red", 7), Found(12, HAND, "Red")],
    ),
    "nor is one that is impossible whatever the move said, nor any after it": (
        "Red pop; Blue 1; check Red hand 1 2 3; Green 1; Red shows 4 5; Blue 1; Red shows 1 2",
        [Found(4, IDLE, "Red", 6), Found(8, CLAIM)],
    ),
    "a fault that no move has a part in does not hide one that it has": (
        "Red pop; check Blue hand 1 2 3; check Blue hand 4 5 6; Red shows 1 2",
        [Found(4, IDLE, "Red", 7), Found(6, CLAIM)],
    ),
    "a move that is let stand is still proved false by a later card": (
        f"Red pop; Blue 1; {REWIND(1)}; Blue 1; Red shows 1 2; {STAND(1)}",
        [Found(4, IDLE, "Red", 8)],
    ),
    "or by its own check": (
        f"Red pop; check Red hand 1 2 3; {STAND(1)}",
        [Found(4, IDLE, "Red", 5)],
    ),
    "a move that is let stand leaves no suspects": (
        f"Red pop; Blue pop; Green pop; {STAND(3)}",
        [Found(6, IDLE, "Green")],
    ),
    "moves that are let stand are no evidence against each other": (
        f"Red pop; Blue pop; Green pop; {STAND(1)}; {STAND(2)}; {STAND(3)}",
        [],
    ),
    "a move out of turn may be the false one, so the move before it is only a suspect": (
        "Blue draws pop pop pop; Red pop; Green pop",
        [Found(6, TURN, "Green"), Found(6, IDLE, suspects=(5, 6))],
    ),
    "a move out of turn that is impossible at once is blamed": (
        "Red draws pop pop pop; Blue draws pop pop pop; Green pop",
        [Found(6, TURN), Found(6, IDLE, "Green")],
    ),
    "a card that was drawn after the move is no proof": (
        "Red pop; Red draws 1; Blue 1; Green 1; Red 1; Red shows 2 3",
        [Found(4, IDLE, "Red", 9)],
    ),
    "a move out of turn binds no later one": ("Blue pop; Green 1; Blue shows 1 2", [Found(4, TURN)]),
    "a move out of turn does not bind its own check": (
        "Blue pop; check Blue hand 1 2 ?",
        [Found(4, TURN)],
    ),
    "a move that was taken back is no suspect": (
        f"Red pop; {REWIND(0)}; Red pop; Blue pop; Green pop",
        [Found(8, IDLE, suspects=(6, 7, 8))],
    ),
}

IN_PRY = {
    "each of two clashes has its own suspects": (
        "Red do boast 3; Blue do boast 3; Red do boast 2; Blue do boast 2",
        [Found(6, BOAST, suspects=(4, 6)), Found(7, BOAST, suspects=(5, 7))],
    ),
    "where two moves clash with two, each of the later is suspected with both of the earlier": (
        "Red do boast 3; Blue do shuffle 0; Red do boast 3; Blue do shuffle 0; "
        "Red do boast 2; Blue do shuffle 0; Red do boast 2",
        [Found(8, BOAST, suspects=(4, 6, 8)), Found(10, BOAST, suspects=(4, 6, 10))],
    ),
    "two moves that are let stand do not clash": (
        f"Red do boast 3; Blue do shuffle 0; Red do boast 2; {STAND(1)}; {STAND(3)}",
        [],
    ),
    "a move that is let stand is not refuted by another that is": (
        f"Red do boast 3; Blue do shuffle 0; Red do boast 2; {STAND(1)}; {STAND(3)}; Red shows ten",
        [Found(4, BOAST, "Red", 9)],
    ),
    "cards of another hand refute a move only by counting, so an earlier check is the proof": (
        "Red do boast 0; check Red hand ace ?; Blue do shuffle 0; Red do spy 0; Red sees ten jack",
        [Found(4, BOAST, "Red", 5)],
    ),
    "and so do cards that the move allows": (
        "Red do boast 0; check Red hand ace ?; Blue do put 1; Red do give 1; Blue do put 2; Red do give 1; "
        "Blue do shuffle 0; Red do draw 0; Blue do shuffle 0; Red do draw 0; "
        "Blue do spy 0; Blue sees ten jack",
        [Found(4, BOAST, "Red", 5)],
    ),
    "and so does a card that has passed to another hand": (
        "Red do boast 3; check Red hand ten ?; Blue do play 1; Blue reveals ace; Red do give 1; "
        "Blue do play 1; Blue reveals ten",
        [Found(4, BOAST, "Red", 5)],
    ),
    "a card at a place refutes a move after other places have moved up": (
        "Red do boast 3; check Red hand ten ?; Blue do play 1; Blue reveals ace; "
        "Red do play 1; Red reveals ten",
        [Found(4, BOAST, "Red", 9)],
    ),
    "one move is blamed for clashing with two": (
        "Red do boast 3; Blue do shuffle 0; Red do boast 2; Blue do shuffle 0; Red do boast 2",
        [Found(4, BOAST, "Red", 6)],
    ),
    "a move that must be false is blamed beside the suspects of another clash": (
        "Red do boast 3; Blue do boast 3; Red do boast 2; Blue shows ten",
        [Found(5, BOAST, "Blue", 7), Found(6, BOAST, suspects=(4, 6))],
    ),
}


@pytest.mark.parametrize("case", IN_PENG)
def test_blame_for_an_idle_pop(case):
    lines, findings = IN_PENG[case]
    assert found(PENG, lines) == findings


@pytest.mark.parametrize("case", IN_PRY)
def test_blame_for_a_boast(case):
    lines, findings = IN_PRY[case]
    assert found(PRY, lines) == findings


def test_suspects_can_be_let_stand_though_the_proof_is_a_card():
    (finding,) = judged(PENG, "Red pop; Blue pop; Green 1; Green shows pop pop pop").findings
    assert (finding.line, finding.suspects, finding.can_stand) == (7, (4, 5), True)


def test_past_its_budget_blame_leaves_a_fault_at_its_proof_and_says_so():
    with patch.object(Blame, "_fewest", side_effect=OutOfSteps):
        report = judged(PENG, "Red pop; Blue 1; Red shows 1 2")
    assert [(each.line, each.rule) for each in report.findings] == [(6, CLAIM)]
    assert any(note.startswith("Blame was not traced") for note in report.notes)


@pytest.fixture
def no_revoke_stands():
    rule = Rule(REVOKE, "a player follows suit if they can.")
    game = replace(tricks.GAME, rules=(tricks.DEAL, tricks.HAND, rule), out_of_turn_can_stand=True)
    with patch.object(tricks, "REVOKE", rule), registered(game):
        yield


# Lines 4 to 7. Green says "no spades".
VOID = "Red play s4; Blue reveals s1 h1 h2 h3; Blue play s1; Green play c1"


@pytest.mark.usefixtures("no_revoke_stands")
def test_nothing_is_judged_after_a_blamed_move_that_cannot_stand():
    before = "check Red hand c4 c3 ? ?; check Green hand c4 ? ? ?"
    after = "Red play c4; check Green hand c3 ? ?; Green shows s2; check Red hand s4 ?"
    assert found(TRICKS, f"{before}; {VOID}; {after}") == [Found(5, CLAIM), Found(9, REVOKE, "Green", 12)]


@pytest.mark.usefixtures("no_revoke_stands")
def test_a_move_out_of_turn_binds_if_its_rule_cannot_stand():
    lines = "Red play s4; Blue reveals s1 h1 h2 h3; Green play c1; Green shows s2"
    assert found(TRICKS, lines) == [Found(6, TURN, "Green"), Found(6, REVOKE, "Green", 7)]
