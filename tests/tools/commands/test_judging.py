"""The commands of a judge, run as a judge runs them."""

import json

import pytest

from eventcore import Match, open_store
from tests.disputes import DISPUTES, OPEN_HANDS, THREE_FAULTS, played, record
from tests.support import ROOT, run

FINAL, RECEIPT = DISPUTES / "final.jsonl", DISPUTES / "final-as-blue-saw-it.jsonl"
STAND_IN = ("--components", "stand-in")
SIGNED = ("--by", "Judge", "--reason", "Nobody objected")


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "table.txt").write_text(f"components: stand-in\n{THREE_FAULTS}")
    return path


def test_three_faults_once_let_stand_exit_0_and_are_still_listed(table):
    before = run("validate", table, "--json")
    assert (before.returncode, len(json.loads(before.stdout)["findings"])) == (1, 3)
    for n in (1, 3, 4):
        assert run("ruling", table, "stand", n, *SIGNED).returncode == 0
    after = run("validate", table)
    assert (after.returncode, after.stdout.count("illegal, let stand:")) == (0, 3)
    assert "Peng!, 5 moves" in after.stdout


def test_a_finding_gives_the_place_the_rule_the_choices_and_what_holds(tmp_path):
    (tmp_path / "t.txt").write_text(OPEN_HANDS + "Blue 2 to 8\nBlue draws 4\nRed 4 to 12\nRed draws 1\n")
    lines = run("validate", "t.txt", *STAND_IN, cwd=tmp_path).stdout.splitlines()
    assert lines[0].startswith("t.txt:11  move 4  illegal: Blue cannot end on 8")
    assert lines[1].startswith('  peng/distance (printed, "Route card"): ')
    assert lines[2] == "  Blue could have played: 1 to 6, 2 to 7, 3 to 8."
    assert lines[3] == "Moves 1-3 hold. Taking move 4 as played, so does move 5."


@pytest.mark.parametrize(
    "words",
    [("stand", "2"), ("note", "x"), ("rewnd", "1"), ("abandon", "1"), ("award",), ("award", "Nobody")],
)
def test_a_senseless_ruling_is_wrong_usage_and_changes_nothing(table, words):
    done = run("ruling", table, *words, *SIGNED)
    assert (done.returncode, done.stderr.count("\n"), table.read_text()) == (
        2,
        1,
        f"components: stand-in\n{THREE_FAULTS}",
    )


def test_a_tampered_log_takes_no_ruling(tmp_path):
    (path := tmp_path / "g.jsonl").write_bytes(content := FINAL.read_bytes().replace(b"Blue", b"Blau"))
    assert (run("ruling", path, "abandon", *SIGNED).returncode, path.read_bytes()) == (1, content)


def test_a_ruling_goes_into_a_store(tmp_path):
    url = f"sqlite:///{tmp_path}/games.db"
    with open_store(url) as store:
        store.create("t1", played("peng", moves=4))
        told = json.loads(run("ruling", f"{url}#t1", "award", "Blue", *SIGNED, "--json").stdout)
        assert (told["ruling"]["n"], told["winners"], store.load("t1").winners) == (5, ["Blue"], ("Blue",))


def test_replay_and_diff_show_what_was_taken_back(table):
    run("ruling", table, "rewind", 2, *SIGNED)
    entries = json.loads(run("replay", table, "--json").stdout)["entries"]
    assert [entry["n"] for entry in entries if not entry["in_force"]] == [3, 4, 5]
    assert run("replay", table).stdout.count("(taken back)") == 3
    done = run("diff", table, "-", input=THREE_FAULTS)
    assert done.returncode == 1
    assert "Taken back, and not compared: moves 3-5." in done.stdout
    assert "They part after 2 shared moves: one of them stops." in done.stdout


def test_diff_exits_0_for_the_same_1_for_parted_and_3_for_unreadable(tmp_path):
    (torn := tmp_path / "torn.jsonl").write_bytes(FINAL.read_bytes()[:-9])
    others = (FINAL, RECEIPT, torn, tmp_path / "missing")
    assert [run("diff", FINAL, other).returncode for other in others] == [0, 1, 3, 3]


def test_diff_writes_json_and_a_page_and_overwrites_only_when_told(tmp_path):
    page = tmp_path / "page.html"
    told = json.loads(run("diff", FINAL, RECEIPT, "--json", "-o", page).stdout)
    assert (told["same"], told["parted_at"], told["b"]["winners"]) == (False, [11, 11], ["Blue"])
    assert json.loads(FINAL.read_text().splitlines()[0])["seed"] not in page.read_text(encoding="utf-8")
    page.write_text("mine")
    assert (run("diff", FINAL, RECEIPT, "-o", page).returncode, page.read_text()) == (2, "mine")
    run("diff", FINAL, RECEIPT, "-o", page, "--force")
    assert "<html" in page.read_text(encoding="utf-8")


