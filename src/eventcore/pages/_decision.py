"""What a judge's decision says, in the order in which it says it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from eventcore import Decision, Explanation, Finding, JointDecision, Match
from eventcore._audit.notes import what_was_assumed
from eventcore._log.components import STAND_IN
from eventcore._log.header import COMPONENTS
from eventcore._match import log_of
from eventcore.game import listing
from eventcore.output import Moment, spell, visible
from eventcore.pages import differences, explanations, findings, matches
from eventcore.pages.blocks import Block, Exhibit, Heading, Items, Line, Signatures, Table, line
from eventcore.pages.matches import in_a_sentence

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
# How many differences of two records are listed, and how many of those stand beside the board.
_LISTED, _BESIDE = 100, 6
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
    return [
        Heading(1, f"Decision on a game of {match.game.title}"),
        *_the_game(match),
        _the_record(match, path, "Record"),
        Heading(2, f"Verdict: {decision.verdict}"),
        line(" ".join((*_what_was_found(decision, found), _what_is_shown(decision)))),
        *_what_was_checked(decision),
        Items("", [*_notes(decision), *_what_is_left_out(decision.left_out)]),
        _assumed([match]),
        Heading(2, "Findings"),
        *([] if found else none),
        *_all_explained(decision),
        *_past_the_end(later, match),
        # An open question needs an answer, and may never need a ruling.
        *(ruled if decision.rulings or decision.verdict != "undecided" else []),
        Heading(2, "Result"),
        line(findings.result(match, decision.verdict, decision.stopped_at, found)),
        _last_hash(decision),
        _signatures(match, decision.rulings),
    ]


def _signatures(match: Match, rulings: Iterable[Moment]) -> Signatures:
    judges = dict.fromkeys(f"Judge: {each.entry.ruling.by}" for each in rulings if each.entry.ruling)
    players = (f"Player: {name}" for name in matches.labelled(match, match.players))
    return Signatures((*(judges or ["Judge"]), *players))


def _the_game(match: Match) -> Iterator[Line]:
    if titles := matches.titles(match):
        yield line(" / ".join(titles))
    labels = matches.labels(match)
    players = (labels[name] + " (has left)" * (name in match.left) for name in match.players)
    yield line(f"{', '.join(players)}.", label="Players")


def _the_record(match: Match, path: str, label: str) -> Line:
    source = "standard input" if path == "-" else matches.file_name(path)
    moves = matches.counted(matches.moves_in_force(match), "move")
    revisions = ", then ".join(dict.fromkeys(str(each.game.revision) for each in (match.at(0), match)))
    about = f"{source}, with {moves} in force. Rules: revision {revisions}."
    return line(" ".join((about, *matches.occasion(match), *matches.setup(match))), label=label)


def _what_was_found(decision: Decision, found: Sequence[Finding]) -> Iterator[str]:
    for (verdict, what), (excused, ruled) in product(_FOUND.items(), _RULED.items()):
        if alike := [each for each in found if (each.verdict, each.excused) == (verdict, excused)]:
            places = (findings.at(_place_of(each, decision), each) for each in alike)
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


def _notes(decision: Decision) -> list[str]:
    """Without the one on what was assumed, which `_assumed` spells out."""
    assumed = [each.note for each in what_was_assumed(log_of(decision.match).context)]
    return [note for note in decision.notes if note not in assumed]


def _assumed(records: Sequence[Match], sides: Sequence[str] = ()) -> Table:
    """Each point that a record leaves open, with the lines of a header that would settle it."""
    points: dict[str, tuple[str, Sequence[str]]] = {
        COMPONENTS: ("Which box was used.", (STAND_IN, "our-box.toml")),
        **{each.name: (each.text, each.values) for match in records for each in match.game.options},
    }
    rows = []
    for name, (meaning, values) in points.items():
        if lacking := [place for place, match in enumerate(records) if name in match.assumed]:
            only = f"{sides[lacking[0]]} only: " if len(lacking) < len(records) else ""
            assumed = records[lacking[0]].options.get(name, STAND_IN)
            others = (f"{name}: {value}" for value in values if value != assumed)
            rows.append([f"{name}: {assumed}", only + meaning, listing(others, "or")])
    label = "Not stated, and settled by adding such a line to the record's header"
    return Table(["Assumed", "Meaning", "Alternative"], rows, label)


def _what_is_left_out(count: int) -> Iterator[str]:
    if count == 1:
        yield "One more finding or ruling is about another move, and is left out."
    elif count:
        yield f"{count:,} more findings or rulings are about other moves, and are left out."


def _all_explained(decision: Decision) -> Iterator[Block]:
    """A rule is quoted only once."""
    quoted: set[str] = set()
    for each in decision.explanations:
        moment = decision.moments[each.at]
        yield Heading(3, f"{_capitalised(_place(moment))}: {explanations.answer(each)}")
        unquoted = replace(each, rules=tuple(rule for rule in each.rules if rule not in quoted))
        yield _diagram(each, moment, decision, [*_explained(unquoted, decision)])
        quoted.update(each.rules)


def _explained(explanation: Explanation, decision: Decision) -> Iterator[Block]:
    match = decision.match
    entry = match.entry(explanation.at)
    # What a faulty move brought about is only how the game went on, and may read as the opposite of the move.
    written = entry.typed or (entry.as_noted and entry.as_noted.move) or explanation.move
    is_quoted = explanation.move and _blames_the_move(explanation)
    told = f"{explanation.player} {written}" if is_quoted else explanation.text
    signed = explanation.signed_by and f"signed by {explanation.signed_by}"
    recorded = _with_details("As recorded", explanation.time, signed)
    yield line(told if entry.ruling else _in_print(told, match), label=recorded)
    yield from explanations.what_was_found(explanation, lambda finding: _statement(finding, decision))
    for each in explanation.holdings:
        whose = f"{each.player}'s {each.fact}, which spectators could not see"
        yield line(f"{_in_print(spell(each.value), match)}.", label=whose)
    workings = tuple(_in_print(each, match) for each in explanation.workings)
    yield from explanations.reasons(replace(explanation, workings=workings))


def _blames_the_move(explanation: Explanation) -> bool:
    return any(each.rule != "core/claim" for each in explanation.findings)


def _statement(finding: Finding, decision: Decision) -> Line:
    """A player's fault is placed by its move. Any other may be about the file, and keeps its line."""
    assert finding.entry is not None
    match, proof = decision.match, decision.proved_by.get(finding.entry)
    if not (finding.player and decision.moments[finding.entry].heading):
        return findings.statement(replace(finding, message=_in_print(finding.message, match)))
    told, rule = finding.message, match.at(finding.entry).game.rule(finding.rule)
    # After a gap the message stays, as it says what rests on the assumed moves.
    if proof and rule and rule.offence and not any(entry.assumed for entry in match.at(proof).entries()):
        place = _capitalised(_place(decision.moments[proof]))
        told = f"{finding.player} {rule.offence}. {place} proves it: {match.narrate(proof)}"
    return line(_in_print(told, match), label="Finding")


