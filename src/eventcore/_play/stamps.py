"""What a caller says about a new entry: when it was made and by whom, with their signature."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import ed25519, limits
from eventcore._base import json as _json
from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import caseless, listing, name_fault
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore._log.signatures import author_of, key_of, signed_bytes

# A signature in hex, or a function that makes one for the bytes that it is given.
Signature = str | Callable[[bytes], str]

# How many entries back a signature that does not hold is tried, to tell a stale one from a false one.
_LOOK_BACK = 32


class SignatureError(UsageError):
    """A signature is missing, malformed or false. If it is only stale, `signed_at` is its version."""

    def __init__(self, message: str, signed_at: int | None = None) -> None:
        super().__init__(message)
        self.signed_at = signed_at


class Stamp(Struct, frozen=True):
    time: str | None = None
    request_id: str | None = None
    signature: Signature | None = None


def stamped(log: Log, entry_after: Callable[[Log], Entry], stamp: Stamp) -> Entry:
    """The next entry, still without events, with the stamp on it. Raises UsageError or SignatureError.

    `entry_after` says what the caller's request means as the next entry of a log, this one or an earlier.
    """
    signature = _signature(log, entry_after, stamp.signature)
    time, request_id = checked_text("time", stamp.time), checked_text("request id", stamp.request_id)
    return replace(entry_after(log), time=time, request_id=request_id, signature=signature)


def _signature(log: Log, entry_after: Callable[[Log], Entry], given: Signature | None) -> str | None:
    if given is None and not log.context.keys:
        return None
    entry = entry_after(log)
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
    if (n := _signed_at(log, entry_after, key, signature)) is not None:
        raise SignatureError(f"That was signed at version {n}, and the game is at {log.version}.", n)
    raise SignatureError(f"That is not {author}'s signature for this at version {log.version} of this game.")


def _signed_at(log: Log, entry_after: Callable[[Log], Entry], key: str, signature: str) -> int | None:
    for n in reversed(range(max(log.version - _LOOK_BACK, 0), log.version)):
        earlier = log.at(n)
        try:
            if ed25519.holds(key, signature, signed_bytes(earlier.head, entry_after(earlier))):
                return n
        except UnreadableMove:
            continue
    return None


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
