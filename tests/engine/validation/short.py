"""Short records, written on one line with a bar between their lines."""

from eventcore import register
from tests.games.small import pig
from tests.stand_ins import validate

register(pig.GAME)

# Each header takes two lines.
PENG = "game: peng | players: Red, Blue | "
PENG_3 = "game: peng | players: Red, Blue, Green | "
SHOW = "game: talent-show | players: Red, Blue, Green | "
OLAF = "game: talent-show | players: Red, Blue | "
PIG = "game: pig | players: Red, Blue | "


def judged(record):
    return validate(record.replace(" | ", "\n").encode())


def faults(record):
    """The line, rule and player of each finding that no ruling excuses."""
    return [(each.line, each.rule, each.player) for each in judged(record).findings if not each.excused]


def moves(record):
    """The moves of a record without a fault, with a star on those that are assumed."""
    report = judged(record)
    assert report.ok, report.findings
    match = report.match
    return ", ".join(
        f"{match.names[each.seat]} {match.format_move(each.move)}{'*' * each.assumed}"
        for each in match.entries()
        if each.move
    )