def _diagram(
    explanation: Explanation, moment: Moment, decision: Decision, beside: Sequence[Block]
) -> Exhibit:
    match, place = decision.match, _place(moment)
    # An offence such as a revoke is drawn as it was played, so that its card and the proof can be marked.
    is_offence = moment.scene.fault and any(rule.offence for rule in explanation.rules)
    if is_offence and (drawing := moment.drawing()):
        exhibit = _exhibit(f"at {place}", moment.match, beside)
        return replace(exhibit, drawing=drawing, standings=Table((), ()))
    # A claim is about the position after its entry.
    if explanation.before is None or (explanation.findings and not _blames_the_move(explanation)):
        return _exhibit(f"after {place}", match.at(explanation.at), beside)
    return _exhibit(f"before {place}", match.at(explanation.at - 1), beside)


def _past_the_end(later: Sequence[Finding], match: Match) -> Iterator[Block]:
    if later:
        yield Heading(3, f"{findings.place_of(later[0], match)}: {findings.verdict_on(later)}")
        when = f"after {in_a_sentence(match.entry(match.version))}"
        # A list of the mover's alternatives would show more of a hand than the finding needs.
        yield _exhibit(when, match, (findings.callout(replace(each, allowed=()), match) for each in later))


def _exhibit(when: str, match: Match, beside: Iterable[Block]) -> Exhibit:
    assumed = ", with the gaps filled as assumed" * any(entry.assumed for entry in match.entries())
    table = matches.standings(match, seen_only=True)
    rows = [[name, *(_in_print(fact, match) for fact in facts)] for name, *facts in table.rows]
    return Exhibit(f"The position {when}{assumed}", match, replace(table, rows=rows), [*beside])


