"""The desk's server: what it saves, and what it refuses."""

import gzip
import random
import shutil

import pytest

from eventcore import Match, validate
from tests.support import REPLAYS, run
from tests.tools.desk.desks import PENG, Desk

SHOW = "game: talent-show\nplayers: Red, Blue\ncomponents: stand-in\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "private.txt").write_text(PENG)
    folder = shutil.copytree(REPLAYS / "disputes", outside / "club")
    (folder / "linked.txt").symlink_to(outside / "private.txt")
    (folder / "elsewhere").symlink_to(outside)
    (folder / "letter.md").write_text("Dear members")
    return folder


@pytest.fixture(scope="module")
def desk(folder):
    with Desk(folder) as desk:
        yield desk


@pytest.fixture
def saved(desk, folder, request):
    """Saves a record, and gives its path and its screen."""

    def save(content, suffix=".txt"):
        path = folder / f"{request.node.name}{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path, desk.open(path.name)

    return save


def test_a_request_needs_the_token_and_must_come_from_the_desks_own_page(desk, saved):
    path, screen = saved(PENG)
    origin, token, _ = desk.address.rsplit("/", 2)
    body = {"place": screen["place"], "lines": ["Red 3"]}
    for url, headers in [
        (f"{origin}/add", {}),
        (f"{origin}/{token[:-1]}/add", {}),
        ("add", {"Host": "club.example"}),
        ("add", {"Origin": "http://club.example"}),
        ("add", {"Origin": "null"}),
    ]:
        assert desk.client.post(url, json=body, headers=headers).status_code == 403
    assert desk.client.get(f"{origin}/").status_code == 403
    assert path.read_text() == PENG
    assert desk.client.post("add", json=body, headers={"Origin": origin}).status_code == 200


def test_no_name_leads_out_of_the_folder(desk, folder):
    for name in ("../private.txt", str(folder.parent / "private.txt"), "linked.txt", "elsewhere/private.txt"):
        assert desk.post("show", place={"file": name}).status_code == 403
        assert desk.client.get("decision", params={"file": name}).status_code == 403
    for name in ("..", "elsewhere"):
        assert desk.post("browse", name=name).status_code == 403
        assert desk.post("box", game="peng", subfolder=name).status_code == 403
        begun = desk.post("begin", game="peng", players=["Red", "Blue"], options={}, subfolder=name)
        assert begun.status_code == 403
    listed = desk.ask("browse")
    assert "linked.txt" not in [row["file"] for row in listed["rows"]]
    assert "elsewhere" not in listed["folders"]
    assert sorted(each.name for each in folder.parent.iterdir()) == ["club", "private.txt"]


def test_a_file_that_holds_no_game_is_not_opened_and_a_bad_request_is_told_why(desk):
    assert "no file of games" in desk.post("show", place={"file": "letter.md"}).text
    assert "Expected `str`" in desk.post("show", place={"file": 3}).text
    assert desk.post("draw_box", game="peng", text="#" * 5_000_000).status_code == 413


def test_a_killed_desk_has_lost_no_entry_that_it_answered(tmp_path):
    rng, written = random.Random(0), []
    (tmp_path / "game.txt").write_text(PENG)
    for taps in (1, 5):
        with Desk(tmp_path / "game.txt") as desk:
            assert desk.printed.endswith("/#file=game.txt")
            screen = desk.open("game.txt")
            assert screen["last"] == len(written)
            for _ in range(taps):
                [(seat, moves)] = screen["turn"]["movers"]
                written.append(f"{['Red', 'Blue', 'Green'][seat]} {rng.choice(moves)['text']}")
                screen = desk.ask("add", place=screen["place"], lines=written[-1:])
                assert (tmp_path / "game.txt").read_text().splitlines()[2:] == written
    assert validate(tmp_path / "game.txt").whole.version == 6


def test_a_file_that_has_changed_on_disk_is_not_written(desk, saved):
    path, screen = saved(PENG + "Red 3\n")
    path.write_text(PENG + "Red 4\n")
    for action, body in {
        "add": {"lines": ["Blue 2"]},
        "undo": {},
        "rewrite": {"text": PENG},
        "answer": {"key": "components", "value": "stand-in", "at": 1},
        "rule": {"kind": "abandon", "by": "Judge", "reason": ""},
    }.items():
        refusal = desk.post(action, place=screen["place"], **body)
        assert (refusal.status_code, "was changed" in refusal.text) == (409, True)
    assert path.read_text() == PENG + "Red 4\n"


def test_an_edit_keeps_the_files_byte_order_mark_line_ends_and_other_lines(desk, saved):
    before = "\ufeffgame: peng\r\nplayers: Red, Blue\r\nRed plays a 3 # café".encode()
    path, screen = saved(before)
    screen = desk.ask("add", place=screen["place"], lines=["Blue 2 to 2"])
    assert path.read_bytes() == before + b"\r\nBlue 2 to 2\r\n"
    assert desk.ask("undo", place=screen["place"])["removed"] == ["Blue 2 to 2"]
    assert path.read_bytes() == before + b"\r\n"


def test_a_line_that_cannot_be_read_is_refused_and_one_that_breaks_a_rule_is_kept(desk, saved):
    path, screen = saved(PENG + "Red 3\n")
    assert "no card" in desk.post("add", place=screen["place"], lines=["Blue 77"]).text
    assert "illegal" in desk.ask("add", place=screen["place"], lines=["Green 2 to 2"])["verdict"]
    assert path.read_text() == PENG + "Red 3\nGreen 2 to 2\n"