def test_explain_says_what_is_certain_of_an_unseen_hand():
    rounds = "Red 5, Blue 1, Green 2; Red scores\nRed 4, Blue 2, Green 1; Red scores\nRed 1\n"
    show = f"game: talent-show\nplayers: Red, Blue, Green\npasses: omitted\n{rounds}"
    done = run("explain", "-", "--at", 13, input=show)
    assert "Blue's hand: ? ? ?. It must be exactly 3, 4 and 5." in done.stdout
    done = run("explain", "-", "--at", 1, input=record("Red shows 1", "Red 1 to 1").decode())
    assert "Red's hand: 1 ? ?. It must hold 1, and cannot hold anything but 1, 2, 3," in done.stdout
    assert "Blue's hand: ? ? ?. No card is certain; it may hold 1, 2, 3," in done.stdout


def test_explain_lists_only_the_facts_that_the_finding_has_not_told():
    assert "Facts" not in run("explain", DISPUTES / "miscount.txt", "--at", 7).stdout
    left = record("Blue leaves", "Blue 3", players="Red, Blue, Green").decode()
    assert "Facts\n  has_left: yes\n" in run("explain", "-", "--at", 2, input=left).stdout


def test_explain_exits_by_the_move_and_prints_json(table):
    done = run("explain", table, "--at", 1, "--json")
    told = json.loads(done.stdout)
    assert (done.returncode, told["verdict"], told["facts"]["ends"]) == (1, "illegal", ["3"])
    assert (told["rules"][0]["id"], told["rules"][0]["source"]) == ("peng/distance", "printed")
    assert run("explain", table, "--at", 1, "--try", "3 to 3").returncode == 0
    assert [run("explain", table, *more).returncode for more in ((), ("--at", 9), ("--try", "fly"))] == [
        2
    ] * 3


@pytest.mark.parametrize("command", [("replay",), ("replay", "--json"), ("explain", "--at", 1, "--json")])
@pytest.mark.parametrize("eyes", [("--as", "Blue"), ("--public",)])
def test_no_output_for_a_viewer_depends_on_a_hidden_hand(command, eyes):
    texts = (
        record(f"Red draws {hand}", "Red pop", options="idle_pop=last_resort")
        for hand in ("pop pop pop", "pop 3 4")
    )
    honest, cheating = (
        run(command[0], "-", *command[1:], *eyes, input=text.decode()).stdout for text in texts
    )
    assert honest == cheating
    assert "Red" in honest


def test_a_deduced_finding_in_a_view_cites_the_lines_of_the_file():
    output = run("replay", ROOT / "tests/cases/peng/unseen-deduced-2.txt", "--public", *STAND_IN).stdout
    assert "unseen-deduced-2.txt:75  move 30  illegal" in output
    assert "the discard pile becomes the deck (line 73)" in output


def test_a_view_replays_as_its_log_does_for_that_player(tmp_path):
    Match.load(FINAL).view("Blue").save(view := tmp_path / "view.jsonl")
    assert run("replay", view, "--json").stdout == run("replay", FINAL, "--as", "blue", "--json").stdout


def test_validate_answers_a_what_if_in_json_and_refuses_an_unknown_option():
    done = run("validate", DISPUTES / "reading.jsonl", "--option", "tied_lead=all", "--json")
    assert (done.returncode, json.loads(done.stdout)["what_if"]["entry"]) == (0, 10)
    assert run("validate", FINAL, "--option", "tied_lead=all").returncode == 2


def test_text_from_a_file_is_shown_and_never_obeyed(table):
    run("ruling", table, "note", 1, "--by", "[/bold]", "--reason", "\x1b[2J\x1b]0;title\x07")
    for arguments in (("explain", table, "--at", 1), ("replay", table)):
        output = run(*arguments).stdout
        assert "[/bold] makes a note" in output
        assert "\x1b" not in output


def test_the_exit_code_of_a_view_does_not_give_away_a_fault_that_it_cannot_see(tmp_path):
    path = tmp_path / "claim.txt"
    path.write_text("game: peng\nplayers: Red, Blue\nRed draws 1 2 3\ncheck Red hand 2 3 5\nRed 2\n")
    assert run("replay", path).returncode == 1
    assert run("replay", path, "--public").returncode == 0


def test_replay_that_stops_before_a_fault_still_names_it(tmp_path):
    path = tmp_path / "miscount.txt"
    path.write_text("game: peng\nplayers: Red, Blue\nRed 3 to 4\n")
    done = run("replay", path, "--at", 0, *STAND_IN)
    assert (done.returncode, "move 1  illegal" in done.stdout) == (1, True)
