"""The ruling "upgrade": a game goes on under a later revision, and each entry keeps the rules that it had."""

import json
import pickle
from random import Random

import pytest
from jsonschema import Draft202012Validator
from msgspec.structs import replace

from eventcore import (
    IllegalMove,
    InvalidLog,
    Match,
    RulingError,
    SetupError,
    UsageError,
    anonymous_copy,
    decision,
    diff,
    explain,
    find_game,
    log_schema,
    pages,
    to_csv,
    to_record,
    validate,
)
from eventcore._log import history
from eventcore.bots import find_bot
from eventcore.game import Pile, Piles
from eventcore.testing import registered
from eventcore.transcripts import transcribe
from tests.games import sealed_bids, tricks
from tests.games.revised import second_revision
from tests.games.small import pig
from tests.keys import public, signer
from tests.support import COLOURS, lines_of, play_on, random_game, rehashed, run

PIG = second_revision(pig, pot="stake", banked="saved", hold="stop", pips="spots", **{"100": "120"})
REVISED = {
    "pig": PIG,
    "bids": second_revision(sealed_bids, coins="purse", amount="price", paid="spent", bid="offer"),
    "tricks": second_revision(tricks, trick="led", played="laid", play="lay", leader="first"),
}


@pytest.fixture
def revised_pig():
    with registered(PIG):
        yield


@pytest.fixture(params=REVISED)
def match(request):
    """Four moves under revision 1, the upgrade as entry 5, and the rest under revision 2."""
    with registered(game := REVISED[request.param]):
        yield play_on(upgraded(random_game(game.earlier[0], moves=4)), 30)


def upgraded(match, revision=2, **more):
    return match.with_ruling("upgrade", revision, by="Host", **more)


def old_pig(moves=4, **setup):
    return random_game(pig.GAME, moves=moves, **setup)


def test_each_version_has_its_own_rules_and_state(match):
    first, second = match.game.earlier[0], match.game
    for copy in (match, Match.loads(match.dumps()), Match.loads(match.dumps(), verify=False)):
        assert [copy.at(n).game for n in (0, 4, 5, 6)] == [first, first, second, second]
        assert copy.at(5).state == second.upgrade(copy.at(4).state)
        assert [copy.at(n).state for n in (3, 7)] == [match.at(n).state for n in (3, 7)]
        assert (copy.dumps(), copy.state) == (match.dumps(), match.state)
    assert pickle.loads(pickle.dumps(match)).state == match.state
    assert lines_of(match)[0]["revision"] == 1
    assert lines_of(match)[6]["ruling"] == {"type": "upgrade", "revision": 2, "by": "Host", "reason": ""}


def test_it_validates_however_it_is_spelt(match):
    pretty = "\n".join(json.dumps(line, indent=1, sort_keys=True) for line in lines_of(match))
    assert validate(match).verdict == validate(pretty.encode()).verdict == "valid"
    assert validate(anonymous_copy(match)).verdict == "valid"


def test_a_view_follows_the_upgrade(match):
    for viewer in ("Blue", None):
        view = match.view(viewer)
        assert validate(match, against=view.dumps()).verdict == "valid"
        assert Match.loads(view.dumps()).state == view.state
        for verify in (True, False):
            client = match.at(2).view(viewer).extend(view.dumps(after=2), verify=verify)
            assert (client.game, client.state) == (match.game, view.state)


def test_an_old_entry_is_told_and_explained_as_before(match):
    old = match.at(4)
    names = dict(zip(COLOURS, "ABCD", strict=True))
    for n in range(1, 5):
        assert match.narrate(n, names=names) == old.narrate(n, names=names)
        assert match.format_move(match.entry(n).move) == old.format_move(old.entry(n).move)
        for viewer in (None, "Blue"):
            ours, theirs = (explain(each, n, viewer=viewer) for each in (match, old))
            assert ours == theirs
    assert explain(match, 4, move=old.format_move(old.entry(4).move)).verdict == "legal"
    assert explain(match, 6).verdict == "legal"
    assert match.narrate(5) == "Host moves the game to revision 2 of its rules."


