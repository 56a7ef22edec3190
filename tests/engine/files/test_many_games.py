import codecs
import io
import json
import random
from pathlib import Path

import pytest

from eventcore import (
    InvalidLog,
    Match,
    RulingError,
    UsageError,
    append_ruling,
    diff,
    to_csv,
    to_record,
    validate,
    validate_all,
)
from tests.engine.files.containers import (
    PACKINGS,
    game,
    log,
    ods,
    parts_of,
    record,
    tarred,
    with_sheet,
    workbook,
    zipped,
)
from tests.support import lines_of

HEADER = "game: peng\nplayers: Red, Blue\n"
FORMS = [
    log,
    record,
    lambda n: codecs.BOM_UTF8 + log(n),
    lambda n: log(n).replace(b"\n", b"\r\n") + b"\r\n",
    lambda n: "".join(
        json.dumps(line, indent=2, sort_keys=True) + "\n" for line in lines_of(game(n))
    ).encode(),
    lambda n: to_csv(game(n)).encode("utf-8-sig"),
    lambda n: record(n) + b"\n\n",
    lambda n: b"Table %d\ndate: 2024-05-01\n" % n + record(n),
    lambda n: b"\nFriday's final\n\n" + record(n).replace(b"\n", b"\r\n"),
    lambda n: b"".join(b"> " + line for line in record(n).splitlines(keepends=True)),
]


def verdicts(source, **how):
    return [report.verdict for report in validate_all(source, **how)]


@pytest.mark.parametrize("seed", range(40))
def test_games_in_any_mix_of_forms_read_as_each_does_alone(seed):
    rng = random.Random(seed)
    texts = [rng.choice(FORMS)(rng.randrange(6)) for _ in range(rng.randint(2, 5))]
    members = {f"night/{at}.txt": text for at, text in enumerate(texts)}
    data = rng.choice([b"".join(texts), b"".join(texts), zipped(members), tarred(members)])
    reports = list(validate_all(rng.choice(list(PACKINGS.values()))(data)))
    assert [report.verdict for report in reports] == ["valid"] * len(texts)
    assert [report.whole for report in reports] == [Match.loads(text) for text in texts]


def test_lines_are_those_of_the_file_and_a_bad_game_hides_no_other():
    torn, forged = log(0)[:-30], log(2).replace(b'"n":3,', b'"n":3,"time":"x",')
    above = torn + log(1) + (HEADER + "Red pop Red\n").encode()
    reports = list(validate_all(above + forged + log(3)))
    assert [report.verdict for report in reports] == ["unreadable", "valid", "illegal", "tampered", "valid"]
    assert [report.findings[0].line for report in reports[2:4]] == [
        above.count(b"\n"),
        above.count(b"\n") + 5,
    ]


@pytest.mark.parametrize(
    ("between", "first", "second"),
    [
        ("\nTable 2\n", "consistent", "consistent"),
        ("\nRde 3\n", "unreadable", "consistent"),
        ("\nRed 3\n", "illegal", "consistent"),
        ("\nRed vs Blue\n", "consistent", "consistent"),
        ("\noptions: nonsense\n", "consistent", "unreadable"),
    ],
)
def test_a_line_between_two_games_goes_to_the_one_that_it_fits(between, first, second):
    assert verdicts(f"{HEADER}Red 3\n{between}{HEADER}Red 4\n".encode()) == [first, second]


def test_a_title_that_touches_both_games_gets_a_note():
    _, second = validate_all(f"{HEADER}Red 3\nTable 2\n{HEADER}".encode())
    assert second.whole.meta["title"] == "Table 2"
    assert second.notes[0].startswith("Line 4 is taken to begin this game.")


def test_one_game_of_a_file_is_named_by_its_number(tmp_path):
    (path := tmp_path / "night.jsonl").write_bytes(log(0) + log(1) + log(2))
    assert [report.path for report in validate_all(path)] == [f"{path}#{n}" for n in (1, 2, 3)]
    assert validate(f"{path}#2").path == f"{path}#2"
    assert Match.load(f"{path}#2", verify=False) == game(1)
    assert diff(f"{path}#3", game(2), with_secrets=True).same
    assert "no game 4" in validate(f"{path}#4").findings[0].message


@pytest.mark.parametrize("verify", [True, False])
@pytest.mark.parametrize("second", [log, record])
def test_where_one_game_is_wanted_several_are_refused(second, verify):
    with pytest.raises(InvalidLog, match=r"holds 2 games.*FILE#2"):
        Match.loads(log(0) + second(1), verify=verify)


def test_a_large_file_is_read_as_its_reports_are_taken():
    file = io.BytesIO(log(0) * 2_000)
    reports = validate_all(file)
    assert next(reports).ok
    assert file.tell() < len(file.getvalue()) / 4


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_member_that_is_no_game_is_listed(pack):
    members = {
        "a.txt": record(0),
        "photo.jpg": b"\xff\xd8",
        "b.jsonl": b"junk",
        "c.jsonl.xz": PACKINGS["xz"](log(1)),
    }
    reports = list(validate_all(pack(members)))
    assert [report.verdict for report in reports] == ["valid", "unreadable", "valid"]
    assert "This is in the member 'b.jsonl'." in reports[1].notes
    assert "Skipped as no games: 'photo.jpg'." in reports[2].notes


@pytest.mark.parametrize("name", ["gzip", "bzip2", "xz", "zstd"])
@pytest.mark.parametrize("padding", [4, 10_240])
def test_zero_bytes_may_pad_a_compressed_file(name, padding):
    data = b"".join(PACKINGS[name](log(n)) + bytes(padding) for n in (0, 1))
    assert verdicts(data) == ["valid", "valid"]


