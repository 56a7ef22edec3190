"""What a decision holds, and above all what it does not."""

import pytest

from eventcore import InvalidLog, Match, UsageError
from tests.disputes import DISPUTES, OPEN_HANDS, THREE_FAULTS, record
from tests.stand_ins import decision, validate
from tests.support import as_bytes, lines_of, random_game, rehashed


def test_a_finding_comes_with_its_position_counting_and_rule():
    [miscount] = decision(DISPUTES / "miscount.txt").explanations
    assert (miscount.at, miscount.before.standings()["Red"]["space"]) == (7, "4")
    assert "Forward 6: 4 > 5 > 6 > 7 > 8 > s1 > s2." in miscount.workings
    assert miscount.rules[0].section == "Route card"


def test_the_whole_log_is_judged_and_only_a_spectators_view_is_kept():
    match = random_game(moves=6)
    decided = decision(match, 3)
    assert (decided.verdict, decided.checked) == ("valid", validate(match).checked)
    assert (decided.match, decided.last_hash) == (match.view(None), match.entry(6).hash)
    [move] = decided.explanations
    assert (move.verdict, move.before, move.holdings) == ("legal", match.view(None).at(2), ())


def test_a_hand_is_shown_only_where_it_is_the_evidence():
    [seen] = decision(f"{OPEN_HANDS}Blue 1 to 9\n".encode(), with_secrets=True).explanations
    [unseen] = decision(f"{OPEN_HANDS}Blue 6\n".encode(), with_secrets=True).explanations
    assert seen.holdings == ()
    assert [(each.player, each.value) for each in unseen.holdings] == [("Blue", ["1", "2", "3"])]
    assert decision(f"{OPEN_HANDS}Blue 6\n".encode(), public=True).explanations == ()
    assert decision(f"{OPEN_HANDS}Blue 6\n".encode()).explanations[0].holdings == ()


def test_of_a_hand_that_belies_a_move_only_the_cards_that_do_so_are_shown():
    notes = record(
        "Red draws pop pop 5", "Red pop", "ruling award Blue by Judge", options="idle_pop=last_resort"
    )
    [idle] = decision(notes).explanations
    assert [each.value for each in idle.holdings] == [["5", None, None]]


@pytest.mark.parametrize(
    "ending", [["Red 3 to 4"], ["check Red hand 3"], ["Red ?", "Red draws ?", "Blue 1 to 5"]], ids=str
)
def test_cards_that_no_finding_needs_change_nothing_but_the_hash(ending):
    def told(card):
        decided = decision(record(f"Red draws 1 3 {card}", "Blue draws 1 2 3", *ending))
        assert decided.verdict == "illegal"
        return decided.notes, decided.explanations, decided.match

    assert told(4) == told(5)


def test_a_viewer_learns_nothing_of_a_fault_that_they_cannot_see():
    one, other = (record(f"Red draws 3 {card} 5", "Blue draws 1 2 3", "Red shows 1") for card in (1, 4))
    assert (decision(one).verdict, decision(other).verdict) == ("valid", "illegal")
    assert decision(one, viewer="Blue") == decision(other, viewer="Blue")


def test_one_move_has_only_the_rulings_that_bear_on_it_and_counts_the_rest():
    rulings = "".join(f"ruling {each} by Judge\n" for each in ("stand 1", "stand 3", "rewind 2", "abandon"))
    decided = decision((THREE_FAULTS + rulings).encode(), 3)
    assert [each.at for each in decided.explanations] == [3]
    assert [each.entry.n for each in decided.rulings] == [7, 8, 9]
    assert decided.left_out == 3


@pytest.mark.parametrize("public", [False, True])
def test_a_forged_log_that_plays_on_past_a_fault_names_no_winner(public):
    lines = lines_of(random_game(position={"Red": {"space": "25"}}))
    lines[2]["events"].append({"type": "reshuffled"})
    decided = decision(rehashed(lines), public=public)
    assert (decided.verdict, decided.winners, decided.stopped_at) == ("illegal", (), 1)


def test_a_damaged_log_is_decided_as_far_as_it_holds():
    match = random_game(moves=6)
    lines = lines_of(match)
    lines[5]["time"] = "19:02"
    for decided in (decision(as_bytes(lines)), decision(as_bytes(lines), 4, public=True)):
        assert [(each.entry, each.verdict) for each in decided.later_findings] == [(4, "tampered")]
        assert (decided.last_hash, "rules" in decided.checked) == (match.entry(3).hash, False)


def test_what_makes_no_sense_is_refused():
    match = Match.new("peng", ["Red", "Blue"])
    for asked in (
        {"at": 1},
        {"at": -1},
        {"at": True},
        {"viewer": "Green"},
        {"viewer": "Red", "public": True},
    ):
        with pytest.raises(UsageError):
            decision(match, **asked)
    with pytest.raises(InvalidLog):
        decision(b"a shopping list\n")
