"""The difference of two games in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from eventcore import Change, Difference, Input, Match, Report, diff, validate
from eventcore.files import one_game
from eventcore.output import spell
from eventcore.pages.blocks import Block, Heading, Line, Table, Tone, line
from eventcore.pages.matches import counted, moves_text, numbered_entry, shown_to, state_of_play

SIDES = ("A", "B")
CAUSES = {
    "header": "they are not the same game with as many players",
    "move": "the moves differ",
    "chance": "chance gave something else",
    "consequences": "the same move has other consequences",
    "ruling": "a ruling changes or ends one of them",
    "length": "one of them stops",
    "missing": "only one of them has this",
}
_LISTED = 50


def compare(
    a: Match | Input,
    b: Match | Input,
    viewer: str | None,
    public: bool,
    with_secrets: bool,
    components: Mapping[str, Any] | str | None,
) -> tuple[Difference, list[Report]]:
    """The difference, and both reports with no more hidden cards than it has."""
    # A stream can be read only once.
    a, b = (each if isinstance(each, Match) else one_game(each) for each in (a, b))
    difference = diff(a, b, viewer=viewer, public=public, with_secrets=with_secrets, components=components)
    reports = [validate(each, components=components) for each in (a, b)]
    wholes = zip(difference.matches, (each.whole for each in reports), strict=True)
    if (
        viewer is None
        and not public
        and any(seen.is_view and whole and not whole.is_view for seen, whole in wholes)
    ):
        return difference, [each.without_secrets() for each in reports]
    return difference, [shown_to(each, viewer, public, with_secrets) for each in reports]


def summary(difference: Difference) -> tuple[str, Tone]:
    if difference.parted_at is None:
        same = "The same game" if difference.same else "The headers differ, but the play is the same"
        return f"{same}: {counted(difference.shared, 'move')} in force.", "good"
    shared = counted(difference.shared, "shared move")
    where = "at the set-up" if difference.parted_at == (0, 0) else f"after {shared}"
    return f"They part {where}: {CAUSES[str(difference.cause)]}.", "bad"


def changes(difference: Difference, width: int | None = None) -> Iterator[Table]:
    """What differs in the headers and the standings. A value that is longer than `width` is cut."""

    def cell(value: object) -> str:
        text = "(none)" if value is None else spell(value)
        return text if width is None or len(text) <= width else f"{text[: width - 3]}..."

    def table(label: str, listed: tuple[Change, ...]) -> Table:
        rows = [[f"{c.player}'s {c.what}" if c.player else c.what, cell(c.a), cell(c.b)] for c in listed]
        return Table(["", *SIDES], rows, label)

    yield table("The headers", difference.header)
    yield table("What that changed", difference.changes)
    if difference.changes_at_end != difference.changes:
        yield table("Where they end", difference.changes_at_end)


def moves_taken_back(match: Match) -> Iterator[str]:
    for first, last in match.taken_back:
        if moves := [n for n in range(first, last + 1) if match.entry(n).seat is not None]:
            yield f"Taken back, and not compared: {moves_text(moves[0], moves[-1])}."


def difference_blocks(paths: tuple[str, str], difference: Difference) -> Iterator[Block]:
    for side, path, match in zip(SIDES, paths, difference.matches, strict=True):
        about = f"{path}: {match.game.title}, entries 0-{match.version}. {state_of_play(match)}"
        yield line((f"{side}  ", "bold"), about)
        yield from (line((f"   {each}", "dim")) for each in moves_taken_back(match))
    yield from (line((note, "warn")) for note in difference.notes)
    yield from (Line(), line(summary(difference)))
    is_played_apart = difference.parted_at is not None and difference.cause != "header"
    if difference.parted_at and is_played_apart:
        yield from _both(difference, difference.parted_at, lacking="no more moves")
    yield from changes(difference, width=60)
    every = difference.differences
    if is_played_apart and (len(every) > 1 or any(each.cause == "missing" for each in every)):
        yield Heading(2, f"Side by side, they have {counted(len(every), 'difference')}")
        for each in every[:_LISTED]:
            yield from (Line(), *_both(difference, (each.a, each.b), lacking="missing"))
        if len(every) > _LISTED:
            yield from (Line(), line((f"{len(every) - _LISTED:,} more are in --json.", "dim")))


def _both(difference: Difference, entries: tuple[int | None, int | None], *, lacking: str) -> Iterator[Line]:
    """An entry of each game, or the words for a game that has none."""
    for side, match, n in zip(SIDES, difference.matches, entries, strict=True):
        entry = line((f"      ({lacking})", "dim")) if n is None else numbered_entry(match, n)
        yield line((f"  {side} ", "bold"), *entry.spans)
