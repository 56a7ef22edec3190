"""The fuzz targets for the readers of PBN and LIN."""

import zlib

from eventcore import UsageError, find_game, to_format, validate, validate_all
from eventcore.game import UnreadableLine
from tests.support import REPLAYS

_IRREGULAR_BOARDS = b"""{A preface

}[Event "##Caf\xe9 \\"1\\""] [Board "1"] ; a comment
[Deal "N:AKQJ.AKQ.432.432 T98.JT9.AKQJ.765 765.876.T98.AKQJ 432.5432.765.T98"]
[Declarer "^S"][Contract "4SX"][Result "^EW 3"][Score "NS 590 EW -590"]
[Auction "W"]
- 1S! =1= ^I 1H $2 ^S 2C 4S X AP
[Note "1:five"]
[Play "W"]
H2 HA HJ H6
^R S2 D2 ^L DA D8 {why}
- - + -
[ScoreTable "A\\2R;B"]
1 "x"

[Deal "#"]
[Vulnerable "Both"][Dealer "e"][Declarer "W"][Contract "1NT"][Result "0"]
[Play "N"]
SA S8 S5 S2 *
"""
_BROADCAST = b"""vg|Cup,Final,I,1,2,Home,0,Away,0|
rs|4SN=,4SNx-1,PASS,3NE+1|
pn|Red,Blue,Green,Yellow,Purple,Orange,White,Black|pg||
qx|o1|st||md|3S765H876DT98CAKQJ,S432H5432D765CT98,SAKQJHAKQD432C432,|sv|o|nt|Caf\xe9|
mb|1S!|an|five|mb|p|mb|4S|mb|ppp|pc|dA|pc|d8|pc|h5|pc|d2|pg||
mc|9|pc|DK|pc|D9|pc|D6|pc|D3|mc|10|pg||
qx|c1|mb|1S|mb|p|mb|4S|mb|d|pc|HJ|
qx|o2|md|4,,SAKQJHAKQD432C432,|ah|Board 2|sv|n|mb|p|mb|p|mb|p|mb|p|
qx|c2|
"""
_LINKS = b"""See https://example.org/handviewer.html?lin=md%7C1SAK%2C%7Csv%7Cb%7Cmb%7C1N%7C&x=y
https://example.org/handviewer.html?s=s765h876dt98cakqj&sn=Red&d=n&v=e&b=3&a=1s(five)dr{why}ppp&p=dad8&c=7
"""
_FORMATS = {format.suffix: format for format in find_game("bridge").formats}
# What makes any bytes pass for a file of that format, and the causes for which its writer may refuse a board.
_OPENINGS = {".pbn": b"% PBN\n", ".lin": b"vg||"}
_REFUSALS = {".pbn": ("Latin-1", "255 characters"), ".lin": ("without its auction",)}


def examples(suffix):
    night = REPLAYS / "disputes/club-night.pbn"
    if suffix == ".pbn":
        return [*night.read_bytes().split(b"\n\n")[:3], _IRREGULAR_BOARDS]
    return [to_format(validate(f"{night}#1").whole, ".lin"), _BROADCAST, _LINKS]


def fuzz(data, suffix, use):
    """All bytes go through the reader. One input in eight is also judged, used and written back."""
    lines, format = data.decode("latin-1").replace("\r", "\n").split("\n"), _FORMATS[suffix]
    for excerpt in format.split(iter(lines)):
        try:
            named = [step.line for step in format.read(excerpt).steps]
        except UnreadableLine as error:
            named = [error.line]
        assert all(1 <= line <= len(lines) for line in named)
    for report in validate_all(_OPENINGS[suffix] + data) if zlib.crc32(data) % 8 == 0 else ():
        assert report.ok or report.findings
        if (match := report.whole) and match.game.id == "bridge":
            use(match)
            if not any(entry.written or entry.as_noted for entry in match.entries()):
                _write_back(match, report.remarks, suffix)


def _write_back(match, remarks, suffix):
    try:
        written = to_format(match, suffix, remarks=remarks)
    except UsageError as error:
        if any(cause in str(error) for cause in _REFUSALS[suffix]):
            return
        raise
    copy = validate(written).whole
    assert [entry.move for entry in copy.entries()] == [entry.move for entry in match.entries()]
