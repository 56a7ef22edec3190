import json
import zipfile

import pytest

from eventcore import Match, RulingError, append_ruling, open_store, to_format, to_record, validate
from tests.games.bridge.tables import FOUR_SPADES, lines_for, record
from tests.support import run

JUDGE = ("--by", "Director", "--reason", "Established")
# West ruffs the first diamond while holding three, and so wins that trick.
RUFF = f"{FOUR_SPADES} DA D8 S2 D2"
CLAIMED = (*lines_for(f"{RUFF} H2 HA"), "North claim 10", "West agree")
# West also discards on the next trick but one, a spade.
TWICE = (*lines_for(f"{RUFF} D5 D3 DK D9 ST S5 C8 SA SK"), "North claim 9", "West agree")
REVOKE = 9


def judged(*lines, **setup):
    return validate(record(*lines, **setup)).whole


def settled(match, target=None, **how):
    return match.with_ruling("settle", target, by="Director", **how)


def kinds(match):
    return [entry.ruling.kind for entry in match.entries() if entry.ruling]


def tricks(match):
    return match.standings()["North"]["tricks"]


@pytest.fixture
def pbn(tmp_path):
    (path := tmp_path / "board.pbn").write_bytes(to_format(judged(*CLAIMED), ".pbn"))
    return path


def test_the_revoke_stands_and_law_64_gives_the_new_score():
    ruled = settled(judged(*CLAIMED))
    report = validate(ruled)
    assert (kinds(ruled), tricks(ruled), ruled.scores["North"]) == (["stand", "set"], 12, 480)
    assert (report.verdict, [each.excused for each in report.findings]) == ("valid", ["let stand"])
    assert "Law 64 transfers two tricks" in ruled.narrate()


@pytest.mark.parametrize(("penalty", "last", "total"), [(0, "note", 10), (1, "set", 11), (3, "set", 13)])
def test_the_director_may_give_another_number(penalty, last, total):
    ruled = settled(judged(*CLAIMED), penalty=penalty)
    assert (kinds(ruled), tricks(ruled)) == (["stand", last], total)
    assert f"The director transfers {penalty}, where Law 64 transfers two tricks" in ruled.narrate()


def test_a_revoke_that_costs_nothing_gets_a_note_on_why():
    ruled = settled(judged(*lines_for(f"{FOUR_SPADES} HJ H6 D5 HA SA S8"), "North claim 13", "West agree"))
    assert (kinds(ruled), tricks(ruled), validate(ruled).ok) == (["stand", "note"], 13, True)
    assert "won neither that trick nor a later one" in ruled.narrate()


def test_two_revokes_are_settled_together_or_one_by_one():
    match = judged(*TWICE)
    first, second = (each.entry for each in validate(match).findings)
    assert (kinds(both := settled(match)), tricks(both)) == (["stand", "set"] * 2, 12)
    with pytest.raises(RulingError, match=f"Name one of the entries {first} and {second}"):
        settled(match, penalty=1)
    with pytest.raises(RulingError, match="may include the penalty already"):
        settled(settled(match, first), second)
    assert tricks(settled(settled(match, first), second, penalty=1)) == 12


@pytest.mark.parametrize(
    ("lines", "how", "why"),
    [
        (lines_for(FOUR_SPADES), {}, "nothing to settle"),
        (CLAIMED, {"target": 8}, f"nothing to settle at entry 8. There is at {REVOKE}"),
        (CLAIMED, {"target": "West"}, "nothing to settle at entry 'West'"),
        (CLAIMED, {"target": [REVOKE, REVOKE]}, "only once"),
        ((*CLAIMED, f"ruling stand {REVOKE} by Director"), {}, "nothing to settle"),
        ((*CLAIMED, "ruling set North tricks 12 by Director"), {}, "may include the penalty already"),
        (lines_for(RUFF), {}, "not established"),
        (lines_for(f"{RUFF} H2"), {"penalty": 1}, "unfinished"),
        (CLAIMED, {"penalty": 4}, "cannot give up 4 of its tricks: it has 3"),
        (CLAIMED, {"penalty": -1}, "from 0 up"),
        (CLAIMED, {"facts": {"tricks": 1}}, "takes no facts"),
    ],
)
def test_what_cannot_be_settled_is_refused(lines, how, why):
    with pytest.raises(RulingError, match=why):
        settled(judged(*lines), **how)


