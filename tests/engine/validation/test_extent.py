"""How much of a file is judged, kept and called checked."""

import pytest

from eventcore import validate, validate_all
from tests.engine.validation.short import PENG, judged
from tests.support import lines_of, random_game, rehashed

HANDS = PENG + "Red draws 1 2 3 | Blue draws 4 5 6 | "


def test_a_second_log_in_the_same_bytes_is_another_game_and_no_forgery():
    log = random_game(moves=1).dumps()
    (finding,) = validate(log + log).findings
    assert (finding.line, finding.verdict) == (4, "unreadable")
    assert "2 games" in finding.message


def test_a_missing_file_still_gets_a_report(tmp_path):
    assert [each.verdict for each in validate_all(tmp_path / "missing")] == ["unreadable"]


def test_components_serve_a_record_that_names_none():
    record, components = b"game: peng\nplayers: Red, Blue\nRed 6", {"cards": {"1": 20, "pop": 4}}
    assert validate(record).ok
    assert not validate(record, components=components).ok


def test_an_assumed_move_is_never_valid_though_all_cards_are_seen():
    assert judged(HANDS + "Red 1 | Red draws 4").verdict == "valid"
    assert judged(HANDS + "Red ? | Red draws 4").verdict == "consistent"


def test_a_move_is_kept_though_a_card_after_it_is_not_called_for():
    assert judged(PENG + "Red 3 | Blue draws 4").whole.version == 1


def test_a_seeded_game_holds_only_up_to_the_entry_before_a_false_claim():
    *before, last = lines_of(random_game(moves=1))
    claim = {"type": "check", "seat": 0, "fact": "space", "value": "finish"}
    assert validate(rehashed([*before, last | {"claims": [claim]}])).match.version == 0


@pytest.mark.parametrize("lines", [HANDS + "Red 6", PENG + "check Red hand 1 2 3 | Red 4"])
def test_the_rules_are_not_called_checked_past_a_fault_that_cannot_stand(lines):
    assert "rules" not in judged(lines).checked
