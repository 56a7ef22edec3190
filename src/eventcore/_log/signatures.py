"""Who made an entry, what they sign, and whether they did."""

from msgspec import UNSET

from eventcore._base import ed25519
from eventcore._base.json import canonical
from eventcore._base.text import caseless
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, OlderEntry, as_logged
from eventcore._log.views import hides_move


def author_of(context: MatchContext, entry: Entry) -> str | None:
    """The judge of a ruling, or whoever moved for a seat, or else its player. The set-up has none."""
    if entry.ruling:
        return entry.ruling.by
    if entry.by is not None or entry.seat is None or entry.seat >= len(context.names):
        return entry.by
    return context.names[entry.seat]


def key_of(context: MatchContext, author: str | None) -> str | None:
    return None if author is None else context.keys.get(caseless(author))


def signed_bytes(previous: str, entry: Entry) -> bytes:
    """What the author signs: the hash of the line before, and the members of the entry that they chose."""
    move = as_logged(entry).get("move") if isinstance(entry, OlderEntry) else entry.move
    chosen = {"seat": entry.seat, "move": move, "by": entry.by, "ruling": entry.ruling}
    members = {name: value for name, value in chosen.items() if value is not None}
    if entry.leaves:
        members["leaves"] = True
    return b"eventcore/1 entry " + canonical({"previous": previous, **members})


def is_withheld(context: MatchContext, entry: Entry) -> bool:
    """Whether this is a view that has no signature for the entry because it does not see the move."""
    viewer = context.header.viewer
    return viewer is not UNSET and hides_move(entry, viewer)


def signature_fault(context: MatchContext, previous: str, entry: Entry) -> str | None:
    """What is wrong with the signature of an entry that follows that hash, if anything is."""
    author = author_of(context, entry)
    key, what = key_of(context, author), "ruling" if entry.ruling else "leaving" if entry.leaves else "move"
    if key is None:
        nobody = f"{author or 'the set-up'} has no key in the header"
        return None if entry.signature is None else f"The entry has a signature, but {nobody}."
    if entry.signature is None:
        missing = f"{author} has a key, and this {what} has no signature."
        return None if is_withheld(context, entry) else missing
    if not ed25519.holds(key, entry.signature, signed_bytes(previous, entry)):
        return (
            f"{author} did not sign this {what} at this point of this game: "
            "this line, or one before it, was changed."
        )
    return None
