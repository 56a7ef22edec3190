"""What the page shows of a game, as plain values. Those from `eventcore.pages` are HTML, and escaped."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from eventcore import EventcoreError, Finding, Game, Match, Report, read_components
from eventcore.game import listing
from eventcore.output import moments
from eventcore.pages import entries, findings, html, matches, moves
from eventcore.pages.blocks import Callout, line
from eventcore.pages.moves import JsonObject
from eventcore_tools.desk.folder import Folder, GameFile

FIRST_PLAYER, BOX, LAYOUT, STAND_IN = "first player", "components", "layout", "stand-in"

_MEANINGS = {
    "valid": "Valid: nothing was left unseen, and no fault is open.",
    "consistent": "Consistent: not every card or move was seen, and no fault is open in those that were.",
    "undecided": "Undecided: a finding rests on a question. Nobody is blamed until it is answered.",
    "illegal": "Illegal: a rule was broken, and that is still open.",
    "tampered": "Tampered: the log was changed after it was written.",
    "unreadable": "Unreadable: a line cannot be read, so nothing is judged from there on.",
}
# A ruling goes into a copy, and a copy has one layout, which would answer the question on a guess.
_ABOUT_THE_LAYOUT = Callout(
    "warn",
    line("This game cannot be ruled on until that is answered."),
    [
        line("correct the file in a text editor, and come back to this page.", label="If yes"),
        line("go back, enter the game with Keep score, and rule on that record.", label="If no"),
    ],
)


def summary(report: Report) -> JsonObject:
    """A game in a list."""
    match = report.whole
    if match is None:
        return {"about": report.findings[0].message, "verdict": entries.verdict_tag(report.verdict)}
    length = matches.counted(matches.moves_in_force(match), "move")
    players = listing(matches.labelled(match, match.players))
    about = " \N{MIDDLE DOT} ".join((match.game.title, *matches.titles(match)[:1], players, length))
    return {"about": about, "verdict": entries.verdict_tag(report.verdict)}


def game(folder: Folder, file: GameFile, report: Report, at: int | None, known: str = "") -> JsonObject:
    """The game at one step: entry `at`, or by default the last.

    `known` is the `key` of the rows that the page has. If they still hold, only later rows are sent, which
    keeps the answer to a tap as quick late in a game as early.
    """
    record, match = file.record, report.whole
    screen: JsonObject = {
        "place": file.place,
        "text": record and record.text,
        "piece": record and record.piece,
        "verdict": entries.verdict_tag(report.verdict),
        "unnoted": unnoted(report),
        "mayBeNotes": not (file.game.is_log or file.game.format)
        and any(each.is_damage for each in report.findings),
    }
    if record and record.piece is not None:
        screen["verdict"] = html.span("tag", f"{matches.counted(record.pieces, 'piece')} to settle")
    if match is None:
        faults = html.render(findings.callout(each, None) for each in report.findings)
        return screen | {"faults": faults, "line": report.findings[0].line}

    report = replace(report, findings=tuple(findings.without_advice(each, match) for each in report.findings))
    beyond = [each for each in report.findings if findings.is_past_the_end(each, match)]
    last = match.version + bool(beyond)
    at = last if at is None else max(0, min(at, last))
    first, badges = _first_new_row(report, match, known), entries.badges(match)
    new = list(moments(report, min(first, match.version)))
    rows = [(each.heading, entries.row(each, report, badges)) for each in new if each.entry.n >= first]
    seats, is_judged = entries.seat_labels(match), not any(each.is_damage for each in report.findings)
    if at > match.version:
        step = entries.step_past_the_end(beyond, match)
    else:
        step = entries.step(new[-1] if at == match.version else next(moments(report, at)), report, seats)
    here = [each for each in report.findings if entries.step_of(each, match) == at]
    is_in_doubt = any(LAYOUT in each.depends_on for each in report.findings)
    if is_in_doubt and here:
        step["faults"] += html.render([_ABOUT_THE_LAYOUT])
    screen |= {
        "at": at,
        "last": last,
        "step": step,
        "marks": entries.marks_card(report),
        "notes": entries.notes(report),
        "result": entries.result(new[-1], report),
        "meaning": _MEANINGS[report.verdict],
        "rows": {"first": first, "rows": rows, "key": _key(report, match, match.version)},
        "line": here[0].line if here else None,
        "hasCounting": at <= match.version and any(not each.is_damage for each in here),
        "questions": list(_questions(folder, file, match, here)),
        "rulings": _rulings(match, at, here) if is_judged and not (match.is_view or is_in_doubt) else None,
        "mayCopy": not is_in_doubt,
    }
    if not first:
        screen["table"] = _table(match)
    if record and at == last:
        may_move = not beyond and new[-1].stopped_at is None
        screen["turn"] = {
            "prompt": (match.prompt() or "The game is over.") if may_move else "Judging has stopped.",
            "movers": [(match.names.index(n), moves.legal(match, n)) for n in match.to_move if may_move],
            "piles": [
                {fact: len(value) for fact, value in facts.items() if isinstance(value, list)}
                for facts in match.standings().values()
            ],
            "mayAdd": is_judged,
            "mayUndo": record.piece is None and record.without_last_statement() is not None,
        }
    return screen


def unnoted(report: Report) -> JsonObject | None:
    """The card or number that the record must give next, and the start of the line that gives it."""
    if (lacking := report.unnoted) is None:
        return None
    match = report.whole
    name = moves.record_names(match)[lacking.seat] if match else f"@{lacking.seat + 1}"
    items = moves.labelled(match, lacking.values) if match else [(each, each) for each in lacking.values]
    return {"player": lacking.player, "line": f"{name} {lacking.verb}", "items": items}


def boxes(folder: Folder, subfolder: str, game: Game[Any]) -> Iterator[str]:
    """The name of each components file there with which the game can be played."""
    for path in folder.within(subfolder):
        if path.suffix == ".toml" and path.is_file():
            with suppress(EventcoreError):
                opening(game, read_components(path))
                yield path.name


def opening(game: Game[Any], components: dict[str, Any]) -> Match:
    """A game with that box, just dealt. Raises SetupError."""
    return Match.new(game, matches.default_names(game), seed="check", components=components)


def _key(report: Report, match: Match, n: int) -> str:
    """It stands for all that the rows up to that entry show, unless a later ruling marks one of them."""
    found = tuple(each for each in report.findings if entries.step_of(each, match) <= n)
    remarks = tuple(each for each in report.remarks.items() if each[0] <= n)
    return f"{n} {match.entry(n).hash} {hash((found, remarks))}"


def _first_new_row(report: Report, match: Match, known: str) -> int:
    number = known.partition(" ")[0]
    n = int(number) if number.isdecimal() and len(number) < 10 else match.version + 1
    holds = n <= match.version and known == _key(report, match, n)
    return n + 1 if holds and not any(entry.ruling for entry in match.entries(after=n)) else 0


def _table(match: Match) -> JsonObject:
    """What stays the same from one move to the next."""
    standings = match.standings()[match.players[0]]
    return {
        "game": match.game.id,
        "title": match.game.title,
        "names": match.names,
        "labels": matches.labelled(match, match.names),
        "players": len(match.players),
        "recordNames": moves.record_names(match),
        "kinds": moves.kinds(match),
        "cards": moves.cards(match),
        "facts": [fact for fact, value in standings.items() if isinstance(value, int | str)],
    }


def _rulings(match: Match, at: int, here: list[Finding]) -> JsonObject:
    """Which rulings fit this step. Whether one is allowed is for the library to say."""
    faults = [each for each in here if not each.excused]
    is_an_entry = at <= match.version
    earlier = (n for n in range(at - 1, -1, -1) if match.is_in_force(n))
    return {
        "isDue": bool(faults),
        "about": matches.in_a_sentence(match.entry(at)) if is_an_entry else None,
        "stand": is_an_entry and bool(faults) and all(each.can_stand for each in faults),
        "settle": any(each.rule in match.game.settlements for each in faults),
        "backTo": next(earlier, None) if is_an_entry and match.is_in_force(at) else None,
    }


def _questions(folder: Folder, file: GameFile, match: Match, here: list[Finding]) -> Iterator[JsonObject]:
    """What the findings leave open. Each answer is a value and its label. Without any, edit the text."""
    options = {each.name: each for each in match.game.options}
    for key in dict.fromkeys(key for each in here if not each.excused for key in each.depends_on):
        answers: list[tuple[str, str]] = []
        if key == BOX:
            own = boxes(folder, str(Path(folder.name(file.path)).parent), match.game)
            asked, answers = (
                "Which box was used?",
                [*((name, name) for name in own), (STAND_IN, "The stand-in, as drawn here")],
            )
        elif key == FIRST_PLAYER and match.version:
            name = match.names[match.entry(1).seat or 0]
            asked, answers = "Who began?", [(name, f"{name} began")]
        elif key in options:
            asked, answers = options[key].text or key, [(value, value) for value in options[key].values]
        else:
            asked = "The record must say more."
        yield {"key": key, "asked": asked, "answers": answers}
