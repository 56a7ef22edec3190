import pickle
import subprocess
import sys

import pytest

from eventcore import (
    IllegalMove,
    Match,
    RulingError,
    SetupError,
    SignatureError,
    UnreadableMove,
    UsageError,
    anonymous_copy,
    renamed_copy,
    validate,
)
from tests.keys import public, signed_game, signer
from tests.support import GAMES, REPLAYS, random_game

red, blue, judge = map(signer, ("Red", "Blue", "Judge"))


@pytest.fixture
def match():
    return signed_game(moves=0)


@pytest.mark.parametrize("game", GAMES)
def test_a_view_is_enough_to_sign_a_move_in_any_of_its_forms(game):
    match = signed_game(game, moves=0)
    for _ in range(6):
        view = Match.loads(match.view(match.turn).dumps())
        (offer, *_), (move, *_) = view.to_json()["legal_moves"], view.legal_moves()
        (message,) = {view.to_sign(match.turn, each) for each in (move, offer["text"], offer["move"])}
        signature = signer(match.turn)(message)
        match = match.play(match.turn, offer["move"], signature=signature.upper())
        assert match.entry(match.version).signature == signature
    assert validate(match).verdict == "valid"


def test_a_seat_with_a_key_needs_a_signature_or_somebody_who_moves_for_it(match):
    move = match.legal_moves()[0]
    with pytest.raises(SignatureError, match="Red has a key"):
        match.play("Red", move)
    after = match.play("Red", move, by="clock")
    assert (after.entry(1).by, after.entry(1).signature) == ("clock", None)
    assert after.narrate().endswith("This was done for Red by clock.")


@pytest.mark.parametrize("by", ["Red", "red", "Blue", "JUDGE"])
def test_nobody_with_a_key_is_named_as_the_mover_without_their_signature(match, by):
    with pytest.raises(SignatureError):
        match.play("Red", match.legal_moves()[0], by=by)


def test_a_judge_signs_a_move_that_they_make_for_a_player(match):
    move = match.legal_moves()[0]
    after = match.play("Red", move, by="Judge", signature=judge(match.to_sign("Red", move, by="Judge")))
    assert "Entry 1: made for Red by Judge, and signed by Judge." in validate(after).notes


def test_a_game_without_keys_can_say_who_moved_for_a_player():
    match = random_game(moves=0)
    after = Match.loads(match.play("Red", match.legal_moves()[0], by="bot").dumps())
    assert after.view(None).entry(1).by == "bot"
    assert Match.loads(after.dumps(), verify=False) == after
    with pytest.raises(UsageError, match="cannot be printed"):
        match.play("Red", match.legal_moves()[0], by="\x1b[2J")
    with pytest.raises(SignatureError, match="Red has no key"):
        match.play("Red", match.legal_moves()[0], signature=red)


@pytest.mark.parametrize("signature", ["", "zz" * 64, "ab" * 63, "ab" * 64 + "\n", b"ab" * 64, 7])
def test_a_malformed_signature_is_told_its_form(match, signature):
    with pytest.raises(SignatureError, match="128 hex digits"):
        match.play("Red", match.legal_moves()[0], signature=signature)


def test_a_signature_fits_no_other_move_player_or_game(match):
    move, other = match.legal_moves()[:2]
    elsewhere = signed_game(moves=0, seed="another").to_sign("Red", move)
    for signature in (red(match.to_sign("Red", other)), blue(match.to_sign("Red", move)), red(elsewhere)):
        with pytest.raises(SignatureError, match="not Red's signature") as refusal:
            match.play("Red", move, signature=signature)
        assert refusal.value.signed_at is None


def test_a_signature_is_stale_once_another_entry_came_first(match):
    text = match.format_move(match.legal_moves()[0])
    signature = red(match.to_sign("Red", text))
    for later in (match.with_ruling("note", 0, by="Clerk"), match.play("Red", text, by="clock")):
        with pytest.raises(SignatureError, match="signed at version 0") as refusal:
            later.play("Red", text, signature=signature)
        assert refusal.value.signed_at == 0


def test_a_stale_signature_is_told_from_a_false_one_later_in_the_game():
    match = signed_game(moves=2)
    text = match.format_move(match.legal_moves()[0])
    later = match.with_ruling("note", 0, by="Clerk").with_ruling("note", 0, by="Clerk")
    for sign, version in ((red, 2), (blue, None)):
        with pytest.raises(SignatureError) as refusal:
            later.play("Red", text, signature=sign(match.to_sign("Red", text)))
        assert refusal.value.signed_at == version


