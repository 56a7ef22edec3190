"""What the page can ask for. Each action raises EventcoreError with a sentence for the user, or answers.

An action that changes a file has saved it by the time it answers.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from eventcore import (
    Game,
    Match,
    NotInTheNotes,
    Report,
    RulingKind,
    SetupError,
    UsageError,
    append_ruling,
    explain,
    find_game,
    game_ids,
    pages,
    read_components,
    validate,
)
from eventcore.files import GameText, one_game, split_games
from eventcore.game import Components
from eventcore.output import write_atomically
from eventcore.pages import entries, explanations, html, moves
from eventcore.pages.moves import JsonObject
from eventcore.transcripts import transcribe
from eventcore_tools.desk import screens
from eventcore_tools.desk.folder import Folder, GameFile, Place, check_unchanged, version_of
from eventcore_tools.desk.records import Record
from eventcore_tools.exporting import Export
from eventcore_tools.inputs.sources import whole_of

Index = Annotated[int, Meta(ge=0, le=10**9)]

_LISTED = 25
# A game of more bytes than this is listed without a verdict, as judging it would hold up the list.
_LONGEST_LISTED = 100_000


# Finding a game


def browse(folder: Folder, name: str = "", start: Index = 0) -> JsonObject:
    """The files of a subfolder, or the games of one file, from the one at `start`."""
    path = folder.path(name)
    if path.is_dir():
        found: Iterable[Any] = folder.game_files(name)
        subfolders = [folder.name(each) for each in folder.within(name) if each.is_dir()]
    else:
        found, subfolders = split_games(folder.game_file(name)), []
    some = list(islice(found, start, start + _LISTED + 1))
    if path.is_dir():
        rows = [{"file": folder.name(each), **_about_a_file(each)} for each in some[:_LISTED]]
    else:
        rows = [{"file": name, "number": each.number, **_about_a_game(each)} for each in some[:_LISTED]]
    return {"root": folder.root.name, "folders": subfolders, "rows": rows, "hasMore": len(some) > _LISTED}


def _about_a_file(path: Path) -> JsonObject:
    try:
        game = next(split_games(path))
    except OSError as error:
        return {"about": str(error)}
    return {"about": "Several games", "isList": True} if game.number else _about_a_game(game)


def _about_a_game(game: GameText) -> JsonObject:
    if len(game.content) > _LONGEST_LISTED:
        return {"about": "A long game"}
    if (record := Record.decode(game.content)) and record.pieces:
        return {"about": "Notes with pieces to settle"}
    return screens.summary(validate(game))


def show(
    folder: Folder, place: Place, at: int | None = None, known: str = "", at_a_fault: bool = False
) -> JsonObject:
    """With `at_a_fault`, it shows the first finding that is still open, if there is one."""
    if at_a_fault and place.number is None and next(split_games(folder.game_file(place.file))).number:
        return {"isList": True}
    file = folder.open(place)
    report = validate(file.judged)
    is_settled = not (file.record and file.record.pieces)
    if at_a_fault and is_settled and (match := report.whole):
        at = min((entries.step_of(each, match) for each in report.findings if not each.excused), default=None)
    return screens.game(folder, file, report, at, known)


def counting(folder: Folder, place: Place, at: int) -> str:
    """A faulty move counted out. It takes longer than all the rest of a step, and so is asked for apart."""
    explained = explain(folder.open(place).judged, at)
    return html.render(explanations.reasons(msgspec.structs.replace(explained, rules=())))


# Keeping score


def games(folder: Folder, subfolder: str = "") -> list[JsonObject]:
    """What a new game can be set up with. A game that is installed but broken is left out."""
    found = []
    for id in game_ids():
        with suppress(SetupError):
            game = find_game(id)
            boxes = list(screens.boxes(folder, subfolder, game)) if game.components else None
            about = {"id": id, "title": game.title, "players": list(game.players), "seats": game.seat_names}
            is_made_up = bool(game.components and game.components.stand_in)
            found.append(about | {"options": game.options, "boxes": boxes, "hasStandIn": is_made_up})
    return found


def begin(
    folder: Folder,
    game: str,
    players: list[str],
    options: dict[str, str],
    box: str = "",
    title: str = "",
    subfolder: str = "",
) -> Place:
    """Makes the record of a new game. What it does not state stays open."""
    today = date.today().isoformat()
    record = Record(
        moves.new_record(
            find_game(game), players, options, {"date": today} | ({"title": title} if title else {})
        )
    )
    if box:
        record = record.with_header_line(_box_line(folder, subfolder, find_game(game), box))
    return folder.create(subfolder, f"{game}-{today}", ".txt", record.encode())


def _box_line(folder: Folder, subfolder: str, game: Game[Any], box: str) -> str:
    if box not in (screens.STAND_IN, *screens.boxes(folder, subfolder, game)):
        raise UsageError(f"The folder has no box {box} for {game.title}.")
    return f"{screens.BOX}: " + box.replace("#", "\\u0023")


def notation(folder: Folder, place: Place, move: dict[str, Any]) -> str:
    """How the record writes a move that was put together in a form."""
    return moves.text_of(whole_of(place.file, validate(folder.open(place).judged)), move)


def add(
    folder: Folder, place: Place, lines: list[str], known: str = "", keeps_the_piece: bool = False
) -> JsonObject:
    """Writes the lines down, whatever rule they break, if they can be read.

    If they call for a card that was turned up, nothing is saved yet, and the answer only `asks` for it.
    """
    file, record = _to_edit(folder, place)
    longer = record.with_lines(lines, keeps_the_piece=keeps_the_piece)
    if longer.pieces and not keeps_the_piece:
        # With this piece settled, those after it may have a place too.
        longer = longer.with_text(transcribe(file.with_text(longer.text)).text)
    edited = file.edited(longer)
    report = validate(edited.judged)
    if lines and report.unnoted:
        return {"asks": screens.unnoted(report)}
    above = record.settled.removesuffix("\n").count("\n") + 1
    for finding in report.findings:
        if finding.is_damage and above < finding.line <= above + len(lines):
            raise UsageError(finding.message)
    file.save(edited)
    return screens.game(folder, edited, report, None, known)


def undo(folder: Folder, place: Place) -> JsonObject:
    """Removes the last line, and with a card that was turned up also its move."""
    file, record = _to_edit(folder, place)
    shorter = record
    while before := shorter.without_last_statement():
        shorter, edited = before, file.edited(before)
        if not (report := validate(edited.judged)).unnoted or report.whole is None:
            file.save(edited)
            removed = record.text[len(shorter.text) :].strip("\n").split("\n")
            return screens.game(folder, edited, report, None) | {"removed": removed}
    raise UsageError("There is no entry to take back.")


def rewrite(folder: Folder, place: Place, text: str, at: int | None = None) -> JsonObject:
    file, record = _to_edit(folder, place)
    return _saved(folder, file, record.with_text(text), at)


def answer(folder: Folder, place: Place, key: str, value: str, at: int) -> JsonObject:
    """Settles what a finding `depends_on`, with a line in the record's header."""
    file, record = _to_edit(folder, place)
    match = whole_of(place.file, validate(file.judged))
    if key == screens.BOX:
        line = _box_line(folder, folder.name(file.path.parent), match.game, value)
    elif key == screens.FIRST_PLAYER and value in match.players:
        line = _players_line(match, value, record)
    elif any(option.name == key and value in option.values for option in match.game.options):
        line = f"{key}: {value}"
    else:
        raise UsageError("That is no answer to the question.")
    return _saved(folder, file, record.with_header_line(line), at)