def test_a_move_is_saved_and_taken_back_together_with_the_cards_that_it_turns_up(desk, saved):
    path, screen = saved(SHOW)
    lines = ["Red 5"]
    for card in ("1+", "6"):
        asks = desk.ask("add", place=screen["place"], lines=lines)["asks"]
        assert (asks["line"], path.read_text()) == ("Olaf reveals", SHOW)
        lines.append(f"{asks['line']} {card}")
    screen = desk.ask("undo", place=desk.ask("add", place=screen["place"], lines=lines)["place"])
    assert (screen["removed"], screen["turn"]["mayUndo"], path.read_text()) == (lines, False, SHOW)


def test_a_tap_is_answered_with_the_new_rows_unless_it_changes_earlier_ones(desk, saved):
    _, screen = saved(PENG + "Red 3\nBlue ?\nGreen 2\n")
    for line, first in [("Red 2 to 1", 0), ("Blue 1", 5), ("ruling note 1 by Judge: seen", 0)]:
        screen = desk.ask("add", place=screen["place"], lines=[line], known=screen["rows"]["key"])
        assert screen["rows"]["first"] == first
        assert screen["rows"]["rows"] == desk.ask("show", place=screen["place"])["rows"]["rows"][first:]


@pytest.mark.parametrize(
    ("record", "answer", "verdict"),
    [
        (PENG + "Red 3 to 4\n", ("components", "stand-in"), "illegal"),
        (PENG + "Blue 3\nGreen 2\n", ("first player", "Blue"), "consistent"),
        (SHOW + "Red 5\nBlue 4\nOlaf reveals 6\n", ("olaf_seat", "last"), "consistent"),
    ],
    ids=["box", "first", "option"],
)
def test_an_open_question_is_answered_in_the_records_header(desk, saved, record, answer, verdict):
    path, screen = saved(record)
    [question], (key, value) = screen["questions"], answer
    assert (question["key"], value in dict(question["answers"])) == (key, True)
    assert "To settle it" not in screen["step"]["faults"]
    screen = desk.ask("answer", place=screen["place"], key=key, value=value, at=screen["at"])
    assert f">{verdict}<" in screen["verdict"]
    assert validate(path).verdict == verdict


def test_an_open_question_keeps_the_edit_that_would_clear_it(saved):
    _, screen = saved(PENG + "Red 3\ncheck Red space 4\n")
    assert "To settle it" not in screen["step"]["faults"]
    assert "the game gives 3. If the notes are wrong, one edit clears" in screen["step"]["faults"]


def test_a_box_that_is_kept_judges_the_folders_records(desk, folder):
    (table := folder / "table-2").mkdir()
    (table / "game.txt").write_text(PENG + "Red 1 to one\n")
    box = desk.ask("box", game="peng", subfolder="table-2")
    text = box["text"].replace('"1", "2"', '"one", "2"')
    assert 'data-space="one"' in desk.ask("draw_box", game="peng", text=text)["board"]
    keep = {"game": "peng", "subfolder": "table-2", "version": box["version"]}
    assert "not valid TOML" in desk.post("keep_box", text="[board", **keep).text
    desk.ask("keep_box", text=text, **keep)
    assert desk.post("keep_box", text=box["text"], **keep).status_code == 409
    assert validate(table / "game.txt").verdict == "consistent"


def test_a_log_is_only_appended_to(desk, saved):
    before = Match.new("peng", ["Red", "Blue"], seed="desk").dumps()
    path, screen = saved(before, ".jsonl")
    for action, body in {"add": {"lines": ["Red 3"]}, "undo": {}, "rewrite": {"text": ""}}.items():
        assert "is not edited" in desk.post(action, place=screen["place"], **body).text
    desk.ask("rule", place=screen["place"], kind="award", target=["Blue"], by="Judge", reason="Agreed")
    assert path.read_bytes().startswith(before)
    assert Match.load(path).winners == ("Blue",)


def test_a_board_of_a_pbn_file_is_ruled_in_a_copy(desk, folder):
    before = (folder / "club-night.pbn").read_bytes()
    assert [row["number"] for row in desk.ask("browse", name="club-night.pbn")["rows"]] == [1, 2, 3, 4]
    screen = desk.open("club-night.pbn", 1)
    assert (screen["at"], screen["rulings"]["settle"]) == (34, True)
    assert "Law 64 transfers one trick" in desk.ask("counting", place=screen["place"], at=34)
    ruled = desk.ask("rule", place=screen["place"], kind="settle", target=34, by="Director", reason="")
    assert Match.load(folder / ruled["place"]["file"]).scores["West"] == 680
    assert (folder / "club-night.pbn").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        (b"game,peng\nplayers,Red,Blue\nRed,3 to 4\n", ".csv"),
        ((PENG + "Red 3 to 4\n").encode("utf-16"), ".txt"),
        (gzip.compress((PENG + "Red 3 to 4\n").encode()), ".txt.gz"),
    ],
    ids=["sheet", "wide", "packed"],
)
def test_a_question_of_a_file_that_is_not_edited_is_answered_in_a_copy(desk, saved, content, suffix):
    path, screen = saved(content, suffix)
    assert screen["text"] is None
    place = desk.ask("copy", place=screen["place"])
    assert "illegal" in desk.ask("answer", place=place, key="components", value="stand-in", at=1)["verdict"]
    assert path.read_bytes() == content


def test_a_missing_folder_and_a_port_that_is_taken_are_named(desk, tmp_path):
    assert "There is no file or folder" in run("desk", tmp_path / "nowhere").stderr
    assert "Cannot listen on port" in run("desk", tmp_path, "--port", desk.client.base_url.port).stderr