def _ruling(moment: Moment, decision: Decision) -> Line:
    entry, match = moment.entry, decision.match
    undone = f"taken back by ruling {moment.taken_back_by}" if moment.taken_back_by else ""
    words = " ".join((match.narrate(entry.n), *moment.commentary))
    if (ruling := entry.ruling) and (n := ruling.entry) is not None:
        about = decision.moments[n]
        # The sentence names the entry after the judge's name and before the reason, which may say anything.
        by, rest = words[: len(visible(ruling.by))], words[len(visible(ruling.by)) :]
        words = by + rest.replace(f"entry {n}", _place(about), 1)
        if ruling.kind != "rewind" and all(each.at != n for each in decision.explanations):
            told = match.narrate(n) if about.entry.ruling else _in_print(match.narrate(n), match)
            words += f" ({matches.entry_name(about.entry)} is: {told})"
    label = _with_details(f"Ruling {entry.n}", matches.stamp(moment), undone)
    return line((words, "struck") if undone else words, label=label)


def _place(moment: Moment) -> str:
    """Such as "trick 7 (move 34)", or "move 34" in a game that has no headings."""
    number, heading = in_a_sentence(moment.entry), moment.heading
    return f"{heading[0].lower()}{heading[1:]} ({number})" if heading else number


def _capitalised(words: str) -> str:
    return words[0].upper() + words[1:]


def _place_of(finding: Finding, decision: Decision) -> str:
    if finding.entry is None or findings.is_past_the_end(finding, decision.match):
        return findings.place_of(finding, decision.match).lower()
    return _place(decision.moments[finding.entry])


def _in_print(sentence: str, match: Match) -> str:
    """A sentence of the game's, with its symbols. A player's name stays, even if it reads like a card."""
    names = sorted(map(visible, match.names), key=len, reverse=True)
    words = rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)|\w+"
    return re.sub(words, lambda word: word[1] or match.game.symbols.get(word[0], word[0]), sentence)


def _with_details(label: str, *details: str | None) -> str:
    return f"{label} ({', '.join(filter(None, details))})" if any(details) else label


def _last_hash(decision: Decision) -> Line:
    match, is_damaged = decision.match, any(each.is_damage for each in decision.later_findings)
    is_the_views = not match.commitment and decision.last_hash == match.entry(match.version).hash
    label = f"Last {'sound ' * is_damaged}hash{' of this view' * is_the_views}, at entry {match.version}"
    return line(decision.last_hash, label=label)


# A decision from two records


def joint_blocks(paths: tuple[str, str], joint: JointDecision) -> list[Block]:
    versions, match = joint.versions, joint.versions[0].match
    sides = [f"Record {side}" for side in differences.SIDES]
    rulings = [
        replace(told, label=f"{side}, {told.label[0].lower()}{told.label[1:]}")
        for side, version in zip(sides, versions, strict=True)
        for told in (_ruling(each, version) for each in version.rulings)
    ]
    rules = (rule for version in versions for each in version.explanations for rule in each.rules)
    cited = {each.rule for pair in joint.findings for each in pair if each}
    rows = [_side_by_side(pair, versions) for pair in joint.findings]
    ends = [
        ["It says", *(findings.status(each.match, each.stopped_at, ()) for each in versions)],
        ["Last hash", *(each.last_hash for each in versions)],
    ]
    return [
        Heading(1, f"Decision on a game of {match.game.title}"),
        *_the_game(match),
        *map(_the_record, (each.match for each in versions), paths, sides),
        Heading(2, f"Verdict: {joint.verdict}"),
        line(" ".join((*_what_both_show(joint), _what_is_shown(versions[0])))),
        line("which record tells what happened at the table.", label="Cannot be checked"),
        Items("", [*_joint_notes(versions, sides)]),
        _assumed([each.match for each in versions], sides),
        Heading(2, "Where the records differ"),
        *_both_versions(joint, sides),
        Heading(2, "Findings"),
        Table(["", *sides], rows) if rows else line("There are none in either record."),
        Items("Rules", [rule.cite() for rule in dict.fromkeys(rules) if rule in cited]),
        *[Heading(2, "Rulings")] * bool(rulings),
        *rulings,
        Heading(2, "Result"),
        line(_joint_result(joint)),
        Table(["", *sides], ends),
        _signatures(match, (each for version in versions for each in version.rulings)),
    ]