def test_pages_and_comparisons_show_it(match):
    assert "revision 2 of its rules" in pages.decision(decision(match))
    assert match.game.title in pages.replay(match)
    assert diff(match, play_on(match.at(4), 3)).cause == "ruling"


def test_each_line_fits_the_schema_of_its_revision(match):
    for n, line in enumerate(lines_of(match), -1):
        assert Draft202012Validator(log_schema(match.at(max(n, 0)).game)).is_valid(line)


def test_a_record_has_a_line_for_it(match):
    for write in (to_record, to_csv):
        again = Match.loads(write(match))
        assert (again.at(4).game, again.game, again.state) == (match.at(4).game, match.game, match.state)
        assert validate(write(match.view("Blue")).encode()).ok
    assert "revision: 1\n" in to_record(match)
    assert "ruling upgrade 2 by Host" in to_record(match)


def test_a_gap_is_filled_by_the_rules_of_its_place(revised_pig):
    turn = "{0} roll, {0} reveals 4\n{0} ?\n"
    upgrade = "ruling upgrade 2 by Host\n"
    record = f"game: pig\nrevision: 1\nplayers: Red, Blue\n{turn.format('Red')}{upgrade}{turn.format('Blue')}"
    match = Match.loads(record + "Red roll, Red reveals 2\nRed stop")
    assert [match.format_move(match.entry(n).move) for n in (2, 5, 7)] == ["hold", "stop", "stop"]


@pytest.mark.parametrize("line", ["upgrade 9", "upgrade 1", "upgrade", "upgrade Red"])
def test_a_bad_upgrade_in_a_record_is_unreadable_at_its_line(revised_pig, line):
    report = validate(f"game: pig\nrevision: 1\nplayers: Red, Blue\nruling {line} by Host\n".encode())
    assert (report.verdict, report.findings[0].line) == ("unreadable", 4)
    assert "revision" in report.findings[0].message


def test_notes_with_an_upgrade_are_not_transcribed(revised_pig):
    with pytest.raises(UsageError, match="under one revision"):
        transcribe(to_record(upgraded(old_pig())).encode() + b"?? Red then rolled a 3")


def test_a_bot_plays_on(match):
    view = match.at(6).view(match.at(6).turn)
    assert match.at(6).check(view.viewer, find_bot("search")(view, Random(0))) is None


def test_a_take_back_does_not_undo_the_upgrade(match):
    back = match.at(7).with_ruling("rewind", 2, by="Judge")
    assert (back.game, back.state) == (match.game, match.game.upgrade(match.at(2).state))
    assert [entry.n for entry in back.entries(in_force=True)] == [0, 1, 2, 5, 8]
    after = play_on(back, 30)
    assert Match.loads(after.dumps(), verify=False).state == Match.loads(after.dumps()).state == after.state
    assert validate(after.view("Blue")).verdict == "consistent"


def test_a_revoke_before_the_upgrade_is_proved_after_it():
    record = "game: tricks\nrevision: 1\nplayers: Red, Blue, Green\nRed play c1\nBlue reveals c2 h1 h2 h3\n"
    with registered(REVISED["tricks"]):
        match = upgraded(Match.loads(record + "Blue play c2\nGreen play s1"))
        match = match.play("Blue", "lay h1").play("Green", "lay c3")
        (finding,) = validate(match).findings
        assert (finding.rule, finding.player, finding.entry) == ("tricks/revoke", "Green", 3)
        assert "tricks/revoke" in pages.decision(decision(match))


def test_moves_after_it_are_judged_by_the_new_rules_only(revised_pig):
    strict = replace(PIG, check=lambda table, seat, move: pig.HOLD.refuse("No."))
    match = play_on(upgraded(old_pig()), 2)
    with registered(strict):
        assert [each.entry for each in validate(match.dumps()).findings] == [6]
        with pytest.raises(IllegalMove):
            upgraded(old_pig()).play(old_pig().turn, "roll")


