"""A match in words: its title, its set-up, its entries and its position."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from pathlib import PureWindowsPath
from typing import Any

from eventcore import Entry, Match, Report, UsageError
from eventcore._base.colours import colour_names
from eventcore.game import Game, Rule, listing
from eventcore.output import Moment, spell
from eventcore.pages.blocks import Exhibit, Line, Span, Table, line

_TITLE_LINES = 5
# The engine's limit for a name.
_LABEL_LENGTH = 64
# The members of `meta` that a title, a note or a finding tells.
_TOLD_ELSEWHERE = ("title", "copy", "misstated", "doubted", "reorderable")


def plural(count: int, noun: str) -> str:
    """The noun as it follows that count."""
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(count, noun)}"


def moves_text(first: int, last: int) -> str:
    return f"move {first}" if first == last else f"moves {first}-{last}"


def player_counts(game: Game[Any]) -> str:
    fewest, most = game.players[0], game.players[-1]
    return str(fewest) if fewest == most else f"{fewest} to {most}"


def in_prose(rule: Rule) -> str:
    """The rule and our ruling on it, for a reader who needs no id."""
    return rule.text[:1].upper() + rule.text[1:] + (f" (Our ruling: {rule.ruling})" if rule.ruling else "")


def default_names(game: Game[Any], count: int | None = None, *, colours: bool = False) -> list[str]:
    """Its `seat_names`, or else colours: that many, or the fewest that it allows. Raises UsageError."""
    if count is not None and count not in game.players:
        raise UsageError(f"{game.title} is for {player_counts(game)} players, not {count}.")
    count = count or game.players[0]
    return colour_names(count) if colours or count > len(game.seat_names) else [*game.seat_names[:count]]


def file_name(label: str) -> str:
    """What is left of a game's path or address without the folders, which are nobody else's business."""
    return PureWindowsPath(label.replace("/#", "#")).name


def file_names(a: str, b: str) -> tuple[str, str]:
    """The files' names. Where those are equal, each has the nearest folder in which the paths differ."""
    name = file_name(a)
    if name != file_name(b):
        return name, file_name(b)
    folders = zip_longest(*(PureWindowsPath(each).parts[::-1] for each in (a, b)), fillvalue="")
    ours, theirs = next((pair for pair in folders if pair[0] != pair[1]), ("", ""))
    return f"{name} in {ours}" if ours else name, f"{name} in {theirs}" if theirs else name


def labels(match: Match) -> dict[str, str]:
    """How each seat is shown: "Red (North)" if the file says who sat there, and else by its own name.

    The seat stays in sight because flags and findings use it, and because two people may share a name.
    """
    named = {
        seat: f"{person[: _LABEL_LENGTH - len(f' ({seat})')]} ({seat})"
        for seat, person in match.people.items()
    }
    return {name: named.get(name, name) for name in match.names}


def labelled(match: Match, names: Iterable[str]) -> list[str]:
    shown = labels(match)
    return [shown[name] for name in names]


def narration(match: Match, n: int | None = None) -> str:
    """An entry in words, with the seats under their `labels`. A judge keeps their own name."""
    ruling = match.entry(match.version if n is None else n).ruling
    is_named = match.people and not (ruling and ruling.by in match.names)
    return match.narrate(n, names=labels(match) if is_named else None)


def who_is(match: Match | None, seat: str | None) -> Iterator[Line]:
    if match and seat and (person := match.people.get(seat)):
        yield line(f"{seat} is {person.removesuffix('.')}.")


def shown_to(
    report: Report, viewer: str | None = None, public: bool = False, with_secrets: bool = False
) -> Report:
    """The report as it was asked for, or else without its secrets if the game may go on.

    A view was made for its holder, and stays as it is.
    """
    if (viewer is not None) + public + with_secrets > 1:
        raise UsageError("Ask for only one of a player's view, the public one and the secrets.")
    if viewer is not None or public:
        return report.view(viewer)
    whole = report.whole
    hides = whole and whole.may_go_on and not (whole.is_view or with_secrets)
    return report.without_secrets() if hides else report


def seen_as(view: Match) -> str:
    return f"{view.viewer or 'a spectator'} sees it"


