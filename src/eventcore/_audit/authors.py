"""What a log shows of who made its entries, in words."""

from collections import defaultdict
from collections.abc import Iterator

from eventcore._base.text import listing
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore._log.signatures import author_of, is_withheld, key_of


def signer_of(context: MatchContext, entry: Entry) -> str | None:
    """Whose signature an entry has, in a log whose signatures hold."""
    return None if entry.signature is None else author_of(context, entry)


def all_signatures_seen(log: Log) -> bool:
    return bool(log.context.keys) and not any(is_withheld(log.context, entry) for entry in log.entries())


def notes_on_authors(log: Log) -> Iterator[str]:
    """In a game with keys: the keys, and each entry that does not bear its own player's signature."""
    context = log.context
    if not context.header.keys:
        return
    yield from (f"The key of {each.name} is {each.key}." for each in context.header.keys)
    entries: defaultdict[str, list[int]] = defaultdict(list)
    for entry in log.entries(1):
        if doubt := doubt_about(context, entry):
            entries[doubt].append(entry.n)
    for doubt, numbers in entries.items():
        yield f"Entr{'y' if len(numbers) == 1 else 'ies'} {listing(numbers)}: {doubt}."


def doubt_about(context: MatchContext, entry: Entry) -> str | None:
    """Why the entry is not shown to be its own player's or judge's, as a clause; None if it is."""
    author = author_of(context, entry)
    if entry.by is not None and entry.seat is not None:
        signed = "not signed" if entry.signature is None else f"signed by {author}"
        return f"made for {context.names[entry.seat]} by {author}, and {signed}"
    if entry.signature is not None or author is None:
        return None
    if key_of(context, author) is not None and is_withheld(context, entry):
        return f"the move is secret, so this view does not hold {author}'s signature"
    return f"not signed, as {author} has no key"