def _players_line(match: Match, first: str, record: Record) -> str:
    """The same players clockwise, from that one."""
    if any(f"@{seat + 1}" in record.text for seat in range(len(match.names))):
        raise UsageError(
            "The record names players by number, which another order would change. Edit its text."
        )
    seat = match.players.index(first)
    header = moves.new_record(match.game, match.players[seat:] + match.players[:seat], match.options, {})
    return next(line for line in header.split("\n") if line.startswith("players:"))


def _to_edit(folder: Folder, place: Place) -> tuple[GameFile, Record]:
    file = folder.open(place, to_change=True)
    if file.record is None:
        raise UsageError(f"{place.file} is no plain record of one game, and is not edited. Work on a copy.")
    return file, file.record


def _saved(folder: Folder, file: GameFile, record: Record, at: int | None) -> JsonObject:
    file.save(edited := file.edited(record))
    return screens.game(folder, edited, validate(edited.judged), at)


# Reading notes


def notes_in(folder: Folder, place: Place) -> bytes:
    file = folder.open(place)
    return file.game.content if file.game.number or file.game.member else file.data


def read_notes(
    folder: Folder, notes: bytes, game: str | None, players: list[str], subfolder: str
) -> JsonObject:
    """The transcript, as it would be with the subfolder's box. Nothing is saved."""
    source = replace(one_game(notes), file=str(folder.path(subfolder) / "notes.txt"))
    try:
        transcript = transcribe(source, game=game, players=players or None)
    except NotInTheNotes as error:
        raise UsageError(f"{error.cause} Fill that in below the notes.") from None
    return {"text": transcript.text, "isComplete": transcript.complete}


