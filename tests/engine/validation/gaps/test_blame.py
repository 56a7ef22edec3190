"""A record with a gap and a real fault: no move that some filling makes legal is accused."""

import random
from collections import Counter

import pytest

from eventcore import Match, to_record
from eventcore._infer.gaps import search
from tests.disputes import record
from tests.engine.validation.gaps.test_against_brute_force import PENG, SHOW, first_fault
from tests.mishaps import lines, text
from tests.stand_ins import decision, explain, validate
from tests.support import COLOURS, play_on

PARTS = {"core/turn-order": "turn", "core/draw": "draw", "core/claim": "check", "file/unreadable": "draw"}
MISHAPS = ["too many", "none", "impossible", "check", "swap", "move"]
ASSUMED = "With the gaps filled as assumed"
# Red's move needs the gap to be a pop, and Blue's needs a 6.
EITHER = ("Red 4 to 4", "Blue ?", "Red 2 to 2", "Blue 3 to 9")
# The gap was a 6, and Blue's move on line 7 is move 4.
SIX = ("Red 1 to 1", "Blue ?", "Red 1 to 2", "Blue 3 to 9")


def blamed(data):
    return [(each.line, each.rule, each.player, each.suspects) for each in validate(data).findings]


def part(finding):
    return finding.line, PARTS.get(finding.rule, "move")