def _what_both_show(joint: JointDecision) -> Iterator[str]:
    faults = [(x, y) for x, y in joint.findings if x and y and x.verdict == "illegal"]
    for excused, ruled in {**_RULED, "in one": "the records do not have the same ruling on that"}.items():
        alike = [x for x, y in faults if (x.excused if x.excused == y.excused else "in one") == excused]
        if places := dict.fromkeys(findings.at(_place_of(each, joint.versions[0]), each) for each in alike):
            yield f"Both records show that a rule was broken {listing(places)}, and {ruled}."
    if not joint.findings:
        yield "Neither record shows that a rule was broken."
    elif any(None in pair for pair in joint.findings):
        yield "Nobody is blamed for what only one record shows."
    if any(x and y and x.verdict == "undecided" for x, y in joint.findings):
        yield "Both records leave a question open."
    if not joint.agreed:
        yield "The records do not agree on a result."


def _joint_notes(versions: Sequence[Decision], sides: Sequence[str]) -> Iterator[str]:
    ours, theirs = map(_notes, versions)
    yield from (note for note in ours if note in theirs)
    for side, own, other in zip(sides, (ours, theirs), (theirs, ours), strict=True):
        yield from (f"{side}: {note}" for note in own if note not in other)


def _both_versions(joint: JointDecision, sides: Sequence[str]) -> Iterator[Block]:
    difference, first = joint.difference, joint.versions[0]
    header, *standings = (replace(each, titles=["", *sides]) for each in differences.changes(difference, 60))
    rows = [_as_recorded((each.a, each.b), joint.versions) for each in difference.differences[:_LISTED]]
    summary = line(differences.summary(difference)[0])
    told: list[Block] = [summary, header, Table(["", *sides], rows[:_BESIDE])]
    if (parted_at := difference.parted_at and difference.parted_at[0]) and not difference.header:
        exhibit = _exhibit(f"before {_place(first.moments[parted_at])}", first.match.at(parted_at - 1), told)
        yield replace(exhibit, standings=Table((), ())) if exhibit.match.drawing() else exhibit
    else:
        yield from told
    yield from (Table(["", *sides], rows[_BESIDE:]), standings[-1])
    if (more := len(difference.differences) - _LISTED) > 0:
        yield line(f"{matches.counted(more, 'more difference')} can be listed with `eventcore diff --json`.")


def _as_recorded(entries: tuple[int | None, int | None], versions: Sequence[Decision]) -> list[str]:
    """A row for one turn: where it is in the first record that has it, and what each record says."""
    cells, first = [], None
    for n, version in zip(entries, versions, strict=True):
        if n is None:
            cells.append("Not in this record.")
            continue
        moment, told = version.moments[n], matches.narration(version.match, n)
        first = first or moment
        number = f"({matches.entry_name(moment.entry)} here.) " * (n != first.entry.n)
        cells.append(number + (told if moment.entry.ruling else _in_print(told, version.match)))
    assert first is not None
    return [_capitalised(_place(first)), *cells]


def _side_by_side(pair: tuple[Finding | None, Finding | None], versions: Sequence[Decision]) -> list[str]:
    """A row for one fault: where it is, and what each record makes of it."""
    cells, place = [], ""
    for finding, version in zip(pair, versions, strict=True):
        if finding is None:
            cells.append("This record does not bear that out.")
            continue
        place = place or f"{_capitalised(_place_of(finding, version))}: {finding.verdict}"
        told = [f"Line {finding.line}{f', {finding.excused}' * bool(finding.excused)}: {finding.message}"]
        for each in (each for each in version.explanations if each.at == finding.entry):
            told += finding.workings if finding.rule == "core/claim" else each.workings
            told += (f"{held.player}'s {held.fact}: {spell(held.value)}." for held in each.holdings)
        cells.append(_in_print(" ".join(told), version.match))
    return [place, *cells]


def _joint_result(joint: JointDecision) -> str:
    first = joint.versions[0]
    if not joint.agreed or joint.verdict == "undecided":
        return "There is no result until the judge rules on what the records leave open."
    found = [each for each, _ in joint.findings if each]
    return f"Both records agree. {findings.result(first.match, joint.verdict, first.stopped_at, found)}"
