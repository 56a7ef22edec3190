"""One game in the form in which `export` writes it. What would not read back as it is, is refused."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

import eventcore
from eventcore import Finding, InvalidLog, Match, Report, UsageError
from eventcore.files import game_in
from eventcore.game import Format
from eventcore_tools.console.wording import moves_in_force, plural, seen_as
from eventcore_tools.inputs.outputs import LOG_FORMS, as_log_file
from eventcore_tools.inputs.sources import whole_of
from eventcore_tools.inputs.viewpoints import seen_by

FORMS = (*LOG_FORMS, ".txt", ".csv", ".html")

_ANONYMOUS = "The copy is anonymous: its hashes are new, and prove nothing about the original."
_NO_REMARKS = "The record's remarks were left out, as they may tell a hand or a name."
_REMARKS = "The record's remarks were kept, and may tell a hand."
_NO_SIGNATURES = "The keys and signatures were left out: only a log holds them."


class Exported(Struct, frozen=True):
    """`notes` say what the form has left out or changed, and `fault` is the verdict if it is a bad one."""

    data: bytes
    summary: str
    notes: list[str]
    fault: str | None


class Export(Struct, frozen=True, kw_only=True):
    """The form, and who it is for."""

    form: str
    own_format: Format | None
    """The form, if it is a game's own format."""
    player: str | None
    public: bool
    with_secrets: bool
    anonymous: bool
    names: Mapping[str, str]

    def of(self, label: str, report: Report) -> Exported:
        """Raises InvalidLog or UsageError."""
        whole, is_copy = whole_of(label, report), self.anonymous or bool(self.names)
        if self.form != ".html" or is_copy:
            _refuse_if_cut_short(label, report)
        if whole.seeded and not whole.over and self.player is None and not (self.public or self.with_secrets):
            raise UsageError(
                "The game is unfinished, and its log holds hidden cards and the seed of every future draw. "
                "Say who the export is for: --as NAME, --public or --with-secrets."
            )
        match, shown = seen_by(whole, self.player, self.public), report
        keeps_remarks = not (self.anonymous or match.is_view or self.form in LOG_FORMS)
        if is_copy:
            copy = (
                eventcore.anonymous_copy(match)
                if self.anonymous
                else eventcore.renamed_copy(match, self.names)
            )
            # Judged anew, as findings and notes speak of the players by name.
            match, shown = (
                copy,
                replace(eventcore.validate(copy), remarks=report.remarks if keeps_remarks else {}),
            )
        data = self._encode(match, shown)
        if self.own_format:
            _refuse_if_format_distorts(
                label, seen_by(report, self.player, self.public).findings, self.own_format, data
            )
        elif self.form != ".html":
            read_back = eventcore.validate(data)
            _refuse_if_unreadable(label, report, read_back)
            if self.form not in LOG_FORMS:
                _refuse_if_faults_vanish(label, seen_by(report, self.player, self.public).findings, read_back)
        notes = [_ANONYMOUS] if self.anonymous else []
        notes += [_REMARKS if keeps_remarks else _NO_REMARKS] if report.remarks else []
        notes += [_NO_SIGNATURES] if match.keys and self.form not in (*LOG_FORMS, ".html") else []
        caveat = " A view shows only the faults that its viewer can see." if match.is_view else ""
        fault = None if report.ok else f"The verdict on {label} is '{report.verdict}'.{caveat}"
        return Exported(data, self._summary(match), notes, fault)

    def _encode(self, match: Match, report: Report) -> bytes:
        if self.own_format:
            return eventcore.to_format(match, self.form, remarks=report.remarks)
        if self.form == ".html":
            from eventcore_tools.viewer import replay_page

            return replay_page(match, report).encode()
        if self.form == ".txt":
            return eventcore.to_record(match, remarks=report.remarks).encode()
        if self.form == ".csv":
            # Without the byte-order mark, a spreadsheet takes UTF-8 for the local code page.
            return eventcore.to_csv(match, remarks=report.remarks).encode("utf-8-sig")
        return as_log_file(match, packed=self.form.endswith(".gz"))

    def _summary(self, match: Match) -> str:
        count = moves_in_force(match)
        moves = f"{match.game.title}, {count} {plural(count, 'move')}"
        if match.is_view:
            return f"{moves}, as {seen_as(match)}"
        seed = " and the seed" if match.seeded and self.form in LOG_FORMS else ""
        return f"{moves}, with all that was hidden{seed}"


def _refuse_if_cut_short(label: str, report: Report) -> None:
    """Reading stops at a tampered or unreadable line, and what precedes it would pass for a whole game."""
    if report.ok and "rules" not in report.checked:
        raise InvalidLog(
            f"{label} was not judged to its end, so nothing was written. `eventcore validate` says why."
        )
    if stop := next((finding for finding in report.findings if finding.verdict != "illegal"), None):
        advice = "`eventcore validate` says why, and `eventcore repair` mends a log's torn last line."
        raise InvalidLog(
            f"{label}:{stop.line}  {stop.verdict}: a copy would end here and look sound, so nothing was "
            f"written. {advice} An .html page can show the game up to this line.",
            report.findings,
        )


def _refuse_if_faults_vanish(label: str, findings: tuple[Finding, ...], read_back: Report) -> None:
    """A record has no place for a move's consequences, so a log's false ones would be put right unseen."""
    if faults := [finding for finding in findings if not finding.excused]:
        kept = {finding.entry for finding in read_back.findings}
        if lost := next((fault for fault in faults if fault.entry not in kept), None):
            raise InvalidLog(
                f"{label}:{lost.line}  illegal: a typed record would not show this fault ({lost.rule}), "
                "so nothing was written. Export it as .jsonl or .html.",
                findings,
            )


def _refuse_if_format_distorts(label: str, findings: tuple[Finding, ...], own: Format, data: bytes) -> None:
    """A game's own format need not hold rulings. So a fault may come back unexcused, but none may vanish."""
    found = eventcore.validate(game_in(own, data)).findings
    if bad := next((each for each in found if each.verdict != "illegal"), None):
        raise UsageError(f"As {own.name}, {label} would not read back, so nothing was written: {bad.message}")
    kept = {each.rule for each in found}
    if lost := next((each for each in findings if not each.excused and each.rule not in kept), None):
        raise InvalidLog(
            f"{label}:{lost.line}  illegal: {own.name} would not show this fault ({lost.rule}), so nothing "
            "was written. Export it as .jsonl or .html.",
            findings,
        )


def _refuse_if_unreadable(label: str, report: Report, read_back: Report) -> None:
    """A game within the limits of one form may be past those of another."""
    faults = [
        each for each in read_back.findings if each.verdict != "illegal" or (report.ok and not each.excused)
    ]
    if faults:
        raise UsageError(
            f"In this form {label} would not read back, so nothing was written. Choose another form. "
            f"At its line {faults[0].line}: {faults[0].message}"
        )
