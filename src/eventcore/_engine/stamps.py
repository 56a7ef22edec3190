"""What a caller says about a new entry: when it was made and by whom, with their signature."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from eventcore._base import ed25519, limits
from eventcore._base import json as _json
from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import caseless, listing, name_fault
from eventcore._engine.drafts import Draft
from eventcore._engine.notation import read_move
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore._log.signatures import author_of, key_of, signed_bytes

Signature = str | Callable[[bytes], str]
"""A signature in hex, or a function that makes one for the bytes that it is given."""

# How many entries back a signature that does not hold is tried, to tell a stale one from a false one.
_LOOK_BACK = 32


class SignatureError(UsageError):
    """A signature is missing, malformed or false. If it is only stale, `signed_at` is its version."""

    def __init__(self, message: str, signed_at: int | None = None) -> None:
        super().__init__(message)
        self.signed_at = signed_at


def stamped(log: Log, draft: Draft, signature: Signature | None) -> Draft:
    """The draft with its signature, if that holds and its texts fit a log. Raises UsageError."""
    if signature is not None or log.context.keys:
        draft = replace(draft, signature=_signature(log, draft, signature))
    checked_text("time", draft.time)
    checked_text("request id", draft.request_id)
    return draft


def to_sign(log: Log, draft: Draft) -> bytes:
    """What its author signs to make the draft the next entry of this log. Raises UnreadableMove."""
    return signed_bytes(log.head, _entry_to_sign(log, draft))


def _entry_to_sign(log: Log, draft: Draft) -> Entry:
    if draft.seat is None or draft.leaves:
        return draft.as_entry(log.version + 1)
    return draft.as_entry(log.version + 1, read_move(log.context, log.position.state, draft.seat, draft.move))


def _signature(log: Log, draft: Draft, given: Signature | None) -> str | None:
    entry = _entry_to_sign(log, draft)
    author = author_of(log.context, entry)
    if (key := key_of(log.context, author)) is None:
        if given is None:
            return None
        owners = listing(each.name for each in log.context.header.keys or ()) or "nobody"
        raise SignatureError(f"{author} has no key, so cannot sign. This game has keys for {owners}.")
    if given is None:
        way_out = "" if entry.ruling or entry.by else " If somebody else acts for them, say who in `by`."
        raise SignatureError(f"{author} has a key, so this needs their signature.{way_out}")
    message = signed_bytes(log.head, entry)
    made = given(message) if callable(given) else given
    if not ed25519.is_signature(signature := made.lower() if isinstance(made, str) else ""):
        raise SignatureError("An Ed25519 signature is its 64 bytes, as 128 hex digits.")
    if ed25519.holds(key, signature, message):
        return signature
    for n in reversed(range(max(log.version - _LOOK_BACK, 0), log.version)):
        with suppress(UnreadableMove):
            if ed25519.holds(key, signature, to_sign(log.at(n), draft)):
                raise SignatureError(f"That was signed at version {n}, and the game is at {log.version}.", n)
    raise SignatureError(f"That is not {author}'s signature for this at version {log.version} of this game.")


def proxy(player: str, by: str | None) -> str | None:
    """Who acts for the player, as an entry's `by` has it. Raises UsageError."""
    if by is not None and (fault := name_fault(by)):
        raise UsageError(f"Who acts for {player}: {fault}.")
    return None if by is None or caseless(by) == caseless(player) else by


def checked_text(what: str, text: object) -> str | None:
    """Text that goes into an entry as it is, if there is any. Raises UsageError."""
    if text is None:
        return None
    if not isinstance(text, str) or len(text) > limits.TEXT_LENGTH:
        raise UsageError(f"The {what} must be text, within the limit of {limits.TEXT_LENGTH:,} characters.")
    try:
        _json.check(text)
    except _json.BadJson as error:
        raise UsageError(f"The {what} cannot go into a log: {error}.") from None
    return text
