"""What the fuzzers call. Each target takes bytes, and raises only where eventcore has a bug."""

import gzip
import random
import tomllib
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from eventcore import InvalidLog, Match, SetupError, find_game, to_csv, to_record, validate, validate_all
from eventcore._log.components import parse_components
from eventcore.output import visible
from tests.engine.files.containers import PACKINGS, parts_of, tarred, zipped, zipped_by
from tests.fuzz import bridge
from tests.fuzz.mutator import mutated
from tests.support import COLOURS, GAMES, ROOT, play_on, random_game

_WORKBOOKS = ROOT / "tests/engine/files"
_XLSX_SHEET = ("libreoffice.xlsx", "xl/worksheets/sheet1.xml")
_CLAIMS = """Zoë draws 3 pop ?
Zoë 3
Ann Marie shows 2
check Zoë space 4
ruling stand 1 by Judge: close enough
Ann Marie pop Zoë
check Ann Marie hand 2 ? ?
Zoë 6 to 29
Zoë draws refill 1 # at last
Ann Marie draws 1
"""
_SHOW = """Red draws 3 4 5
Red 5
Olaf 1+ 6
Blue 4
check Olaf points 7
Red recruit 20
Blue shows 20
ruling rewind 2 by Judge
Red pass
"""
RECORDS = [
    b"game: peng\nplayers: Zo\xc3\xab, Ann Marie\n" + _CLAIMS.rsplit("\n", 2)[0].encode(),
    b"Table 2\ngame: talent-show\nplayers: Red, Blue\noptions: board=snoopy\n" + _SHOW.encode(),
]


@cache
def matches():
    """Short games of every kind: seeded or typed, whole or viewed, with rulings, claims and faults."""
    seeded = [random_game(game, players, moves=9) for game in GAMES for players in (2, 3)]
    ruled = [
        play_on(match.with_ruling("rewind", 4, by="Judge", reason="again"), 2)
        .with_ruling("note", 1, by="Judge")
        .with_ruling("award", "Red", by="Judge")
        for match in seeded[::2]
    ]
    typed = [validate(record).whole for record in RECORDS]
    typed += [Match.loads(to_record(match)) for match in seeded[::2]]
    whole = seeded + ruled + typed
    return whole + [match.view(match.players[0]) for match in whole] + [seeded[0].view(None)]


def examples(target):
    """Good inputs for a target to start from."""
    if target in ("pbn", "lin"):
        return bridge.examples(f".{target}")
    if target == "log":
        logs = [match.dumps() for match in matches()]
        return [*logs, gzip.compress(logs[0], mtime=0), logs[1].decode().encode("utf-16")]
    if target == "record":
        board = tomllib.loads(examples("components")[0].decode()) | {"cards": {"2": 9, "pop": 1}}
        some = [*matches()[:6], random_game(moves=3, components=board)]
        typed = [write(match).encode() for match in some for write in (to_record, to_csv)]
        return [*RECORDS, b"\n".join(RECORDS), *typed, *(path.read_bytes()[:400] for path in _cases())]
    if target == "files":
        evening = b"".join([*RECORDS, matches()[0].dumps(), to_csv(matches()[1]).encode()])
        members = {
            "a.txt": RECORDS[0],
            "b/c.jsonl.gz": gzip.compress(matches()[0].dumps(), mtime=0),
            "d.jpg": b"",
        }
        xlsx, ods = ((_WORKBOOKS / f"libreoffice.{suffix}").read_bytes() for suffix in ("xlsx", "ods"))
        return [
            *(pack(evening) for pack in PACKINGS.values()),
            *(zipped(members), tarred(members | {"e.txt": "a.txt"}), xlsx, ods),
            zipped_by(93, PACKINGS["zstd"](RECORDS[0]), RECORDS[0]),
            *(parts_of(xlsx)[_XLSX_SHEET[1]], parts_of(ods)["content.xml"]),
        ]
    return [Path(find_game(game).components.path).read_bytes() for game in GAMES]


def log(data):
    """The bytes themselves, and a valid log changed as they dictate, with its hashes made right again."""
    judge(data)
    forgery(data)


def forgery(seed):
    rng = random.Random(seed)
    judge(mutated(rng.choice(matches()), rng))


def record(data):
    judge(data)
    judge_each(data)


def files(data):
    """The bytes as a file, and where a checksum would keep changes from the reader: inside a container."""
    judge_each(data, encoding=(None, None, "shift_jis", "utf-16")[len(data) % 4])
    if data.startswith(b"<"):
        name, part = ("libreoffice.ods", "content.xml") if b"office:" in data else _XLSX_SHEET
        judge_each(zipped(parts_of((_WORKBOOKS / name).read_bytes()) | {part: data}))
    else:
        judge_each(gzip.compress(zipped({"a.txt": data}), 1))


def judge_each(data, encoding=None):
    reports = list(validate_all(data, encoding=encoding))
    assert reports
    assert all(report.ok or report.findings for report in reports)


def components(data):
    for game in GAMES:
        try:
            match = Match.new(game, COLOURS[:2], seed="fuzz", components=parse_components(data))
        except SetupError:
            continue
        match = play_on(match, 12)
        assert validate(match.dumps()).verdict == "valid"
        assert Match.loads(to_csv(match)).standings() == match.standings()
        use(match)


def judge(data):
    """Any bytes get a verdict that agrees with `loads`, and whatever loads can be used."""
    report = validate(data)
    lines = [finding.line for finding in report.findings]
    assert lines == sorted(lines)
    assert report.ok or report.findings
    if report.ok:
        assert Match.loads(data) == report.whole
        assert validate(report.whole.dumps()).verdict == report.verdict
    if report.whole:
        use(report.whole)
    with suppress(InvalidLog):
        unverified = Match.loads(data, verify=False)
        if unverified != report.whole:
            use(unverified)


def use(match):
    told = [match.narrate(n) for n in range(match.version + 1)]
    assert all(visible(sentence) == sentence for sentence in told)
    for position in (match, match.at(match.version // 2), match.view(None)):
        position.standings(), position.picture(), position.drawing(), position.winners, repr(position)
        for move in position.legal_moves()[:3]:
            position.format_move(move)
    to_record(match).encode(), to_csv(match).encode()


def _cases():
    return sorted((ROOT / "tests/cases").glob("*/illegal-*.txt"))[::4]


TARGETS = {
    "log": log,
    "record": record,
    "files": files,
    "components": components,
    "pbn": partial(bridge.fuzz, suffix=".pbn", use=use),
    "lin": partial(bridge.fuzz, suffix=".lin", use=use),
}
