"""What a judge should know about a game, beside its findings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from msgspec import Struct

from eventcore._base.text import listing
from eventcore._engine.audit import Audit
from eventcore._engine.legality import seats_to_move
from eventcore._engine.narration import who_wins
from eventcore._judge.judgement import RESULT_OPEN, Judgement
from eventcore._log.components import typed_components
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding, worst
from eventcore._log.header import COMPONENTS
from eventcore._log.history import Log
from eventcore._log.signatures import author_of, is_withheld, key_of
from eventcore._log.start import piles_left_out
from eventcore._log.variant import Variant
from eventcore.game._rules import CLAIM, SEEDED_DRAW
from eventcore.game._unfollowed import follows_cards


class Caveat(Struct, frozen=True):
    """A note that many games have alike, and the few words that stand for it in a summary of one line."""

    note: str
    brief: str = ""


_AS_WRITTEN = Caveat("The deal and the draws are taken as they were written down.", "draws as written")
_A_VIEW = Caveat(
    "A player's or a spectator's copy cannot show that the deal was fair, or that nothing was changed.",
    "one viewer's copy",
)
_NO_PROOF = Caveat(
    "Not everything was seen, so 'consistent' means only that nothing contradicts the rules.", "not all seen"
)
_FROM_A_POSITION = Caveat("The game begins from a position, which is taken on trust.", "from a position")


class Mishaps(Struct, frozen=True):
    """The entries in force that are assumed, and the one from which cards are not followed, if any."""

    assumed: Sequence[int] = ()
    unfollowed_from: int | None = None

    @staticmethod
    def of(log: Log) -> "Mishaps":
        if log.context.header.commitment:
            return Mishaps()
        noted = [
            (entry.n, entry.as_noted)
            for entry in log.unusual()
            if entry.as_noted and log.is_in_force(entry.n)
        ]
        misdraw = next((n for n, each in noted if each.misdrawn), None)
        return Mishaps(
            [n for n, each in noted if each.assumed], misdraw if follows_cards(log.context.initial) else -1
        )

    @property
    def in_doubt(self) -> bool:
        return bool(self.assumed) or self.unfollowed_from is not None


def notes_on_the_game(
    judgement: Judgement, audit: Audit, mishaps: Mishaps, *, as_recorded: bool
) -> Iterator[str | Caveat]:
    """`as_recorded` says that this is no what-if."""
    log, header = audit.log, audit.context.header
    if judgement.is_complete and seats_to_move(log.context, log.position):
        gaps = ", with its gaps filled as assumed" * (log.first_gap is not None)
        yield Caveat(f"The game is unfinished{gaps}.")
    if log.position.ending is not None:
        yield from _how_it_ended(log)
    if header.meta.get("copy") in ("anonymous", "renamed"):
        yield f"This copy is {header.meta['copy']}: its hashes are new, and prove nothing about the original."
    if header.position:
        yield _FROM_A_POSITION
    yield from what_was_assumed(log.context)
    yield from _doubts_on_the_components(log.context.variant)
    yield from _what_is_in_doubt(judgement, audit, mishaps)
    if header.commitment and as_recorded and any(map(_could_not_have_been_played, judgement.findings)):
        yield (
            "The installed rules would not have written this log. Either it was edited and hashed afresh, "
            "or the rules may have changed since it was played, without a new revision."
        )
    if header.holds_receipts:
        yield _A_VIEW
    elif as_recorded and header.seed is None and log.context.variant.chances:
        yield _AS_WRITTEN
    if any(header.entropy) and not worst(judgement.findings):
        givers = [name for name, text in zip(header.players, header.entropy, strict=True) if text]
        yield f"The deal depends on entropy from {listing(givers)}, who can check theirs in the header."
    if not worst(judgement.findings) and (audit.unseen or mishaps.in_doubt):
        yield _NO_PROOF
    yield from notes_on_authors(log)
    yield from _claims_that_stood(judgement)
    yield from _take_backs(log)


def _could_not_have_been_played(finding: Finding) -> bool:
    return (finding.verdict == "illegal" and not finding.excused) or finding.rule == SEEDED_DRAW


def what_was_assumed(context: MatchContext) -> Iterator[Caveat]:
    options = context.variant.options
    assumed = [
        "our stand-ins" if each == COMPONENTS else f"{each}={options[each]}" for each in context.assumed
    ]
    if assumed:
        kinds = ("stand-in components" if each == COMPONENTS else "usual options" for each in context.assumed)
        yield Caveat(
            f"Assumed, as the record does not say: {listing(assumed, most=len(assumed))}.",
            f"{listing(dict.fromkeys(kinds))} assumed",
        )


@lru_cache(maxsize=32)
def _doubts_on_the_components(variant: Variant) -> tuple[Caveat, ...]:
    own = variant.game.components
    if own is None or own.doubts is None:
        return ()
    doubts = own.doubts(typed_components(variant.game, variant.components))
    return tuple(Caveat(doubt, "components unlike the rulebook's") for doubt in doubts)


def _how_it_ended(log: Log) -> Iterator[str]:
    context, state = log.context, log.position.state
    last = None
    for entry in log.in_force():
        last = entry if entry.leaves or (entry.ruling and entry.ruling.kind in ("award", "abandon")) else last
    if last is None:
        return
    if last.ruling is None:
        yield f"All the other players have left, so {who_wins(context.names, log.position.ending or ())}."
        return
    awarded = log.position.ending or ()
    yield f"The ruling at entry {last.n} has ended the game: {who_wins(context.names, awarded)}."
    if not context.game.to_move(state) and {*(on_the_board := context.game.winners(state))} != {*awarded}:
        yield f"That overrules the result on the board, where {who_wins(context.names, on_the_board)}."


def _what_is_in_doubt(judgement: Judgement, audit: Audit, mishaps: Mishaps) -> Iterator[str]:
    if (n := mishaps.unfollowed_from) is not None:
        context = audit.context
        if n < 0:
            needed = listing(
                dict.fromkeys(
                    pile.describe(context.names)
                    for pile in piles_left_out(context.variant, context.header.position or ())
                )
            )
            why = f"the position does not give {needed}"
        else:
            why = "there is a misdraw"
        line = audit.line_of(min(1, audit.log.version) if n < 0 else n)
        yield f"Cards are not followed from line {line} on, as {why}. Each is taken as written."
    if mishaps.assumed and judgement.form == "log":
        entries = f"Entr{'y' if len(mishaps.assumed) == 1 else 'ies'} {listing(mishaps.assumed)}"
        yield f"{entries}: the notes had a gap, and the log holds one way to fill it."
        if judgement.result_open and not worst(judgement.findings):
            yield RESULT_OPEN


def _claims_that_stood(judgement: Judgement) -> Iterator[str]:
    stood = [each for each in judgement.findings if each.rule == CLAIM and each.excused == "let stand"]
    if stood:
        lines = f"line{'s' * (len(stood) > 1)} {listing(each.line for each in stood)}"
        yield (
            f"A false check was let stand, at {lines}. The game keeps its own value; "
            "the ruling 'set NAME FACT VALUE' changes it."
        )


def _take_backs(log: Log) -> Iterator[str]:
    for first, last in sorted(log.position.taken_back()):
        runs = [[*run] for stays, run in groupby(range(first, last + 1), log.is_in_force) if not stays]
        spans = listing(f"{run[0]}-{run[-1]}" if run[1:] else run[0] for run in runs)
        which = f"Entry {spans} was" if sum(map(len, runs)) == 1 else f"Entries {spans} were"
        yield f"{which if runs else 'No move was'} taken back by the ruling at entry {last + 1}."


# What a log shows of who made its entries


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
