"""Finds what a record's header would say: the game, the players in their order, and any options."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from eventcore._base.errors import NotInTheNotes, SetupError
from eventcore._base.text import Words, caseless, listing
from eventcore._log.context import MatchContext, new_context
from eventcore._log.registry import find_game, game_ids
from eventcore._log.source import GameText
from eventcore._records.fields import box_in, game_named, with_fewest_players
from eventcore._records.word_list import ARTICLES, phrases_of, without_articles
from eventcore.game import Game
from eventcore.game._game import WINS
from eventcore.transcripts._pieces import cut
from eventcore.transcripts._sentences import GROUPS, without_labels

_COLOURS = {"red", "blue", "green", "yellow", "white", "black", "orange", "purple", "pink", "brown", "grey"}
# These are neither a name nor the telling word of a title.
_COMMON_WORDS = {
    *(*ARTICLES, *GROUPS, "show", "game", "round", "turn", "in", "of", "it", "that", "this", "then", "and"),
    *("but", "so", "who", "which", "they", "he", "she", "we", "i", "no", "not", "now", "again"),
    *("when", "after", "next", "just", "only", "is", "was", "has", "had", "tie", "cards", "note", "notes"),
}
_WORD = re.compile(r"[^\W\d_]+|\d+")
# The game, the players and the options are looked for in so many lines.
_LINES = 200


def setting_of(
    notes: GameText, lines: list[str], game_id: str | None, players: Sequence[str] | None
) -> dict[str, Any]:
    """The arguments for `new_context`. Raises UsageError or SetupError."""
    lines = [line[:1000] for line in lines if line.strip()][:_LINES]
    typed = [without_articles(tuple(_WORD.findall(caseless(line).replace("'s", "")))) for line in lines]
    game = game_named(game_id) if game_id else _game_in(typed)
    components = box_in(game, "", notes, [])
    setting: dict[str, Any] = {"game": game, "seed": None, "components": components}
    fewest = with_fewest_players(game, components)
    if not players:
        names = _names_in(fewest, lines)
        if len(names) not in game.players:
            seen = f"The notes seem to name {listing(names)}." if names else "The notes name nobody."
            raise NotInTheNotes(seen, "Give the players in their order, as in --players Red,Blue.")
        players = _in_order_of_play(new_context(players=names, **setting), lines)
    return setting | {"players": players, "options": _options_in(fewest, typed)}


def _game_in(typed: list[Words]) -> Game[Any]:
    """The game whose title the notes have the most words of or, failing that, whose word list."""
    present, scores = {word for line in typed for word in line}, Counter[str]()
    for id in game_ids():
        with suppress(SetupError):
            title = {*_WORD.findall(caseless(f"{id} {find_game(id).title}"))} - _COMMON_WORDS
            scores[id] = len(title & present)
    for id in () if scores.total() else scores:
        variant = with_fewest_players(find_game(id)).variant
        claims = (each for line in typed for each in phrases_of(variant).find(line))
        scores[id] = sum(3 * len(each.places) for each in claims if {*each.said.facts} - {WINS})
        scores[id] += sum(word in variant.cards for line in typed for word in line)
    best = scores.most_common(2)
    if not best or not best[0][1] or best[0][1] in (count for _, count in best[1:]):
        raise NotInTheNotes(
            "The notes do not show the game.", f"Name it with --game: {listing(scores, 'or')}."
        )
    return find_game(best[0][0])


def _names_in(fewest: MatchContext, lines: list[str]) -> list[str]:
    """The colours and their initials, or else the words that most often begin a move."""
    extras = {caseless(name) for name in fewest.variant.extras}
    colours = Counter(word.title() for word in _WORD.findall(caseless(" ".join(lines))) if word in _COLOURS)
    movers = Counter(name for line in lines for name in _movers(fewest, line) if caseless(name) not in extras)
    often = [name for name, times in movers.items() if 3 * times > max(movers.values())]
    capitals = Counter(re.findall(r"\b[A-Z](?=\d|\b)", " ".join(lines)))
    capitals.update(re.findall(r"(?<=\b[A-Z][,;/\t])[A-Z]\b", " ".join(lines)))  # Once is enough in a list.
    initials = {name[0].upper() for name in _COLOURS} - {name[0].upper() for name in (*colours, *extras)}
    initials &= movers.keys() if len(colours) > 1 else initials  # Beside full names, a `W` may be for "won".
    letters = {each: n for each, n in capitals.items() if each in initials and n + movers[each] > 1}
    by_colour = colours + Counter(letters)
    others = sum(movers[name] for name in often if name not in by_colour and len(name) > 1)
    return [*by_colour] if by_colour.total() > others and len(by_colour) > 1 else often


def _movers(fewest: MatchContext, line: str) -> Iterator[str]:
    """Each word that opens a clause in which a number or a word of the word list follows."""
    phrases = phrases_of(fewest.variant)
    for clause in re.split(r"[.;/!]|, | and |  (?=\w)|(?<=\d) (?=[A-Z])", without_labels(line)):
        typed = _WORD.findall(re.sub(r"(?i)^[\W\d]*(?:then |next )?", "", clause)) or [""]
        first, word = typed[0], caseless(typed[0])
        follows = any(caseless(each) in phrases.own_words or each.isdigit() for each in typed[1:5])
        is_common = word in (*_COMMON_WORDS, *phrases.own_words) or phrases.value_of(word)
        may_be_a_name = (line.islower() or not first.islower()) and (
            not is_common or first in ascii_uppercase
        )
        if follows and may_be_a_name:
            yield first.title() if first.islower() or first.isupper() else first


def _in_order_of_play(context: MatchContext, lines: list[str]) -> list[str]:
    seats = [piece.seat for block in cut(context, lines) for piece in block if piece.said]
    order = dict.fromkeys((*seats, *range(context.variant.players)))
    return [context.names[seat] for seat in order if seat is not None and seat < context.variant.players]


def _options_in(fewest: MatchContext, typed: list[Words]) -> dict[str, str]:
    """Those of which the notes give just one value: beside its name, or in a phrase for `NAME=VALUE`."""
    phrases, text = phrases_of(fewest.variant), " ".join(word for line in typed for word in ("", *line, ""))
    claims = (each.said for line in typed for each in phrases.find(line))
    said = {fact for each in claims if each.value for fact in each.facts}
    options = {}
    for option in fewest.game.options:
        name = " ".join(_WORD.findall(option.name))
        given = {each for each in option.values if f" {name} {each} " in text or f" {each} {name} " in text}
        given |= {each for each in option.values if f"{option.name}={each}" in said}
        if len(given) == 1 and option.name not in phrases.own_words:
            options[option.name] = given.pop()
    return options
