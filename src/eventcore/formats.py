"""A game's own file format: what an author builds one from, and writing a match in one."""

from eventcore._match import to_format
from eventcore.game._formats import Excerpt, Format, Step, Transcript, UnreadableLine

__all__ = ["Excerpt", "Format", "Step", "Transcript", "UnreadableLine", "to_format"]