def test_a_long_zip_may_itself_be_compressed():
    data = zipped({"photo.jpg": random.Random(0).randbytes(600_000), "a.txt": record(0)})
    assert verdicts(PACKINGS["gzip"](data)) == ["valid"]


def test_a_file_that_begins_with_zero_bytes_hides_no_later_game():
    assert verdicts(bytes(512) + b"\n" + HEADER.encode() + b"Red 3\n" + log(1))[-1] == "valid"


@pytest.mark.parametrize("name", PACKINGS)
def test_a_hard_link_in_a_tar_reads_as_the_file_that_it_names(name):
    members = {".kept/1": log(0), "a.txt": record(1), "b.jsonl": ".kept/1", "c.txt": "a.txt", "d.txt": "gone"}
    *read, missing = validate_all(PACKINGS[name](tarred(members)))
    assert [report.whole.state for report in read] == [game(n).state for n in (1, 0, 1)]
    assert "hard link to a file that is missing" in missing.findings[0].message


def xlsx_row(*cells):
    return b"<row>%b</row>" % b"".join(b'<c t="inlineStr"><is><t>%b</t></is></c>' % each for each in cells)


def test_an_escape_in_a_workbooks_cell_is_read():
    parts = parts_of(Path(__file__).with_name("libreoffice.xlsx").read_bytes())
    strings = parts["xl/sharedStrings.xml"].replace("Zo\u00eb".encode(), b"Zo_x00EB__x005F_x0031_")
    assert strings.count(b">game") == 1
    strings = strings.replace(b">game", b">_x000D_\ngame")
    first, _ = validate_all(zipped(parts | {"xl/sharedStrings.xml": strings}))
    assert (first.verdict, "Zo\u00eb_x0031_" in first.whole.players) == ("consistent", True)


def test_text_hidden_under_a_merged_cell_is_not_read():
    rows = [[b"game: peng"], [b"players: Red, Blue"], [b"Red 3", b"Red 4"], [b"Red 5"], [b"Blue 4"]]
    merged = b'<mergeCells><mergeCell ref="A3:B4"/></mergeCells>'
    xlsx = with_sheet(b"".join(xlsx_row(*row) for row in rows), after=merged)

    def ods_cell(text):
        tag = "table:covered-table-cell" if text in (b"Red 4", b"Red 5") else "table:table-cell"
        return f"<{tag}><text:p>{text.decode()}</text:p></{tag}>"

    opendocument = ods(
        "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
    )
    assert Match.loads(xlsx) == Match.loads(opendocument) == Match.loads(HEADER + "Red 3\nBlue 4\n")


def test_a_workbook_by_openpyxl_has_a_game_a_sheet():
    data = workbook({"One": to_csv(game(0)), "Drinks": "tea,2\n", "Two": to_csv(game(1))})
    assert [report.whole for report in validate_all(data)] == [Match.loads(record(n)) for n in (0, 1)]


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice.ods"])
def test_a_workbook_by_libreoffice_has_a_game_a_sheet(name):
    first, second = validate_all(Path(__file__).with_name(name))
    assert (first.verdict, first.whole.standings()["Zo\u00eb"]["space"]) == ("consistent", "7")
    assert [(finding.line, finding.rule) for finding in second.findings] == [(6, "core/turn-order")]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["\u042e\u043b\u044f", "\u042f\u043d"]),
        ("shift_jis", ["\u8868", "\u9752"]),
        ("gbk", ["\u7ea2", "\u84dd"]),
    ],
)
def test_an_encoding_is_named_or_else_guessed_with_a_note(encoding, names):
    data = f"game: peng\nplayers: {', '.join(names)}\n{names[0]} 3\n".encode(encoding)
    reports = list(validate_all(data * 2, encoding=encoding))
    assert [list(report.whole.players) for report in reports] == [names] * 2
    assert Match.loads(data, encoding=encoding) == reports[0].whole
    assert not any("--encoding" in note for note in reports[0].notes)
    assert "--encoding" in validate(data).notes[0]


def test_a_wrong_encoding_is_refused():
    [finding] = validate(HEADER.encode() + b"Red 3 # \xff\n", encoding="utf-8").findings
    assert (finding.line, "UTF-8" in finding.message) == (3, True)
    with pytest.raises(UsageError, match="no encoding 'zip'"):
        validate(log(0), encoding="zip")


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize("save", [*PACKINGS.values(), lambda data: data.decode().encode("utf-16")])
def test_a_ruling_goes_into_the_game_that_is_named(tmp_path, number, save):
    (path := tmp_path / "night").write_bytes(save(record(0) + b"\nTable 2\n" + record(1) + log(2)))
    expected = [report.whole for report in validate_all(path)]
    expected[number - 1] = expected[number - 1].with_ruling("note", 1, by="Judge", reason="late")
    append_ruling(f"{path}#{number}", "note", 1, by="Judge", reason="late")
    assert [report.whole for report in validate_all(path)] == expected


def test_a_ruling_is_written_in_the_encoding_that_is_named(tmp_path):
    (path := tmp_path / "game.txt").write_text(HEADER + "Red 3\n", "cp1251")
    append_ruling(path, "note", 1, by="\u042f\u043d", encoding="cp1251")
    assert "\u042f\u043d" in path.read_text("cp1251")


def test_a_ruling_leaves_an_archive_alone(tmp_path):
    (path := tmp_path / "night.zip").write_bytes(data := zipped({"a.txt": to_record(game(0))}))
    with pytest.raises(RulingError, match="archive"):
        append_ruling(path, "note", 1, by="Judge")
    assert path.read_bytes() == data
