"""A host who knows the seed can compute every hash afresh, and only signatures stop that."""

import pytest

from eventcore import InvalidLog, Match, explain, register, validate
from tests.games.small import sealed_bids
from tests.keys import public, signed_game, signed_on, signer
from tests.support import GAMES, as_bytes, lines_of, play_on, rehashed

register(sealed_bids.GAME)


def faults(data):
    return [(f.verdict, f.rule, f.entry, f.line, f.player) for f in validate(data).findings]


def caught_at(n):
    return [("tampered", "log/signature", n, n + 2, None)]


@pytest.mark.parametrize("game", GAMES)
def test_a_signed_game_and_each_of_its_views_hold(game):
    match = signed_game(game, moves=70)
    for each in (match, match.view("Red"), match.view(None)):
        report = validate(each.dumps())
        assert (report.ok, report.unsigned, report.keys) == (True, (), public("Red", "Blue", "Judge"))
        assert f"The key of Red is {public('Red')['Red']}." in report.notes
        assert "signatures" in report.checked


def with_another_move(match, n):
    """The lines of a legal game in which move n is another, under the old header and signatures."""
    header, *entries = lines_of(match)
    forged = Match.new(match.game, match.players, seed=header["seed"])
    for entry in entries[1:n]:
        forged = forged.play(forged.turn, entry["move"])
    other = next(move for move in forged.legal_moves() if move != match.entry(n).move)
    forged = play_on(forged.play(forged.turn, other), match.version - n)
    kept = [{key: entry[key] for key in entry.keys() & {"signature"}} for entry in entries]
    return [header, *(line | old for line, old in zip(lines_of(forged)[1:], kept, strict=False))]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("n", [1, 2])
def test_a_changed_move_is_caught_where_it_was_changed(game, n):
    data = rehashed(with_another_move(signed_game(game), n))
    assert faults(data) == caught_at(n)
    assert validate(data).match.version == n - 1
    assert n in validate(data).unsigned
    assert faults(Match.loads(data, verify=False).view("Blue").dumps()) == caught_at(n)


def test_a_changed_move_that_is_put_down_to_the_clock_is_caught_at_the_next_signature():
    lines = with_another_move(signed_game(), 3)
    del lines[4]["signature"]
    lines[4]["by"] = "clock"
    assert faults(rehashed(lines)) == caught_at(4)
    cut = validate(rehashed(lines[:5]))
    assert (cut.verdict, cut.unsigned) == ("valid", (3,))
    assert "Entry 3: made for Red by clock, and not signed." in cut.notes


def test_a_changed_move_of_a_player_without_a_key_is_caught_at_the_next_signature():
    match = signed_game(keys=public("Blue"))
    assert "Entries 1, 3, 5 and 7: not signed, as Red has no key." in validate(match).notes
    assert faults(rehashed(with_another_move(match, 3))) == caught_at(4)


