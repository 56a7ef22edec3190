"""Puts the names that an app wants shown in place of the pseudonyms in a log."""

from collections.abc import Mapping
from copy import copy

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UsageError
from eventcore._base.text import name_fault, visible
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore.game import Terms


def people_of(context: MatchContext) -> dict[str, str]:
    """The names that the game finds in `meta`. They come from a file, and are made fit to be shown."""
    given = context.game.people(context.header.meta) if context.game.people else {}
    names = ((player, " ".join(given.get(player, "").split())) for player in context.header.players)
    return {player: visible(name)[: limits.NAME_LENGTH] for player, name in names if name}


def renamed_context(context: MatchContext, names: Mapping[str, str] | None) -> MatchContext:
    """A context for telling and drawing. Its header keeps the log's own names. Raises UsageError."""
    if names is None:
        return context
    shown = copy(context)
    shown.names = tuple(_shown(name, names) for name in context.header.players) + context.variant.extras
    shown.terms = Terms(shown.names, context.variant.vocabulary)
    return shown


def renamed_entry(entry: Entry, names: Mapping[str, str] | None) -> Entry:
    """The entry with its judge, or whoever moved for the player, under their name. Raises UsageError."""
    if names is None:
        return entry
    return replace(
        entry,
        by=entry.by and _shown(entry.by, names),
        ruling=entry.ruling and replace(entry.ruling, by=_shown(entry.ruling.by, names)),
    )


def _shown(name: str, names: Mapping[str, str]) -> str:
    if not isinstance(names, Mapping):
        raise UsageError("Give the names as a dict, from a player's name in the log to the one to show.")
    shown = names.get(name, name)
    if fault := name_fault(shown):
        raise UsageError(f"Names: {fault}.")
    return shown
