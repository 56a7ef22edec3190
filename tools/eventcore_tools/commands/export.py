import gzip
from typing import Annotated

import typer

import eventcore
from eventcore import Finding, InvalidLog, Match, Report, UsageError
from eventcore.output import write_atomically
from eventcore_tools.console.terminal import complain, say
from eventcore_tools.console.wording import moves_in_force, plural, seen_as
from eventcore_tools.inputs.arguments import As, Force, GameFile, Public
from eventcore_tools.inputs.outputs import refuse_to_overwrite
from eventcore_tools.inputs.sources import label_of, read_game
from eventcore_tools.inputs.viewpoints import seen_by

EXAMPLE = "eventcore export replays/peng-photo-finish.jsonl -o game.html"

_FORMS = (".jsonl", ".jsonl.gz", ".txt", ".csv", ".html")


def command(
    file: GameFile,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="OUT", help=f"The file to write: {', '.join(_FORMS)}.")
    ],
    player: As = None,
    public: Public = False,
    with_secrets: Annotated[
        bool, typer.Option("--with-secrets", help="Keep all that is hidden, even in an unfinished game.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a game as a log, a typed record, a spreadsheet or a web page."""
    form = next((form for form in _FORMS if output.lower().endswith(form)), None)
    if form is None:
        raise UsageError(
            f"The name of the output gives its form, and must end in one of {', '.join(_FORMS)}."
        )
    choices = (player is not None) + public + with_secrets
    if choices > 1:
        raise UsageError("Give only one of --as, --public and --with-secrets.")
    refuse_to_overwrite(file, output, force=force)
    report, whole = read_game(file)
    if form != ".html":
        _refuse_if_cut_short(label_of(file), report)
    if whole.seeded and not whole.over and not choices:
        raise UsageError(
            "The game is unfinished, and its log holds hidden cards and the seed of every future draw. "
            "Say who the export is for: --as NAME, --public or --with-secrets."
        )
    match = seen_by(whole, player, public)
    data = _encode(form, match, report)
    if form in (".txt", ".csv"):
        _refuse_if_faults_vanish(label_of(file), seen_by(report, player, public).findings, data)
    write_atomically(output, data)
    say(f"Wrote {output}: {_contents(form, match)}.")
    if not report.ok:
        caveat = " A view shows only the faults that its viewer can see." if match.is_view else ""
        complain(f"The verdict on {label_of(file)} is '{report.verdict}'.{caveat}")


def _encode(form: str, match: Match, report: Report) -> bytes:
    if form == ".html":
        from eventcore_tools.viewer import replay_page

        return replay_page(match, report).encode()
    if form == ".txt":
        return eventcore.to_record(match).encode()
    if form == ".csv":
        # Without the byte-order mark, a spreadsheet takes UTF-8 for the local code page.
        return eventcore.to_csv(match).encode("utf-8-sig")
    return gzip.compress(match.dumps(), 6, mtime=0) if form == ".jsonl.gz" else match.dumps()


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


def _refuse_if_faults_vanish(label: str, findings: tuple[Finding, ...], record: bytes) -> None:
    """A record has no place for a move's consequences, so a log's false ones would be put right unseen."""
    if faults := [finding for finding in findings if not finding.excused]:
        kept = {finding.entry for finding in eventcore.validate(record).findings}
        if lost := next((fault for fault in faults if fault.entry not in kept), None):
            raise InvalidLog(
                f"{label}:{lost.line}  illegal: a typed record would not show this fault ({lost.rule}), "
                "so nothing was written. Export it as .jsonl or .html.",
                findings,
            )


def _contents(form: str, match: Match) -> str:
    count = moves_in_force(match)
    moves = f"{match.game.title}, {count} {plural(count, 'move')}"
    if match.is_view:
        return f"{moves}, as {seen_as(match)}"
    seed = " and the seed" if match.seeded and form.startswith(".jsonl") else ""
    return f"{moves}, with all that was hidden{seed}"