def introduction(match: Match) -> Iterator[Line]:
    yield from (line((title, "bold")) for title in titles(match))
    seen = f", as {seen_as(match)}" if match.is_view else ""
    yield line((match.game.title, "bold"), f" with {', '.join(labels(match).values())}{seen}")
    yield from map(line, setup(match))


def titles(match: Match) -> list[str]:
    title = match.meta.get("title")
    lines = title.split("\n") if isinstance(title, str) else []
    return lines[:_TITLE_LINES] + ["\u2026"] * (len(lines) > _TITLE_LINES)


def occasion(match: Match) -> Iterator[str]:
    """What else the header says, such as the event and the date. The players are named elsewhere."""
    for name, value in match.meta.items():
        if isinstance(value, str) and name not in _TOLD_ELSEWHERE and name.title() not in match.people:
            yield f"{name.capitalize()}: {value.removesuffix('.')}."


def setup(match: Match) -> Iterator[str]:
    """What differs from the usual game."""
    if chosen := chosen_options(match.game, sorted(match.options.items())):
        yield f"Options: {', '.join(chosen)}."
    if match.position:
        given = (f"{name} {_facts(facts)}" for name, facts in match.position.items())
        yield f"From a position: {'; '.join(given)}."
    if match.stand_in:
        yield match.stand_in


def _facts(facts: Any) -> str:
    if isinstance(facts, Mapping):
        return ", ".join(f"{fact} {spell(value)}" for fact, value in facts.items())
    return spell(facts)


def chosen_options(game: Game[Any], options: Iterable[tuple[str, str]]) -> list[str]:
    """`NAME=VALUE` for each option that is not at its default."""
    defaults = {option.name: option.values[0] for option in game.options}
    return [f"{name}={value}" for name, value in options if value != defaults[name]]


def moves_in_force(match: Match) -> int:
    return sum(entry.seat is not None and not entry.leaves for entry in match.entries(in_force=True))


def ends_the_game(entry: Entry) -> bool:
    return entry.ruling is not None and entry.ruling.kind in ("award", "abandon")


def entry_name(entry: Entry) -> str:
    if not entry.n:
        return "Set-up"
    return f"{'Ruling' if entry.ruling else 'Entry' if entry.leaves else 'Move'} {entry.n}"


def in_a_sentence(entry: Entry) -> str:
    return entry_name(entry).lower() if entry.n else "the set-up"


def timed(time: str | None, sentence: str) -> str:
    return sentence if time is None else f"[{time}] {sentence}"


def numbered_entry(match: Match, n: int) -> Line:
    text = timed(match.entry(n).time, narration(match, n))
    sentence: Span = text if match.is_in_force(n) else (f"(taken back) {text}", "dim")
    return line((f"{n:>4}  ", "dim"), sentence)


def stamp(moment: Moment) -> str:
    """When an entry was made, and who signed it."""
    return ", ".join(filter(None, (moment.entry.time, moment.signing)))


def position(match: Match, caption: str = "") -> Exhibit:
    left = [line(f"Left the game: {', '.join(match.left)}.")] if match.left else []
    return Exhibit(caption, match, standings(match), [*left, line((state_of_play(match), "bold"))])


def standings(match: Match, *, seen_only: bool = False) -> Table:
    """A row for each seat. With `seen_only`, a fact that is unseen for all has no column."""
    held = match.standings()
    facts = dict.fromkeys(
        fact for each in held.values() for fact, value in each.items() if not seen_only or _is_seen(value)
    )
    shown = labels(match)
    rows = [[shown[name], *(spell(each.get(fact, "")) for fact in facts)] for name, each in held.items()]
    return Table(["player", *facts], rows if facts else [])


def _is_seen(fact: object) -> bool:
    return any(fact) if isinstance(fact, list) else fact is not None


def state_of_play(match: Match) -> str:
    if not match.over:
        return f"{listing(labelled(match, match.to_move))} to move."
    if match.result_open:
        return "The result is open."
    if match.scores:
        return f"{scores_text(match)}."
    if not match.winners:
        return "The game is over, with no winner."
    return f"{listing(labelled(match, match.winners))} win{'s' if len(match.winners) == 1 else ''}."


def scores_text(match: Match) -> str:
    """Such as "North and South score 420, East and West score -420"."""
    scores = match.scores
    return ", ".join(
        f"{listing(labelled(match, side))} score{'s' * (len(side) == 1)} {scores[side[0]]}"
        for side in match.sides
    )