def keep_notes(folder: Folder, notes: bytes, game: str | None, players: list[str], subfolder: str) -> Place:
    text = read_notes(folder, notes, game, players, subfolder)["text"]
    return folder.create(subfolder, f"notes-{date.today().isoformat()}", ".txt", text.encode())


# Ruling


def copy(folder: Folder, place: Place) -> Place:
    """Saves the game as a record of its own, which can be edited."""
    file = folder.open(place)
    return _copied(folder, file, validate(file.game), ".txt")


def _copied(folder: Folder, file: GameFile, report: Report, suffix: str) -> Place:
    written = Export(form=suffix, with_secrets=True).of(file.place.file, report)
    stem = (
        f"{file.path.name.partition('.')[0]}-{f'game-{file.place.number}' if file.place.number else 'copy'}"
    )
    return folder.create(folder.name(file.path.parent), stem, suffix, written.data)


def rule(
    folder: Folder,
    place: Place,
    kind: RulingKind | Literal["settle"],
    by: str,
    reason: str,
    target: int | str | list[str] | None = None,
    facts: dict[str, str] | None = None,
    penalty: int | None = None,
) -> JsonObject:
    """Appends a ruling: to a copy, if the file has no place for one."""
    file = folder.open(place, to_change=True)
    how: dict[str, Any] = {"by": by, "reason": reason, "facts": facts, "penalty": penalty}
    if file.game.member or file.game.format:
        report = validate(file.game)
        match = whole_of(place.file, report)
        # A ruling that is refused must leave no copy behind. Only a log keeps who sat in each seat.
        match.with_ruling(kind, target, **how)
        file = folder.open(_copied(folder, file, report, ".jsonl" if match.people else ".txt"))
    append_ruling(file.game.path or file.path, kind, target, **how)
    return show(folder, file.place)


def decision(folder: Folder, place: Place, *, with_secrets: bool) -> str:
    game = folder.open(place).game
    return pages.decision(game, label=game.path or place.file, with_secrets=with_secrets)


# Describing a box


def box(folder: Folder, game: str, subfolder: str = "") -> JsonObject:
    """The folder's box for the game, or else the game's own as a template."""
    path, own = _box_file(folder, subfolder, game)
    data = path.read_bytes() if path.exists() else b""
    # The comment at the top of a template says how to use it without the desk.
    template = re.sub(r"\A(#.*\n)+\n", "", Path(own.path).read_text(encoding="utf-8"))
    text = data.decode("utf-8-sig", errors="replace") or template
    return {"file": path.name, "text": text, "version": version_of(data), "isKept": bool(data)}


def draw_box(folder: Folder, game: str, text: str) -> JsonObject:
    """What the text describes, and where that departs from the rulebook. Raises SetupError."""
    _, own = _box_file(folder, "", game)
    match = screens.opening(find_game(game), read_components(text.encode())).view(None)
    typed = msgspec.convert(match.components, own.form)
    return {
        "board": html.board(match.drawing(), match),
        "picture": own.picture(typed) if own.picture else "",
        "departures": list(own.doubts(typed)) if own.doubts else [],
        "standIn": match.stand_in,
    }


def keep_box(folder: Folder, game: str, text: str, version: str, subfolder: str = "") -> JsonObject:
    draw_box(folder, game, text)
    path, _ = _box_file(folder, subfolder, game)
    old = path.read_bytes() if path.exists() else b""
    check_unchanged(path.name, old, version)
    write_atomically(path, text.encode())
    return box(folder, game, subfolder)


def _box_file(folder: Folder, subfolder: str, id: str) -> tuple[Path, Components]:
    game = find_game(id)
    if game.components is None:
        raise UsageError(f"{game.title} has no box to describe.")
    return folder.path(str(Path(subfolder, f"{game.id}.toml"))), game.components


ACTIONS: tuple[Callable[..., object], ...] = (
    *(browse, show, counting),
    *(games, begin, notation, add, undo, rewrite, answer),
    *(notes_in, read_notes, keep_notes),
    *(copy, rule),
    *(box, draw_box, keep_box),
)