EDITS = {
    "dropped": lambda lines: lines[4].pop("signature"),
    "of another move": lambda lines: lines[4].update(signature=lines[2]["signature"]),
    "of another seat": lambda lines: lines[4].update(signature=lines[3]["signature"]),
    "of another game": lambda lines: lines[4].update(signature=signed_game(seed="x").entry(3).signature),
    "malformed": lambda lines: lines[4].update(signature="signed, Red"),
    "given to the clock": lambda lines: lines[4].update(by="clock"),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_signature_that_is_not_the_entrys_own_is_caught_in_the_log_and_in_a_view(edit):
    match = signed_game()
    lines, seen = lines_of(match), lines_of(match.view(None))
    edit(lines)
    edit(seen)
    assert faults(rehashed(lines)) == faults(as_bytes(seen)) == caught_at(3)
    with pytest.raises(InvalidLog, match="log/signature"):
        match.view(None).at(2).extend(as_bytes(seen[4:]))


def test_a_changed_time_or_header_breaks_the_next_signature():
    lines = lines_of(signed_game())
    assert faults(rehashed([*lines[:3], lines[3] | {"time": "late"}, *lines[4:]])) == caught_at(3)
    assert faults(rehashed([lines[0] | {"meta": {"table": 2}}, *lines[1:]])) == caught_at(1)


def test_signatures_without_their_keys_are_caught():
    lines = lines_of(signed_game())
    del lines[0]["keys"]
    assert faults(rehashed(lines)) == caught_at(1)


def test_a_receipt_shows_that_the_keys_were_swapped():
    honest, swapped = (signed_game(moves=0, keys={"Red": public(name)[name]}) for name in ("Red", "Host"))
    assert "they differ in the keys" in validate(swapped, against=honest.view("Red")).findings[0].message


@pytest.mark.parametrize("keys", [[], [{"name": "Red", "key": "12"}], [{"name": "Red"}], {"Red": "12"}])
def test_a_header_with_malformed_keys_is_unreadable(keys):
    header, *entries = lines_of(signed_game())
    assert [each[::3] for each in faults(rehashed([header | {"keys": keys}, *entries]))] == [
        ("unreadable", 1)
    ]


def test_a_forged_ruling_or_resignation_is_caught():
    match = signed_game(moves=2)
    ruled = lines_of(match.with_ruling("award", "Red", by="Judge", signature=signer("Judge")))
    ruled[-1]["ruling"]["winner"] = 1
    left = lines_of(match.resign("Blue", by="clock"))
    del left[-1]["by"]
    assert faults(rehashed(ruled)) == faults(rehashed(left)) == caught_at(3)


def test_a_view_holds_no_signature_by_which_to_guess_a_secret_move():
    match = signed_on(Match.new(sealed_bids.GAME, ["Red", "Blue"], seed="s", keys=public("Red", "Blue")), 3)
    view = match.view("Red")
    assert [entry.signature is not None for entry in view.entries(after=0)] == [True, False, True]
    report = validate(view.dumps())
    assert (report.ok, report.unsigned, "signatures" in report.checked) == (True, (2,), False)
    assert "Entry 2: the move is secret, so this view does not hold Blue's signature." in report.notes
    lines = lines_of(view)
    del lines[2]["signature"]
    assert faults(as_bytes(lines)) == caught_at(1)


def test_explain_says_who_signed_and_who_moved():
    match = signed_game(moves=1)
    match = match.play("Blue", match.legal_moves()[0], by="clock", time="19:02")
    signed, late = explain(match, 1), explain(match, 2)
    assert (signed.signed_by, signed.by) == ("Red", None)
    assert (late.signed_by, late.by, late.time) == (None, "clock", "19:02")
    assert explain(match, 1, move=match.at(0).legal_moves()[0]).verdict == "legal"


def test_a_signed_game_can_be_judged_under_other_options():
    report = validate(signed_game(), options={"refill": "moves"})
    assert report.what_if is not None
    assert report.verdict != "tampered"


def test_a_log_that_has_lost_all_its_signatures_is_caught_at_the_first():
    lines = [{key: line[key] for key in line if key != "signature"} for line in lines_of(signed_game())]
    assert faults(rehashed(lines)) == caught_at(1)


def test_keys_need_a_game_with_a_seed():
    header, *entries = lines_of(Match.loads("game: peng\nplayers: Red, Blue"))
    (finding,) = validate(
        rehashed([header | {"keys": lines_of(signed_game())[0]["keys"]}, *entries])
    ).findings
    assert (finding.line, finding.verdict, "need a game with a seed" in finding.message) == (
        1,
        "unreadable",
        True,
    )


def test_no_signature_is_blamed_at_or_after_a_broken_hash():
    lines = lines_of(signed_game())
    for n in (3, 6):
        lines[n + 1]["seat"] ^= 1
    assert [each[1:3] for each in faults(as_bytes(lines))] == [("log/hash", 3), ("log/hash", 6)]


def test_no_signature_is_blamed_after_a_line_that_cannot_be_read():
    lines = signed_game().dumps().split(b"\n")
    lines[4] = b"torn"
    assert [each[::3] for each in faults(b"\n".join(lines))] == [("unreadable", 5)]


def test_a_false_signature_is_found_before_a_later_broken_hash():
    lines = lines_of(signed_game())
    del lines[3]["signature"]
    data = rehashed(lines).replace(b'"n":6', b'"time":"late","n":6')
    assert [each[1:3] for each in faults(data)] == [("log/signature", 2), ("log/hash", 6)]
    assert validate(data).match.version == 1


@pytest.mark.parametrize("seat", [2, 9])
def test_a_signed_game_with_a_move_by_no_player_is_unreadable(seat):
    lines = lines_of(signed_game(moves=1))
    lines[2]["seat"] = seat
    del lines[2]["signature"]
    assert [each[::3] for each in faults(rehashed(lines))] == [("unreadable", 3)]


def test_a_full_log_holds_the_signature_of_a_secret_move():
    match = signed_on(Match.new(sealed_bids.GAME, ["Red", "Blue"], seed="s", keys=public("Red", "Blue")), 1)
    lines = lines_of(match)
    del lines[2]["signature"]
    assert faults(rehashed(lines)) == caught_at(1)


def test_signatures_count_as_checked_only_in_a_game_with_keys():
    signed, unsigned = validate(signed_game(moves=2)), validate(signed_game(moves=2, keys={}))
    assert ("signatures" in signed.checked, "signatures" in unsigned.checked) == (True, False)
    assert not [note for note in signed.notes if note.startswith("Entr")]


def test_a_view_tells_a_player_without_a_key_from_a_signature_that_it_does_not_hold():
    match = signed_on(Match.new(sealed_bids.GAME, ["Red", "Blue"], seed="s", keys=public("Red")), 2)
    assert "Entry 2: not signed, as Blue has no key." in validate(match.view(None)).notes
