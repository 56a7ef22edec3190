"""Holds a log against a view that a player kept of it."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from eventcore._audit.findings import Finding
from eventcore._audit.hearing import Hearing, hear
from eventcore._audit.referee import Referee
from eventcore._errors import FileError
from eventcore._log.entries import AnyEntry
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.source import Input
from eventcore._log.views import blank
from eventcore._match import Match
from eventcore._narration import narrate
from eventcore._text import listing
from eventcore.game._rules import RECEIPT

_SET_UP = ("game", "revision", "players", "options", "components")
_PINNED = (*_SET_UP, "commitment", "entropy", "meta")
_NO_RECEIPT = "That view is of a game without a seed, so it is no receipt: only its content was compared."
_NO_BLAME = "A receipt shows that the two disagree, not who changed what."


def held_against(hearing: Hearing, against: Match | Input) -> Hearing:
    """The hearing, with a finding at the first entry that is not as the view has it."""
    referee, view = hearing.referee, _read(against)
    if referee is None:
        return hearing
    if isinstance(view, Finding):
        return replace(hearing, findings=[view, *hearing.findings])
    fault = next(_disagreements(referee, view, hearing), None)
    notes = [] if view.frame.header.commitment else [_NO_RECEIPT]
    if fault:
        notes.append(_NO_BLAME)
    elif view.version <= referee.log.version:
        since = referee.log.version - view.version
        grown = f" It has grown by {since} since." if since else ""
        notes.append(f"The log holds entries 0-{view.version} as {_owner(view)} has them.{grown}")
    findings = sorted([*filter(None, [fault]), *hearing.findings], key=lambda finding: finding.line)
    return replace(hearing, findings=findings, notes=[*notes, *hearing.notes])


def _read(against: Match | Input) -> Log | Finding:
    """A view that is broken anywhere is refused whole: its good part would vouch for a log that was cut."""
    if isinstance(against, Match):
        return against._log
    try:
        hearing = hear(against)
    except FileError as error:
        return _unusable(str(error))
    broken = next(iter(hearing.breaks), None)
    if broken:
        return _unusable(f"At its line {broken.line}: {broken.message}")
    assert hearing.referee is not None
    return hearing.referee.log


def _unusable(cause: str) -> Finding:
    return Finding(1, "unreadable", RECEIPT.id, f"The view cannot be used. {cause}")


def _owner(view: Log) -> str:
    header = view.frame.header
    if isinstance(header.viewer, int):
        return f"{header.players[header.viewer]}'s view"
    return "the other copy" if header.viewer is UNSET else "the public view"


def _disagreements(referee: Referee, view: Log, hearing: Hearing) -> Iterator[Finding]:
    log, owner = referee.log, _owner(view)
    ours, theirs = log.frame.header, view.frame.header
    receipts = theirs.commitment is not None
    pinned = _PINNED if receipts else _SET_UP
    differing = [name for name in pinned if getattr(ours, name) != getattr(theirs, name)]
    if differing or (receipts and ours.hash != theirs.hash):
        what = listing(differing or ["hash"])
        yield _fault(1, None, f"The header is not that of {owner}: they differ in the {what}.")
    viewer = _common_viewer(log, view)
    for entry, kept in zip(log.entries(), view.entries(), strict=False):
        here, there = _as_seen(log, entry, viewer), _as_seen(view, kept, viewer)
        if here != there:
            told = narrate(log.frame, here), narrate(view.frame, there)
            if told[0] != told[1]:
                message = f'The log has "{told[0]}" In {owner} it is "{told[1]}"'
            else:
                message = f"The entry is not as {owner} has it, though it reads the same."
            yield _fault(referee.line_of(entry.n), entry.n, message)
        elif receipts and entry.hash != kept.hash:
            message = (
                f"The hash is not the one in {owner}: the two differ in something that it does not show."
            )
            yield _fault(referee.line_of(entry.n), entry.n, message)
    if view.version > log.version and not any(each.verdict == "tampered" for each in hearing.findings):
        line = next((each.line for each in hearing.findings if each.verdict == "unreadable"), None)
        line = line or referee.line_of(log.version) + 1
        message = f"The log stops before entry {log.version + 1}, and {owner} goes on to {view.version}."
        yield _fault(line, log.version + 1, message)


def _common_viewer(log: Log, view: Log) -> Viewer | None:
    """Whose secrets both hold; None if both are full logs."""
    viewers = {each.frame.header.viewer for each in (log, view)}
    named = [viewer for viewer in viewers if viewer is not UNSET]
    return "public" if len(named) > 1 else named[0] if named else None


def _as_seen(log: Log, entry: AnyEntry, viewer: Viewer | None) -> AnyEntry:
    return replace(entry if viewer is None else blank(log.frame, entry, viewer), hash="")


def _fault(line: int, entry: int | None, message: str) -> Finding:
    return Finding(line, "tampered", RECEIPT.id, message, entry)
