import json

import pytest

from eventcore import to_format, validate
from tests.games.bridge.tables import TRICKS, board
from tests.support import run

PEOPLE = {"North": "Ochre", "East": "Teal", "South": "Mauve", "West": "Sepia"}
# West discards on the first diamond.
REVOKE = ("DA D8 H5 D2", *TRICKS[1:], "*")


@pytest.fixture
def written(tmp_path):
    def write(*boards):
        (path := tmp_path / "night.pbn").write_text("\n".join(boards), encoding="utf-8")
        return path

    return write


def test_the_names_come_from_pbn_and_from_lin():
    match = validate(board(**PEOPLE).encode()).whole
    assert match.people == validate(to_format(match, ".lin")).whole.people == PEOPLE
    assert match.players == tuple(PEOPLE)


@pytest.mark.parametrize("name", [None, "", "  ", "?", "-", "west"])
def test_a_placeholder_is_no_name(name):
    assert validate(board(North="Ochre", West=name).encode()).whole.people == {"North": "Ochre"}


def test_a_report_names_the_players_and_the_offender(written):
    told = run("validate", written(board(**PEOPLE), board(**PEOPLE, play=REVOKE)), "--all").stdout
    assert "Ochre (North) and Mauve (South) score 420" in told
    assert "West is Sepia." in told
    assert "The players are Ochre (North), Teal (East), Mauve (South) and Sepia (West)." in told


def test_flags_and_json_keep_the_seats(written):
    path = written(board(**PEOPLE, play=REVOKE))
    told = run("replay", path, "--as", "North").stdout
    assert ("Ochre (North) bids 1S" in told, "N: Ochre" in told) == (True, True)
    assert "West is Sepia." in run("explain", path, "--at", 9).stdout
    report = json.loads(run("validate", path, "--json").stdout)
    assert ([*report["scores"]], report["findings"][0]["player"]) == ([*PEOPLE], "West")
    assert json.loads(run("replay", path, "--json").stdout)["entries"][1]["text"] == "North bids 1S."


def test_a_page_has_the_names_unless_it_is_anonymous(written, tmp_path):
    path = written(board(**PEOPLE, play=REVOKE))
    run("export", path, "-o", page := tmp_path / "named.html")
    text = page.read_text(encoding="utf-8")
    assert ("<bdi>Ochre (North)</bdi>" in text, "<title>Sepia<" in text) == (True, True)
    for form in (".html", ".jsonl", ".pbn", ".lin", ".txt"):
        run("export", path, "--anonymous", "-o", out := tmp_path / f"anonymous{form}")
        assert [name for name in PEOPLE.values() if name.encode() in out.read_bytes()] == []


def test_a_name_stays_text(written, tmp_path):
    path = written(board(North="<script>a</script>", East="\x1b[2J[/bold]", South="=1+1", West="W" * 300))
    for command in (("validate",), ("replay",), ("stats", "--by", "player")):
        done = run(*command, path)
        assert (done.returncode, "\x1b" in done.stdout, "[2J[/bold]" in done.stdout) == (0, False, True)
    assert "\n'=1+1,1,1,0" in run("stats", path, "--by", "player", "--csv").stdout
    assert run("export", path, "-o", page := tmp_path / "a.html").returncode == 0
    assert "<script>a" not in page.read_text(encoding="utf-8")


def test_stats_count_a_person_in_any_seat_and_keep_robots_apart(written):
    path = written(
        board(North="Ochre", East="Robot", South="?", West="Robot"),
        board(North="Teal", East="Mauve", South="?", West="OCHRE", play=REVOKE),
    )
    rows = json.loads(run("stats", path, "--by", "player", "--json").stdout)["players"]
    assert {row["name"]: (row["games"], row["wins"], row["faults"]) for row in rows} == {
        "Ochre": (2, 1, 1),
        "South": (2, 1, 0),
        **dict.fromkeys(("Robot (East)", "Robot (West)", "Teal", "Mauve"), (1, 0, 0)),
    }