def test_one_entry_goes_through_each_revision_in_between():
    third = replace(
        PIG, revision=3, earlier=(pig.GAME, PIG), upgrade=lambda t: replace(t, stake=t.stake + 50)
    )
    with registered(third):
        match = upgraded(old_pig(), 3)
        assert match.state == upgraded(upgraded(old_pig()), 3).state == Match.loads(match.dumps()).state
        assert match.state.stake == old_pig().state.pot + 50


def test_a_long_log_is_packed_by_the_revision_of_each_page(revised_pig, monkeypatch):
    monkeypatch.setattr(history, "_BOOK", 3)
    with registered(
        game := replace(
            PIG,
            to_move=lambda table: (table.turn,),
            earlier=(first := replace(pig.GAME, to_move=lambda table: (table.turn,)),),
        )
    ):
        match = play_on(upgraded(random_game(first, moves=280)), 150)
        loaded = Match.loads(match.dumps())
        assert (loaded.game, [*loaded.entries()]) == (game, [*match.entries()])


def between_turns(table):
    if table.pot:
        raise SetupError("Finish the turn first.")
    return PIG.upgrade(table)


@pytest.mark.parametrize(
    ("game", "moves", "revision", "message"),
    [
        (PIG, 4, 1, "is at revision 1, and an upgrade needs a later one"),
        (PIG, 4, 3, "Revision 3 of pig is not known here"),
        (PIG, 4, None, "needs a revision's number"),
        (PIG, 4, True, "needs a revision's number"),
        (PIG, 2_000, 2, "The game is over"),
        (replace(PIG, upgrade=None), 4, 2, "Revision 2 of pig has no `upgrade`"),
        (replace(PIG, upgrade=between_turns), 1, 2, "Finish the turn first"),
        (replace(PIG, players=range(2, 3)), 4, 2, "is for 2 players, not 3"),
    ],
)
def test_an_upgrade_that_cannot_be_is_refused(game, moves, revision, message):
    with registered(game), pytest.raises(RulingError, match=message):
        upgraded(old_pig(moves), revision)


def test_an_upgrade_may_not_change_the_cards():
    game, cards = REVISED["tricks"], Piles.of({Pile("deck"): ["c1"]})
    for changed in (
        replace(game, upgrade=lambda table: replace(game.upgrade(table), cards=cards)),
        replace(game, initial=lambda setup: replace(game.initial(setup), cards=cards)),
    ):
        with registered(changed), pytest.raises(RulingError, match="cards"):
            upgraded(random_game(tricks.GAME, moves=1))


def test_no_take_back_goes_to_a_position_that_cannot_be_upgraded():
    with registered(replace(PIG, upgrade=between_turns)):
        match = upgraded(old_pig(1).play("Red", "hold"))
        with pytest.raises(RulingError, match=r"after entry 1 cannot be upgraded\. Finish the turn first"):
            match.with_ruling("rewind", 1, by="Judge")


def test_older_code_says_to_upgrade(revised_pig):
    data = play_on(upgraded(old_pig()), 20).dumps()
    with registered(pig.GAME):
        report = validate(data)
        assert (report.verdict, report.match.version) == ("unreadable", 4)
        assert "Upgrade to read it" in report.findings[0].message
        with pytest.raises(InvalidLog, match="Upgrade to read it"):
            Match.loads(data, verify=False)


@pytest.mark.parametrize("ruling", [{"type": "upgrade"}, {"type": "note", "entry": 1, "revision": 2}])
def test_only_an_upgrade_has_a_revision(revised_pig, ruling):
    lines = lines_of(upgraded(old_pig()))
    lines[-1]["ruling"] = ruling | {"by": "Host", "reason": ""}
    assert validate(rehashed(lines)).verdict == "unreadable"


def test_a_host_with_a_key_signs_it(revised_pig):
    match = upgraded(old_pig(keys=public("Host")), signature=signer("Host"))
    assert "signatures" in validate(match).checked


def test_the_command_upgrades_a_file(tmp_path):
    Match.new(find_game("bridge", 1), ["North", "East", "South", "West"]).save(
        path := tmp_path / "board.jsonl"
    )
    done = run("ruling", path, "upgrade", 2, "--by", "Host", "--reason", "New Laws")
    assert (done.returncode, Match.load(path).game.revision) == (0, 2)
