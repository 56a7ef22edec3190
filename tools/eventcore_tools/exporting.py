"""One game in the form in which `export` writes it. What would not read back as it is, is refused."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

import eventcore
from eventcore import Match, Report, UsageError, pages
from eventcore.files import game_in
from eventcore.game import Format
from eventcore.pages.matches import counted, moves_in_force, seen_as, shown_to
from eventcore_tools.inputs.outputs import (
    LOG_FORMS,
    as_log_file,
    refuse_if_cut_short,
    refuse_if_judged_otherwise,
)
from eventcore_tools.inputs.sources import whole_of

FORMS = (*LOG_FORMS, ".txt", ".csv", ".html")

_ANONYMOUS = "The copy is anonymous: its hashes are new, and prove nothing about the original."
_WHO = "Say who the export is for: --as NAME, --public or --with-secrets."
_FOR_SPECTATORS = (
    "The game may still go on, so the hands are left out. --as NAME or --with-secrets adds them."
)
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
    own_format: Format | None = None
    """The form, if it is a game's own format."""
    player: str | None = None
    public: bool = False
    with_secrets: bool = False
    anonymous: bool = False
    names: Mapping[str, str] = {}
    components: Mapping[str, Any] | str | None = None

    def of(self, label: str, report: Report) -> Exported:
        """Raises InvalidLog or UsageError."""
        whole, is_copy = whole_of(label, report), self.anonymous or bool(self.names)
        if self.form != ".html" or is_copy:
            refuse_if_cut_short(label, report)
        asked = self.player is not None or self.public or self.with_secrets
        shown = shown_to(report, self.player, self.public, self.with_secrets)
        match, notes = whole_of(label, shown), []
        hides = match is not whole
        if hides and not asked:
            if self.form != ".html":
                raise UsageError(
                    f"The game may still go on, and its hidden cards or its seed would be given away. {_WHO}"
                )
            notes.append(_FOR_SPECTATORS)
        if self.anonymous or self.form in LOG_FORMS:
            shown = replace(shown, remarks={})
        if is_copy:
            match = (
                eventcore.anonymous_copy(match)
                if self.anonymous
                else eventcore.renamed_copy(match, self.names)
            )
            # Judged anew, as findings and notes speak of the players by name.
            shown = replace(shown.on_copy(match), remarks=shown.remarks)
        data = self._encode(match, shown)
        if self.form != ".html":
            shown_again = eventcore.validate(game_in(self.own_format, data) if self.own_format else data)
            refuse_if_judged_otherwise(label, self._name, report, shown_again, hides=hides)
        elif is_copy:
            refuse_if_judged_otherwise(label, "a copy under other names", report, shown, hides=hides)
        notes += [_ANONYMOUS] if self.anonymous else []
        notes += [_REMARKS if shown.remarks else _NO_REMARKS] if report.remarks else []
        notes += [_NO_SIGNATURES] if match.keys and self.form not in (*LOG_FORMS, ".html") else []
        caveat = " A view shows only the faults that its viewer can see." if asked and match.is_view else ""
        fault = None if report.ok else f"The verdict on {label} is '{report.verdict}'.{caveat}"
        return Exported(data, self._summary(match), notes, fault)

    @property
    def _name(self) -> str:
        return (
            self.own_format.name
            if self.own_format
            else "a log"
            if self.form in LOG_FORMS
            else "a typed record"
        )

    def _encode(self, match: Match, report: Report) -> bytes:
        if self.own_format:
            return eventcore.to_format(match, self.form, remarks=report.remarks)
        if self.form == ".html":
            # The report holds only what its reader may see.
            return pages.replay(report, with_secrets=True).encode()
        if self.form == ".txt":
            return eventcore.to_record(match, remarks=report.remarks).encode()
        if self.form == ".csv":
            # Without the byte-order mark, a spreadsheet takes UTF-8 for the local code page.
            return eventcore.to_csv(match, remarks=report.remarks).encode("utf-8-sig")
        return as_log_file(match, packed=self.form.endswith(".gz"))

    def _summary(self, match: Match) -> str:
        moves = f"{match.game.title}, {counted(moves_in_force(match), 'move')}"
        if match.is_view:
            return f"{moves}, as {seen_as(match)}"
        seed = " and the seed" if match.seeded and self.form in LOG_FORMS else ""
        return f"{moves}, with all that was hidden{seed}"