class Spoilt:
    """A random game's record with a few gaps, and two mishaps close to the first."""

    def __init__(self, game, players, components, seed):
        rng = random.Random(seed)
        start = Match.new(game, COLOURS[:players], seed=str(seed), components=components)
        match = play_on(start, 10, seed)
        self.head = to_record(start).split("\n\n")[0].split("\n")
        moves = [[line] for line in lines(match)]
        gap = rng.randrange(len(moves) - 1)
        for place in {gap, rng.randrange(len(moves)) if seed % 3 == 0 else gap}:
            moves[place] = [f"{moves[place][0].split()[0]} ?"]
        if game == "talent-show" and seed % 5 == 1:
            # Two checks of what the first card has earned, each of which some filling may make true.
            moves[0] = ["Red ?"]
            for place in (3, 4):
                moves[place].append(f"check Red coins {rng.randint(1, 3)}")
        for mishap in (MISHAPS[seed % len(MISHAPS)], rng.choice(MISHAPS)):
            place = min(max(gap + rng.randint(-1, players + 1), 0), len(moves) - 2)
            self._spoil(moves, place, mishap, match, rng)
        self.body = [line for move in moves for line in move]

    @staticmethod
    def _spoil(moves, place, mishap, match, rng):
        name, is_peng = moves[place][0].split()[0], match.game.id == "peng"
        if mishap == "swap":
            moves[place : place + 2] = moves[place + 1], moves[place]
        elif mishap == "move" and "?" not in moves[place][0]:
            every = [match.format_move(move) for move in match.game.all_moves(match.state)]
            moves[place][0] = f"{name} {rng.choice([each for each in every if each != 'recruit 1'])}"
        elif mishap in ("check", "move"):
            fact = f"space {rng.choice('abc')}" if is_peng else f"coins {rng.randrange(4)}"
            moves[place].append(f"check {rng.choice(match.players)} {fact}")
        else:
            cards = {"too many": "? ?", "none": "none", "impossible": "refill1" if is_peng else "6"}[mishap]
            # In the Talent Show, cards are drawn only after the last move of a round.
            place = place if is_peng else min(place // 6 * 6 + 5, len(moves) - 1)
            moves[place].insert(1, f"{name} draws {cards}")

    def fillings(self, body):
        """The reports on each record that has, for each gap, a move that its player's position allows."""
        gaps = [at for at, line in enumerate(body) if line.endswith(" ?") and "draws" not in line]
        if not gaps:
            yield validate(text(self.head, body))
            return
        name, before = body[gaps[0]].split()[0], validate(text(self.head, body[: gaps[0]])).whole
        allowed = before.game.legal_moves(before.state, before.players.index(name))
        for move in allowed or list(before.game.all_moves(before.state))[:1]:
            yield from self.fillings(
                [*body[: gaps[0]], f"{name} {before.format_move(move)}", *body[gaps[0] + 1 :]]
            )


def clears(report, finding):
    """Whether that report has judged the finding's line, and found no such fault there."""
    line, what = part(finding)
    halts = [part(each) for each in report.findings if not each.can_stand]
    is_judged = all(at > line or (at == line and other == "draw" != what) for at, other in halts)
    return is_judged and part(finding) not in map(part, report.findings)


def accusation(finding):
    """Which edit would clear a record depends on the rest of it, and so on the filling."""
    return finding.message.partition(" If the notes are wrong,")[0]


@pytest.mark.parametrize(("game", "players", "components"), [("peng", 2, PENG), ("talent-show", 3, SHOW)])
@pytest.mark.slow
def test_against_every_filling(game, players, components):
    seen = Counter()
    for seed in range(90):
        spoilt = Spoilt(game, players, components, seed)
        data, filled = text(spoilt.head, spoilt.body), list(spoilt.fillings(spoilt.body))
        report = validate(data)
        assert first_fault(report) == max(map(first_fault, filled)), data.decode()
        for finding in (each for each in report.findings if each.verdict == "illegal"):
            is_cleared = any(clears(other, finding) for other in filled)
            assert bool(finding.suspects) == is_cleared, data.decode()
            assert not (is_cleared and finding.player), data.decode()
            if part(finding)[1] in ("move", "check") and ASSUMED not in finding.message:
                twins = {
                    accusation(f)
                    for other in filled
                    for f in other.findings
                    if (f.line, f.rule) == (finding.line, finding.rule)
                }
                assert twins == {accusation(finding)} or "To take one" in finding.message, data.decode()
            seen.update([part(finding)[1], "cleared" if is_cleared else "sure"])
    assert min(seen[each] for each in ("turn", "move", "draw", "check", "cleared", "sure")) >= 3, seen


@pytest.mark.parametrize(
    ("more", "found"),
    [
        (["Blue draws ? ?"], [(8, "core/draw", "Blue", ())]),
        (["Blue draws none", "ruling stand 4 by Judge"], [(8, "core/draw", "Blue", ())]),
        (["check Red space 5"], [(8, "core/claim", None, ())]),
        (["check Red space 5", "ruling stand 4 by Judge"], [(8, "core/claim", None, ())]),
        (["ruling rewind 3 by Judge"], []),
        (["Blue 1 to 10", "ruling rewind 2 by Judge"], [(8, "core/turn-order", "Blue", ())]),
    ],
)
def test_a_fault_or_a_ruling_does_not_loosen_what_a_move_tells_of_the_gap(more, found):
    data = record(*SIX, *more)
    assert blamed(data) == found
    assert validate(data).notes[0] == "Line 5: Blue's '?' was 6 to 6."


def test_a_move_out_of_turn_still_tells_what_the_gap_was():
    assert blamed(record("Red ?", "Red 3 to 9")) == [(5, "core/turn-order", "Red", ())]


def test_a_check_of_the_gap_itself_can_be_let_stand():
    data = record("Red ?", "check Red space 2", "Blue 1", "Red 3 to 9")
    assert blamed(data) == [(7, "peng/distance", None, (5, 7))]
    assert validate(data + b"ruling stand 1 by Judge").ok


def test_where_either_of_two_players_may_have_erred_neither_is_named_anywhere():
    data = record(*EITHER)
    report = validate(data)
    assert report.notes[0] == "Line 5: Blue's '?' is assumed to be pop Red. Other moves may fit too."
    told = [
        report,
        report.view("Red"),
        explain(data, 4),
        explain(data, 4, public=True),
        *decision(data).explanations,
        *decision(data, public=True).explanations,
    ]
    for (finding,) in (each.findings for each in told):
        assert (finding.line, finding.player, finding.suspects, finding.allowed) == (7, None, (6, 7), ())
        assert finding.message.startswith("A rule was broken at line 6 or 7. Who broke it cannot be told")
        assert finding.message.count(ASSUMED) == 1
    assert [(each.player, each.suspects) for each in validate(report.whole).findings] == [(None, (5, 6))]


def test_a_position_that_is_only_assumed_is_not_told_as_a_fact():
    data = record(*SIX[:3], "Blue 3 to 20")
    (explanation,) = decision(data).explanations
    (finding,) = explanation.findings
    assert (finding.player, finding.allowed, explanation.workings[0]) == ("Blue", (), f"{ASSUMED}:")
    assert finding.message.startswith(f"No way to fill the gaps avoids a fault here. {ASSUMED}: Blue cannot")


def test_a_fault_before_the_gap_is_told_plainly():
    (explanation,) = decision(record("Red 1 to 2", "Blue ?", "Red 1")).explanations
    assert explanation.findings[0].allowed
    assert ASSUMED not in explanation.findings[0].message + explanation.workings[0]


def test_a_card_is_not_missing_from_a_hand_if_the_gap_may_have_been_another():
    hands = ("Red draws 2 3 5", "Blue draws 1 1 1")
    data = record(*hands, "Red ?", "Red draws 6", "Blue 1", "Red 5 to 8", "Red draws 6", "Blue 1", "Red 3")
    assert blamed(data) == [(12, "peng/hand", None, (9, 12))]


def six_gaps(*cards_and_spaces):
    moves = (("Red ?", "Blue ?", f"Red {move}", f"Blue {move}") for move in cards_and_spaces)
    return [line for each in moves for line in each]


def test_many_gaps_do_not_hide_who_miscounted(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 8_000)
    data = record(*six_gaps("1 to 7", "2 to 14", "3 to 22"), "Red 4 to 29")
    assert blamed(data) == [(16, "peng/distance", "Red", ())]


def test_past_the_budget_for_clearing_a_move_nobody_is_named(monkeypatch):
    """A fault of the cards needs every filling to be tried, and six gaps have too many."""
    monkeypatch.setattr(search, "STEPS", 5_000)
    assert blamed(record(*six_gaps("1 to 6", "1 to 12", "1 to 18"))) == [(14, "peng/hand", None, (14,))]