def test_a_player_who_moves_for_themselves_is_not_named_twice(match):
    assert match.play("Red", match.legal_moves()[0], by="RED", signature=red).entry(1).by is None


@pytest.mark.parametrize("time", [7, "x" * 10_001, "\ud800"], ids=["number", "long", "no text"])
def test_a_time_that_cannot_go_into_a_log_is_refused(match, time):
    with pytest.raises(UsageError, match="The time"):
        match.play("Red", match.legal_moves()[0], time=time, signature=red)


def test_only_the_player_learns_from_a_refusal_what_they_do_not_hold(match):
    lacking = next(card for card in "123456" if card not in match.standings()["Red"]["hand"])
    with pytest.raises(SignatureError):
        match.play("Red", lacking, signature=blue)
    with pytest.raises(IllegalMove, match="peng/hand"):
        match.play("Red", lacking, signature=red)


def test_a_resignation_is_signed_likewise(match):
    with pytest.raises(SignatureError):
        match.resign("Blue")
    assert match.resign("Blue", signature=blue(match.view("Blue").to_sign("Blue", None))).winners == ("Red",)
    assert match.resign("Blue", by="clock").entry(1).by == "clock"
    with pytest.raises(UnreadableMove):
        match.play("Blue", None, signature=blue)


def test_a_judge_with_a_key_signs_rulings(match):
    ruling = {"kind": "award", "target": "Blue", "by": "judge", "reason": "Late"}
    with pytest.raises(SignatureError):
        match.with_ruling(**ruling)
    signature = judge(match.view(None).ruling_to_sign(**ruling))
    with pytest.raises(SignatureError):
        match.with_ruling(**ruling | {"target": "Red"}, signature=signature)
    assert validate(match.with_ruling(**ruling, signature=signature)).unsigned == ()
    with pytest.raises(RulingError, match="function"):
        match.with_ruling("stand", [0, 0], by="Judge", signature=signature)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"Red": "abc"}, "64 hex digits"),
        ({"Red": bytes(32)}, "64 hex digits"),
        ({"Red": None}, "64 hex digits"),
        ({"Red": "00" * 32}, "weak"),
        ({"Red": "01" + "00" * 31}, "weak"),
        ({"Red": "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa"}, "weak"),
        ({"Red": "01" + "00" * 30 + "80"}, "weak"),
        ({"Red": "ec" + "ff" * 30 + "7f"}, "weak"),
        ({1: public("Red")["Red"]}, "as a dict"),
        (public("Red", "RED"), "two keys"),
        (public(" "), "no name"),
        ([*public("Red").values()], "as a dict"),
    ],
)
def test_a_key_that_cannot_be_used_is_refused(keys, cause):
    with pytest.raises(SetupError, match=cause):
        Match.new("peng", ["Red", "Blue"], keys=keys)


def test_a_key_and_its_owner_may_be_written_in_any_case():
    match = signed_game(moves=0, keys={"RED": public("Red")["Red"].upper()})
    assert match.keys == public("Red")


def test_keys_outlive_entropy_a_view_and_a_pickle(match):
    assert match.keys == public("Red", "Blue", "Judge")
    for other in (match.with_entropy(["a", "b"]), match.view(None), pickle.loads(pickle.dumps(match))):
        assert other.keys == match.keys


def test_no_keys_give_the_bytes_of_a_game_without_them():
    without = Match.new("peng", ["Red", "Blue"], seed="signed")
    assert signed_game(moves=0, keys={}).dumps() == without.dumps()


def test_a_copy_under_other_names_has_no_keys_and_still_says_who_did_not_move():
    match = signed_game(moves=2)
    match = match.play("Red", match.legal_moves()[0], by="Green")
    for copy, by in (
        (anonymous_copy(match), "somebody else"),
        (renamed_copy(match, {"Green": "Teal"}), "Teal"),
    ):
        assert (copy.keys, copy.entry(3).by, validate(copy).ok) == ({}, by, True)
        assert b"signature" not in copy.dumps()


def test_a_game_without_keys_does_not_load_the_library_of_signatures():
    program = (
        "import sys, eventcore; assert eventcore.validate(sys.argv[1]); print('cryptography' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", program, REPLAYS / "peng-photo-finish.jsonl"])
    assert said.strip() == b"False"
