"""Other names for the players: shown for pseudonyms, or in a copy."""

import pytest

from eventcore import Match, SetupError, UsageError, anonymous_copy, diff, renamed_copy, validate
from eventcore.games.peng import Pop
from tests.disputes import whole
from tests.support import GAMES, play_on

PSEUDONYMS = ["u-17", "u-42", "u-99"]
NAMES = {"u-17": "Red <b>", "u-42": "Blue"}


def private_game(game):
    match = Match.new(
        game, PSEUDONYMS, seed="private-seed", entropy=["private"] * 3, meta={"club": "private"}
    )
    match = match.play("u-17", match.legal_moves()[0], time="private", request_id="private")
    match = play_on(match, 9).with_ruling("rewind", 5, by="private judge", reason="u-42 was late")
    return play_on(match.resign("u-99"))


@pytest.mark.parametrize("game", GAMES)
def test_names_are_shown_for_pseudonyms_and_stay_out_of_the_log(game):
    match = private_game(game)
    shown = [match.narrate(0, names=NAMES), match.picture(names=NAMES), match.drawing(names=NAMES)]
    assert ["u-17" in each or "u-42" in each for each in shown] == [False] * 3
    assert ("Red <b>" in shown[0], "u-99" in shown[0], "Red &lt;b&gt;" in shown[2]) == (True, True, True)
    assert "u-17" in match.narrate(0)
    assert b"Blue" not in match.dumps()


@pytest.mark.parametrize("names", [["Red"], {"u-17": ""}, {"u-17": "\x1b[2J"}])
def test_a_name_that_cannot_be_shown_is_refused(names):
    with pytest.raises(UsageError):
        private_game("peng").narrate(names=names)


@pytest.mark.parametrize("game", GAMES)
def test_an_anonymous_copy_is_the_same_play_and_holds_nothing_else(game):
    match = private_game(game)
    for original in (match, match.view("u-42")):
        data = anonymous_copy(original).dumps()
        assert [text for text in (b"private", b"u-", match.commitment.encode()) if text in data] == []
        assert not {entry.hash for entry in original.entries()} & {
            e.hash for e in Match.loads(data).entries()
        }
        assert diff(data, original, with_secrets=True).differences == ()
        assert "This copy is anonymous: its hashes are new" in " ".join(validate(data).notes)
    assert validate(anonymous_copy(match)).verdict == "valid"


def test_a_copy_keeps_the_faults_and_no_name_in_a_move_that_could_not_be_played():
    match = whole("game: peng\nplayers: u-17, u-42\nu-17 draws 1 2 3\nu-17 pop u-42\nu-42 pop U-17\n")
    copy = anonymous_copy(match)
    assert b"u-" not in copy.dumps().lower()
    assert [(f.entry, f.rule, f.player) for f in validate(copy).findings] == [(1, "peng/hand", "Red")]


def test_a_renamed_copy_keeps_all_else():
    match = private_game("peng")
    copy = renamed_copy(match, NAMES)
    assert (copy.players, copy.meta["club"], copy.entry(1).time) == (
        ("Red <b>", "Blue", "u-99"),
        "private",
        "private",
    )
    assert (validate(copy).verdict, copy.state) == ("valid", match.state)
    with pytest.raises(SetupError, match="same name"):
        renamed_copy(match, {"u-17": "U-42"})


def test_a_judge_and_whoever_moves_for_a_player_are_shown_by_name_too():
    match = Match.new("peng", PSEUDONYMS, seed="s")
    match = match.play("u-17", match.legal_moves()[0], by="u-42").with_ruling("note", 1, by="u-7")
    names = NAMES | {"u-7": "Green"}
    copy = renamed_copy(match, names)
    assert match.narrate(1, names=names).endswith("This was done for Red <b> by Blue.")
    assert match.narrate(2, names=names) == "Green makes a note on entry 1."
    assert [copy.narrate(n) for n in (1, 2)] == [match.narrate(n, names=names) for n in (1, 2)]


def test_a_pseudonym_stands_in_notation_and_refusals_as_it_was_given():
    match = Match.new("peng", PSEUDONYMS, seed="s")
    assert match.format_move(Pop(1)) == "pop u-42"
    assert "u-42 cannot move: the turn is with u-17." in match.check("u-42", Pop(0)).message
