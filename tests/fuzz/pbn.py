"""The fuzz target for the PBN reader."""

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
_PBN = find_game("bridge").formats[0]


def examples():
    night = (REPLAYS / "disputes/club-night.pbn").read_bytes().split(b"\n\n")
    return [*night[:3], _IRREGULAR_BOARDS]


def fuzz(data, use):
    """All bytes go through the reader. One input in eight is also judged, used and written back."""
    lines = data.decode("latin-1").replace("\r", "\n").split("\n")
    for excerpt in _PBN.split(iter(lines)):
        try:
            named = [step.line for step in _PBN.read(excerpt).steps]
        except UnreadableLine as error:
            named = [error.line]
        assert all(1 <= line <= len(lines) for line in named)
    for report in validate_all(b"% PBN\n" + data) if zlib.crc32(data) % 8 == 0 else ():
        assert report.ok or report.findings
        if (match := report.whole) and match.game.id == "bridge":
            use(match)
            if not any(entry.written or entry.as_noted for entry in match.entries()):
                try:
                    copy = validate(to_format(match, ".pbn", remarks=report.remarks)).whole
                except UsageError as error:
                    assert "Latin-1" in str(error) or "255 characters" in str(error)  # noqa: PT017
                    continue
                assert [entry.move for entry in copy.entries()] == [entry.move for entry in match.entries()]
