"""Faulty moves, which only a typed record can hold."""

from eventcore import find_game, register, to_record, validate


def written_down(match, *lines):
    """The rules that these lines break after the match, each with whether it can stand; and what is left."""
    # A match from `position` has a game of its own, under the installed game's id.
    installed = find_game(match.game.id)
    register(match.game)
    try:
        report = validate((to_record(match) + "\n".join(lines)).encode())
    finally:
        register(installed)
    return [(finding.rule, finding.can_stand) for finding in report.findings], report.whole
