"""Holds a log against a view that a player kept of it."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from eventcore._base.errors import FileError
from eventcore._base.text import listing
from eventcore._engine.audit import Audit
from eventcore._engine.narration import narrate
from eventcore._judge.files import read_game
from eventcore._judge.judgement import Judgement
from eventcore._judge.verdict import examine
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.source import Input
from eventcore._log.views import blank
from eventcore._match import Match, log_of
from eventcore.game._rules import RECEIPT

_SET_UP = ("game", "revision", "players", "options", "components", "position")
_PINNED = (*_SET_UP, "commitment", "entropy", "meta", "keys")
_NO_RECEIPT = (
    "That view is of a game without a seed, so it is no receipt: only its content was compared. "
    "To compare two records of one game, use `eventcore diff`."
)
_BEFORE_THE_DEAL = " That view may be from before the entropy was added. If so, use a later one."
_NO_BLAME = "A receipt shows that the two disagree, not who changed what."


def held_against(judgement: Judgement, recorded: Judgement, against: Match | Input) -> Judgement:
    """The judgement, with a finding at the first recorded entry that is not as the view has it."""
    audit, view = recorded.audit, _read(against)
    if audit is None:
        return judgement
    if isinstance(view, Finding):
        return replace(judgement, findings=[view, *judgement.findings])
    fault = next(_disagreements(audit, view, recorded), None)
    notes = [] if view.context.header.commitment else [_NO_RECEIPT]
    if fault:
        notes.append(_NO_BLAME)
    elif view.version <= audit.log.version:
        since = audit.log.version - view.version
        grown = f" It has grown by {since} since." if since else ""
        notes.append(f"The log holds entries 0-{view.version} as {_owner(view)} has them.{grown}")
    findings = sorted([*filter(None, [fault]), *judgement.findings], key=lambda finding: finding.line)
    return replace(judgement, findings=findings, notes=[*notes, *judgement.notes])


def _read(against: Match | Input) -> Log | Finding:
    """A view that is broken anywhere is refused whole: its good part would vouch for a log that was cut."""
    if isinstance(against, Match):
        return log_of(against)
    try:
        judgement = examine(read_game(against))
    except FileError as error:
        return _unusable(str(error))
    broken = next(iter(judgement.breaks), None)
    if broken:
        return _unusable(f"At its line {broken.line}: {broken.message}")
    assert judgement.audit is not None
    return judgement.audit.log


def _unusable(cause: str) -> Finding:
    return Finding(1, "unreadable", RECEIPT.id, f"The view cannot be used. {cause}")


def _owner(view: Log) -> str:
    header = view.context.header
    if isinstance(header.viewer, int):
        return f"{header.players[header.viewer]}'s view"
    return "the other copy" if header.viewer is UNSET else "the public view"


def _disagreements(audit: Audit, view: Log, judgement: Judgement) -> Iterator[Finding]:
    log, owner = audit.log, _owner(view)
    ours, theirs = log.context.header, view.context.header
    receipts = theirs.commitment is not None
    pinned = _PINNED if receipts else _SET_UP
    differing = [name for name in pinned if getattr(ours, name) != getattr(theirs, name)]
    if differing or (receipts and ours.hash != theirs.hash):
        what = listing(differing or ["hash"])
        too_early = differing == ["entropy"] and not theirs.entropy and view.version == 0
        hint = _BEFORE_THE_DEAL if too_early else ""
        yield _fault(1, None, f"The header is not that of {owner}: they differ in the {what}.{hint}")
    viewer = _common_viewer(log, view)
    for entry, kept in zip(log.entries(), view.entries(), strict=False):
        here, there = _as_seen(log, entry, viewer), _as_seen(view, kept, viewer)
        if here != there:
            told = narrate(log.context, here), narrate(view.context, there)
            if told[0] != told[1]:
                message = f'The log has "{told[0]}" In {owner} it is "{told[1]}"'
            else:
                message = f"The entry is not as {owner} has it, though it reads the same."
            yield _fault(audit.line_of(entry.n), entry.n, message)
        elif receipts and entry.hash != kept.hash:
            message = (
                f"The hash is not the one in {owner}: the two differ in something that it does not show."
            )
            yield _fault(audit.line_of(entry.n), entry.n, message)
    if view.version > log.version and not any(each.verdict == "tampered" for each in judgement.findings):
        line = next((each.line for each in judgement.findings if each.verdict == "unreadable"), None)
        line = line or audit.line_of(log.version) + 1
        message = f"The log stops before entry {log.version + 1}, and {owner} goes on to {view.version}."
        yield _fault(line, log.version + 1, message)


def _common_viewer(log: Log, view: Log) -> Viewer | None:
    """Whose secrets both hold; None if both are full logs."""
    viewers = {each.context.header.viewer for each in (log, view)}
    named = [viewer for viewer in viewers if viewer is not UNSET]
    return "public" if len(named) > 1 else named[0] if named else None


def _as_seen(log: Log, entry: Entry, viewer: Viewer | None) -> Entry:
    return replace(entry if viewer is None else blank(log.context, entry, viewer), hash="")


def _fault(line: int, entry: int | None, message: str) -> Finding:
    return Finding(line, "tampered", RECEIPT.id, message, entry)
