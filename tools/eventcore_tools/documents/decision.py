"""What a judge's decision says, in the order in which it says it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from eventcore import Decision, Explanation, Finding, Match
from eventcore.game import listing
from eventcore.output import Moment, spell
from eventcore_tools.documents import explanations, findings, matches
from eventcore_tools.documents.blocks import Block, Exhibit, Heading, Items, Line, Signatures, line
from eventcore_tools.documents.matches import in_a_sentence

_FOUND = {"illegal": "A rule was broken", "undecided": "The record leaves a question open"}
_UNSETTLED = {
    "undecided": "Nobody is blamed.",
    "tampered": "The file is not as it was written.",
    "unreadable": "The file cannot be judged to its end.",
}
_RULED = {
    None: "no ruling has settled that yet",
    "let stand": "the judge has let that stand",
    "taken back": "the judge has taken that back",
}
_CHECKS = {
    "hashes": "that the file shows no sign of being changed",
    "draws": "that the draws are those which the app fixed before play",
    "rules": "each move against the rules",
    "deduction": "that the players could have held the cards they played",
    "signatures": "the signatures",
}


def decision_blocks(path: str, decision: Decision) -> list[Block]:
    match, later = decision.match, decision.later_findings
    found = [*(finding for each in decision.explanations for finding in each.findings), *later]
    none = [line("There are none here." if decision.left_out else "There are none.")]
    ruled: list[Block] = [Heading(2, "Rulings"), *([_ruling(r, decision) for r in decision.rulings] or none)]
    rulings = (each.entry.ruling for each in decision.rulings)
    judges = dict.fromkeys(f"Judge: {ruling.by}" for ruling in rulings if ruling) or ["Judge"]
    return [
        Heading(1, f"Decision on a game of {match.game.title}"),
        *_the_game(match, path),
        Heading(2, f"Verdict: {decision.verdict}"),
        line(" ".join((*_what_was_found(decision, found), _what_is_shown(decision)))),
        *_what_was_checked(decision),
        Items("", [*decision.notes, *_what_is_left_out(decision.left_out)]),
        Heading(2, "Findings"),
        *([] if found else none),
        *(block for each in decision.explanations for block in _explained(each, match)),
        *_past_the_end(later, match),
        # An open question needs an answer, and may never need a ruling.
        *(ruled if decision.rulings or decision.verdict != "undecided" else []),
        Heading(2, "Result"),
        line(findings.result(match, decision.verdict, decision.stopped_at, found)),
        _last_hash(decision),
        Signatures((*judges, *(f"Player: {name}" for name in match.players))),
    ]


def _the_game(match: Match, path: str) -> Iterator[Line]:
    if titles := matches.titles(match):
        yield line(" / ".join(titles))
    players = (f"{name} (has left)" if name in match.left else name for name in match.players)
    yield line(f"{', '.join(players)}.", label="Players")
    source = "standard input" if path == "-" else matches.file_name(path)
    moves = matches.counted(matches.moves_in_force(match), "move")
    about = f"{source}, with {moves} in force. Rules: revision {match.game.revision}."
    yield line(" ".join((about, *matches.occasion(match), *matches.setup(match))), label="Record")


def _what_was_found(decision: Decision, found: Sequence[Finding]) -> Iterator[str]:
    for (verdict, what), (excused, ruled) in product(_FOUND.items(), _RULED.items()):
        if alike := [each for each in found if (each.verdict, each.excused) == (verdict, excused)]:
            places = (findings.at(findings.place_of(each, decision.match).lower(), each) for each in alike)
            yield f"{what} {listing(dict.fromkeys(places))}, and {ruled}."
    faults = [each for each in found if each.verdict == "illegal"]
    if decision.verdict in _UNSETTLED:
        yield _UNSETTLED[decision.verdict]
    elif decision.verdict == "illegal":
        if all(each.excused for each in faults):
            yield f"A rule was broken at another move, and {_RULED[None]}."
    elif decision.left_out:
        yield "Nothing is left to rule on."
    else:
        sure = "" if decision.verdict == "valid" else ", as far as the record shows"
        yield f"No {'other ' * bool(faults)}rule was broken{sure}."


def _what_is_shown(decision: Decision) -> str:
    if not decision.judged_in_full:
        viewer = matches.seen_as(decision.match)
        return f"The game is shown as {viewer}. Only a view was judged, which cannot show every fault."
    if decision.match.may_go_on and not any(each.holdings for each in decision.explanations):
        return "No hidden card is shown."
    return "Hidden cards are shown only where a finding needs them."


def _what_was_checked(decision: Decision) -> Iterator[Line]:
    match, checked = decision.match, decision.checked
    if checked:
        done = (words for kind, words in _CHECKS.items() if kind in checked)
        yield line(f"{'; '.join(done)}.", label="Checked in full")
    if "rules" not in checked:
        last = match.entry(match.version if decision.stopped_at is None else decision.stopped_at)
        yield line(f"{_CHECKS['rules']}, as far as {in_a_sentence(last)}.", label="Checked in part")
    # Only a game that an app has dealt can be held to its file and its draws.
    due = [*["hashes", "draws"] * bool(match.commitment), "deduction", *["signatures"] * bool(match.keys)]
    if unchecked := [_CHECKS[kind] for kind in due if kind not in checked]:
        yield line(f"{'; '.join(unchecked)}.", label="Not checked in full")
    if not match.commitment:
        yield line("that the record tells what happened at the table.", label="Cannot be checked")


def _what_is_left_out(count: int) -> Iterator[str]:
    if count == 1:
        yield "One more finding or ruling is about another move, and is left out."
    elif count:
        yield f"{count:,} more findings or rulings are about other moves, and are left out."


def _explained(explanation: Explanation, match: Match) -> Iterator[Block]:
    entry = match.entry(explanation.at)
    blames_the_move = any(each.rule != "core/claim" for each in explanation.findings)
    # What a faulty move brought about is only how the game went on, and may read as the opposite of the move.
    written = entry.typed or (entry.as_noted and entry.as_noted.move) or explanation.move
    told = f"{explanation.player} {written}" if explanation.move and blames_the_move else explanation.text
    signed = explanation.signed_by and f"signed by {explanation.signed_by}"
    beside = [
        line(told, label=_with_details("As recorded", explanation.time, signed)),
        *explanations.what_was_found(explanation),
        *(
            line(
                f"{spell(each.value)}.", label=f"{each.player}'s {each.fact}, which spectators could not see"
            )
            for each in explanation.holdings
        ),
    ]
    # A claim is about the position after its entry.
    is_after = explanation.before is None or (explanation.findings and not blames_the_move)
    yield Heading(3, f"{matches.entry_name(entry)}: {explanations.answer(explanation)}")
    yield _exhibit(
        f"{'after' if is_after else 'before'} {in_a_sentence(entry)}",
        match.at(entry.n if is_after else entry.n - 1),
        [*beside, *explanations.reasons(explanation)],
    )


def _past_the_end(later: Sequence[Finding], match: Match) -> Iterator[Block]:
    if later:
        yield Heading(3, f"{findings.place_of(later[0], match)}: {findings.verdict_on(later)}")
        when = f"after {in_a_sentence(match.entry(match.version))}"
        # A list of the mover's alternatives would show more of a hand than the finding needs.
        yield _exhibit(when, match, (findings.callout(replace(each, allowed=()), match) for each in later))


def _exhibit(when: str, match: Match, beside: Iterable[Block]) -> Exhibit:
    assumed = ", with the gaps filled as assumed" * any(entry.assumed for entry in match.entries())
    standings = matches.standings(match, seen_only=True)
    return Exhibit(f"The position {when}{assumed}", match, standings, [*beside])


def _ruling(moment: Moment, decision: Decision) -> Line:
    entry, match = moment.entry, decision.match
    undone = f"taken back by ruling {moment.taken_back_by}" if moment.taken_back_by else ""
    words = " ".join((match.narrate(entry.n), *moment.commentary))
    about = entry.ruling.entry if entry.ruling and entry.ruling.kind != "rewind" else None
    if about is not None and all(each.at != about for each in decision.explanations):
        words += f" (Entry {about} is: {match.narrate(about)})"
    label = _with_details(f"Ruling {entry.n}", matches.stamp(moment), undone)
    return line((words, "struck") if undone else words, label=label)


def _with_details(label: str, *details: str | None) -> str:
    return f"{label} ({', '.join(filter(None, details))})" if any(details) else label


def _last_hash(decision: Decision) -> Line:
    match, is_damaged = decision.match, any(each.is_damage for each in decision.later_findings)
    is_the_views = not match.commitment and decision.last_hash == match.entry(match.version).hash
    label = f"Last {'sound ' * is_damaged}hash{' of this view' * is_the_views}, at entry {match.version}"
    return line(decision.last_hash, label=label)
