"""Faulty moves, which only a typed record can hold."""

from eventcore import to_record, validate
from eventcore._log.registry import registered


def written_down(match, *lines):
    """The rules that these lines break after the match, each with whether it can stand; and what is left."""
    with registered(match.game):
        report = validate((to_record(match) + "\n".join(lines)).encode())
    return [(finding.rule, finding.can_stand) for finding in report.findings], report.whole
