"""The phrases that the commands and the pages share."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from eventcore import Entry, Match
from eventcore.game import Game, listing
from eventcore.output import spell

if TYPE_CHECKING:
    from eventcore import Difference

# Why two games differ.
CAUSES = {
    "header": "they are not the same game with as many players",
    "move": "the moves differ",
    "chance": "chance gave something else",
    "consequences": "the same move has other consequences",
    "ruling": "a ruling changes or ends one of them",
    "length": "one of them stops",
    "missing": "only one of them has this",
}


def plural(count: int, noun: str) -> str:
    """The noun as it follows that count."""
    return noun if count == 1 else f"{noun}s"


def moves_text(first: int, last: int) -> str:
    return f"move {first}" if first == last else f"moves {first}-{last}"


def state_of_play(match: Match) -> str:
    if not match.over:
        return f"{' and '.join(match.to_move)} to move."
    if match.result_open:
        return "The result is open."
    if match.scores:
        return f"{scores_text(match)}."
    if not match.winners:
        return "The game is over, with no winner."
    return f"{' and '.join(match.winners)} win{'s' if len(match.winners) == 1 else ''}."


def scores_text(match: Match) -> str:
    """Such as "North and South score 420, East and West score -420"."""
    scores = match.scores
    return ", ".join(
        f"{listing(side)} score{'s' * (len(side) == 1)} {scores[side[0]]}" for side in match.sides
    )


def seen_as(view: Match) -> str:
    return f"{view.viewer or 'a spectator'} sees it"


def player_counts(game: Game[Any]) -> str:
    fewest, most = game.players[0], game.players[-1]
    return str(fewest) if fewest == most else f"{fewest} to {most}"


def chosen_options(game: Game[Any], options: Iterable[tuple[str, str]]) -> list[str]:
    """`NAME=VALUE` for each option that is not at its default."""
    defaults = {option.name: option.values[0] for option in game.options}
    return [f"{name}={value}" for name, value in options if value != defaults[name]]


def where_they_part(difference: "Difference") -> str:
    if difference.parted_at == (0, 0):
        return "at the set-up"
    return f"after {difference.shared} shared {plural(difference.shared, 'move')}"


def moves_taken_back(match: Match) -> Iterator[str]:
    for first, last in match.taken_back:
        if moves := [n for n in range(first, last + 1) if match.entry(n).seat is not None]:
            yield f"Taken back, and not compared: {moves_text(moves[0], moves[-1])}."


def what_changed(change: Any) -> str:
    """The name of one of a difference's changes."""
    return f"{change.player}'s {change.what}" if change.player else str(change.what)


def moves_in_force(match: Match) -> int:
    return sum(entry.seat is not None and not entry.leaves for entry in match.entries(in_force=True))


def ends_the_game(entry: Entry) -> bool:
    return entry.ruling is not None and entry.ruling.kind in ("award", "abandon")


def position_text(position: Mapping[str, Any]) -> str:
    """`Match.position` on one line."""
    parts = (
        f"{name} {', '.join(f'{fact} {spell(value)}' for fact, value in given.items())}"
        if isinstance(given, dict)
        else f"{name} {spell(given)}"
        for name, given in position.items()
    )
    return "; ".join(parts)


def timed(time: str | None, sentence: str) -> str:
    return sentence if time is None else f"[{time}] {sentence}"


def entry_text(match: Match, n: int) -> str:
    """The entry in words, with its time if it has one."""
    return timed(match.entry(n).time, match.narrate(n))