def test_nobody_pays_while_there_are_only_suspects():
    # Both defenders show out of spades, and one of them must have some.
    lines = (*lines_for(f"{FOUR_SPADES} HJ H6 H2 HA SA C5 S5 C8"), "North claim 10", "West agree")
    report = validate(record(*lines, hands=["North", "South"]))
    assert report.findings[0].suspects
    with pytest.raises(RulingError, match="not certain who is at fault"):
        settled(report.whole)


def test_only_settle_takes_a_penalty_and_only_in_a_game_that_has_one():
    with pytest.raises(RulingError, match="Only the ruling 'settle'"):
        judged(*CLAIMED).with_ruling("stand", REVOKE, by="Director", penalty=1)
    with pytest.raises(RulingError, match="no fixed penalty"):
        settled(Match.new("peng", ["Red", "Blue"], seed="s"))


def test_a_record_and_a_stored_game_are_settled_in_place(tmp_path):
    (path := tmp_path / "board.txt").write_text(to_record(judged(*CLAIMED)))
    assert append_ruling(path, "settle", by="Director", penalty=1) == validate(path).whole
    assert tricks(validate(path).whole) == 11
    with open_store("memory://") as store:
        store.restore("t", judged(*CLAIMED).dumps())
        with pytest.raises(RulingError, match="name the entries"):
            store.append_ruling("t", "settle", by="Director", request_id="a")
        once, again = (
            store.append_ruling("t", "settle", REVOKE, by="Director", request_id="a") for _ in "12"
        )
    assert (once == again, tricks(again)) == (True, 12)


def test_the_command_lists_each_ruling_that_it_appends(tmp_path):
    (path := tmp_path / "board.txt").write_bytes(record(*TWICE))
    told = run("ruling", path, "settle", *JUDGE).stdout
    assert (told.count("Director lets"), told.count("Director sets"), "score 480" in told) == (2, 2, True)


@pytest.mark.parametrize(("suffix", "form"), [(".pbn", ".jsonl"), (".lin", ".txt"), (".pbn", ".csv")])
def test_a_board_of_a_file_is_settled_into_a_new_one(tmp_path, suffix, form):
    data = to_format(judged(*lines_for(FOUR_SPADES)), suffix) + to_format(judged(*CLAIMED), suffix)
    (path := tmp_path / f"night{suffix}").write_bytes(data)
    done = run("ruling", f"{path}#2", "settle", *JUDGE, "-o", out := tmp_path / f"ruled{form}", "--json")
    told, report = json.loads(done.stdout), validate(out)
    assert (done.returncode, told["path"], told["scores"]["North"]) == (0, str(out), 480)
    assert (report.ok, report.findings[0].excused, path.read_bytes()) == (True, "let stand", data)


def test_any_ruling_on_an_archives_member_goes_to_a_new_file(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "night.zip", "w") as archive:
        archive.writestr("board.txt", record(*CLAIMED))
    assert "-o ruled.jsonl" in run("ruling", path, "stand", REVOKE, *JUDGE).stderr
    assert run("ruling", path, "stand", REVOKE, *JUDGE, "-o", out := tmp_path / "a.jsonl").returncode == 0
    assert kinds(Match.load(out)) == ["stand"]


def test_a_file_is_replaced_only_on_request_and_the_source_never(pbn, tmp_path):
    (out := tmp_path / "ruled.jsonl").write_text("mine")
    done = run("ruling", pbn, "settle", *JUDGE, "-o", out)
    assert (done.returncode, "--force" in done.stderr, out.read_text()) == (2, True, "mine")
    assert run("ruling", pbn, "settle", *JUDGE, "-o", out, "--force", "--penalty", 1).returncode == 0
    done = run("ruling", out, "abandon", *JUDGE, "-o", out, "--force")
    assert (done.returncode, kinds(Match.load(out)), tricks(Match.load(out))) == (2, ["stand", "set"], 11)


def test_nothing_is_written_that_would_lose_the_ruling_or_a_finding(pbn, tmp_path):
    assert "must end in .jsonl" in run("ruling", pbn, "settle", *JUDGE, "-o", tmp_path / "ruled.pbn").stderr
    assert list(tmp_path.iterdir()) == [pbn]
    pbn.write_text(pbn.read_text().replace("NS 420", "NS 50"))
    run("ruling", pbn, "settle", *JUDGE, "-o", out := tmp_path / "ruled.jsonl")
    assert [each.rule for each in validate(out).findings if not each.excused] == ["core/result"]
