"""What a report adds to a false `check`: how the true value came about, and what edit would clear it."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.text import quote, spell
from eventcore._engine.audit import Audit
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import seats_to_move
from eventcore._engine.narration import narrate
from eventcore._engine.notation import write_move
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.gaps.candidates import Candidate
from eventcore._infer.gaps.setbacks import all_findings, take
from eventcore._judge.judgement import Judgement
from eventcore._judge.records import examine_record
from eventcore._log.entries import Check, Claim, Entry
from eventcore._log.findings import Finding
from eventcore._log.views import blank
from eventcore.game import is_open
from eventcore.game._defaults import piles_of
from eventcore.game._rules import CLAIM

# How many false checks get their workings, and how many entries those go back at most.
_CHECKS = 20
_ENTRIES = 500
# The budget for trying edits, how many edits a hint names, and how many drafts back they are looked for.
EDIT_STEPS = 20_000
_NAMED = 3
_DRAFTS_BACK = 1_000


def with_checks_explained(judgement: Judgement, *, edits: bool) -> list[Finding]:
    """The findings, with the workings of each false check. With `edits`, the first open one has the hint."""
    audit, findings = judgement.audit, list(judgement.findings)
    assert audit is not None
    played = range(audit.log.version + 1)
    checks = [(i, f) for i, f in enumerate(findings) if f.rule == CLAIM and f.can_stand and f.entry in played]
    for index, finding in checks[:_CHECKS]:
        n = finding.entry or 0
        if finding.standing:
            finding = replace(finding, workings=tuple(_workings(audit, n, *finding.standing)))
        if edits and not finding.excused and (finding.standing or _checks_a_pile(audit.log.entry(n))):
            edits, hint = False, _hint(judgement, draws=not finding.standing)
            finding = replace(finding, message=f"{finding.message} {hint}".rstrip())
        findings[index] = finding
    return findings


def _checks_a_pile(entry: Entry) -> bool:
    return any(isinstance(each, Check) and isinstance(each.value, tuple) for each in entry.claims)


def _workings(audit: Audit, n: int, name: str, fact: str) -> Iterator[str]:
    """Each entry that changed the fact, since the last check of it or else since the start."""
    log = audit.log.at(n)
    context, seat = log.context, log.context.names.index(name)

    def value_after(entry: Entry) -> str:
        return spell(context.variant.standings(log.at(entry.n).position.state, seat).get(fact))

    def has_a_check(entry: Entry) -> bool:
        return any(
            isinstance(each, Check) and (each.seat, each.fact) == (seat, fact) for each in entry.claims
        )

    entries = list(log.in_force(max(n - _ENTRIES, 0)))
    start = max((place for place, each in enumerate(entries[:-1]) if has_a_check(each)), default=0)
    first, *later = entries[start:]
    value = value_after(first)
    when = f"after line {audit.line_of(first.n)}" if first.n else "at the start"
    yield f"{name}'s {fact} {when}: {value}."
    unchanged = True
    for entry in later:
        before, value = value, value_after(entry)
        if value != before:
            unchanged = False
            told = narrate(context, _the_part_of(seat, blank(context, entry, "public")))
            yield f"Line {audit.line_of(entry.n)}, from {before} to {value}: {told}"
    if unchanged:
        yield "Nothing has changed that since."


def _the_part_of(seat: int, entry: Entry) -> Entry:
    """The entry with only the events that are about that seat, if there are any."""
    own = tuple(each for each in entry.events if getattr(each, "seat", None) == seat)
    return replace(entry, events=own or entry.events, claims=())


def _hint(judgement: Judgement, *, draws: bool) -> str:
    drafts, findings = judgement.drafts, judgement.findings
    if not drafts.may_have_gaps or judgement.cut or drafts.start is None:
        return ""
    items = judgement.filled or list(drafts.typed_items())
    played = [each for each in items if isinstance(each, Draft)]
    if len(played) < len(items):
        return ""

    def is_clean(edited: Sequence[Draft], budget: Budget) -> bool:
        again = examine_record(drafts.with_items(lambda: edited), budget).audit
        return again is not None and all(each.excused for each in all_findings(again, budget))

    start = Audit.of(drafts.start, any_stand=drafts.any_stand, lists_allowed=False)
    return _single_edits(start, played, findings, is_clean, draws=draws)


# The edits that would clear a false check. Its cause may lie far back, so each is tried on all the rest.


class _Edit(Struct, frozen=True):
    """What to do, in words, and the drafts that it changes, by their index."""

    words: str
    drafts: dict[int, Draft]


def _single_edits(
    start: Audit,
    drafts: Sequence[Draft],
    findings: Sequence[Finding],
    is_clean: Callable[[Sequence[Draft], Budget], bool],
    *,
    draws: bool,
) -> str:
    """A sentence on the changes of one card, and the swaps of two lines, that each clear every finding.

    `drafts` have their gaps filled. The edits nearest to the first fault are tried first, each from the audit
    that was kept before it, until it meets a fault. One that meets none must pass `is_clean` too, which
    judges in full. Secret cards are changed only with `draws`.
    """
    excused = {(each.entry, each.rule) for each in findings if each.excused}
    first_fault = min(each.proved_at or each.line for each in findings if not each.excused)
    audits, audit = deque[tuple[int, Audit]](maxlen=_DRAFTS_BACK), start
    for index, draft in enumerate(drafts):
        if draft.line > first_fault or audit.stopped:
            break
        audits.append((index, audit))
        audit = audit.after([draft])
    budget, found = Budget(EDIT_STEPS), list[str]()

    def clears(edit: _Edit, first: int, audit: Audit) -> bool:
        for index in range(first, len(drafts)):
            audit, setbacks = take(audit, Candidate((edit.drafts.get(index, drafts[index]),)), 0, budget)
            if audit.stopped or any((each.entry, each.rule) not in excused for each in setbacks.values()):
                return False
        # A sheet's moves are in their order already.
        return is_clean(
            [replace(edit.drafts.get(i, each), round=None) for i, each in enumerate(drafts)], budget
        )

    def edits() -> Iterator[str]:
        for index, audit in reversed(audits):
            played = _other_cards_played(drafts[index], index, audit)
            drawn = _other_cards_drawn(drafts[index], index, audit, secret_too=draws)
            every = chain(_swaps(drafts, index, audit), played, drawn)
            yield from (edit.words for edit in every if clears(edit, index, audit))

    is_complete = False
    with suppress(OutOfSteps):
        # What was found before the steps run out stays in the list.
        found.extend(islice(edits(), _NAMED + 1))
        is_complete = len(found) <= _NAMED and len(audits) < _DRAFTS_BACK
    if not found:
        return ""
    others = "" if is_complete else " Other edits may do so too."
    named = "; or ".join(dict.fromkeys(found[:_NAMED]))
    return f"If the notes are wrong, one edit clears every finding: {named}.{others}"


def _is_as_written(draft: Draft) -> bool:
    """Whether it is a move that was noted in full, and no gap or omitted pass."""
    return draft.seat is not None and not draft.leaves and not (draft.as_noted and draft.as_noted.assumed)


def _other_cards_played(draft: Draft, index: int, before: Audit) -> Iterator[_Edit]:
    context, position, log = before.context, before.log.position, before.after([draft]).log
    move = log.entry(log.version).move if log is not before.log and _is_as_written(draft) else None
    if move is None or draft.seat not in seats_to_move(context, position):
        return
    # The first field that names a card is the card. In a later one, "3" may be the name of a space.
    for field in [each for each in move.__struct_fields__ if getattr(move, each) in _cards(before)][:1]:
        for other in context.game.legal_moves(position.state, draft.seat):
            if (
                type(other) is type(move)
                and not is_open(other)
                and getattr(other, field) != getattr(move, field)
            ):
                new, old = (quote(write_move(context, each)) for each in (other, move))
                words = f"on line {draft.line}, write {new} for {context.names[draft.seat]}'s {old}"
                yield _Edit(words, {index: replace(draft, move=other)})


def _other_cards_drawn(draft: Draft, index: int, before: Audit, *, secret_too: bool) -> Iterator[_Edit]:
    cards = _cards(before)
    for place, placed in enumerate(draft.outcomes):
        old, name = placed.outcome, before.context.names[placed.outcome.seat]
        for card in cards if old.value in cards and (secret_too or not old.secret) else ():
            if card != old.value:
                outcomes = [*draft.outcomes]
                outcomes[place] = replace(placed, outcome=replace(old, value=card))
                words = f"on line {placed.line}, write {quote(card)} for {name}'s {quote(old.value)}"
                yield _Edit(words, {index: replace(draft, outcomes=outcomes)})


def _cards(audit: Audit) -> Sequence[str]:
    piles = piles_of(audit.context.variant.initial)
    return () if piles is None else piles.kinds


def _swaps(drafts: Sequence[Draft], index: int, before: Audit) -> Iterator[_Edit]:
    """This draft's move with each of the next few, and a claim with the move above or below it."""
    draft, reach = drafts[index], 4 * before.context.variant.players
    near = range(max(index - 2, 0), min(index + reach + 2, len(drafts)))
    lines = [drafts[each].line for each in near if _is_as_written(drafts[each])]
    # A line with several moves cannot be swapped as one of them.
    moves = {
        each: drafts[each]
        for each in range(index, min(index + reach, len(drafts)))
        if _is_as_written(drafts[each]) and not drafts[each].round and lines.count(drafts[each].line) == 1
    }
    later = [each for each in moves if each > index]
    for other in later if index in moves else ():
        changed = {index: _in_place_of(draft, moves[other]), other: _in_place_of(moves[other], draft)}
        yield _Edit(f"swap lines {draft.line} and {moves[other].line}", changed)
    following = (each for each in range(index + 1, near.stop) if not _is_an_omitted_pass(drafts[each]))
    if (other := next(following, -1)) not in moves:
        return
    move, (*_, last) = moves[other], _lines_of(draft)
    if last != draft.line and (early := _claims_on(draft, last)):
        changed = {
            index: _without_claims_on(draft, last),
            other: replace(move, claims=[*early, *move.claims]),
        }
        yield _Edit(f"swap lines {last} and {move.line}", changed)
    _, *below = _lines_of(move)
    if other == index + 1 and below and (late := _claims_on(move, below[0])):
        changed = {
            index: replace(draft, claims=[*draft.claims, *late]),
            other: _without_claims_on(move, below[0]),
        }
        yield _Edit(f"swap lines {move.line} and {below[0]}", changed)


def _is_an_omitted_pass(draft: Draft) -> bool:
    return draft.as_noted is not None and draft.as_noted.assumed and draft.as_noted.move is None


def _lines_of(draft: Draft) -> list[int]:
    return sorted({draft.line, *(each.line for each in draft.outcomes), *(line for _, line in draft.claims)})


def _claims_on(draft: Draft, line: int) -> list[tuple[Claim, int]]:
    """The claims of a line that holds nothing else."""
    is_shared = any(each.line == line for each in draft.outcomes)
    return [] if is_shared else [each for each in draft.claims if each[1] == line]


def _without_claims_on(draft: Draft, line: int) -> Draft:
    return replace(draft, claims=[each for each in draft.claims if each[1] != line])


def _in_place_of(old: Draft, new: Draft) -> Draft:
    """The line of the new move, followed by the lines that followed the old one."""
    outcomes = [each for each in new.outcomes if each.line == new.line]
    outcomes += [each for each in old.outcomes if each.line != old.line]
    claims = [each for each in new.claims if each[1] == new.line]
    claims += [each for each in old.claims if each[1] != old.line]
    return replace(new, line=old.line, outcomes=outcomes, claims=claims, results=old.results)
