"""What a decision says, in the order in which it says it."""

from collections.abc import Iterator, Sequence
from itertools import product

from eventcore import Decision, Entry, Explanation, Finding, Match
from eventcore.game import Rule, listing
from eventcore.output import Moment, spell
from eventcore_tools.console.wording import ends_the_game, moves_in_force, plural, seen_as, state_of_play
from eventcore_tools.viewer import telling
from eventcore_tools.viewer.decision.blocks import Block, Exhibit, Heading, Items, Line, Signatures

_FOUND = {"illegal": "A rule was broken", "undecided": "A rule may have been broken"}
_UNSETTLED = {
    "undecided": "Nobody is blamed, as the record leaves a question open.",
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
_WITHOUT_A_FINDING = {
    "legal": "legal",
    "consistent": "consistent, as it rests on something unseen",
    "unjudged": "not judged",
}


def blocks_of(decision: Decision, label: str) -> Iterator[Block]:
    """`label` is the game's path or address."""
    match = decision.match
    yield Heading(1, f"Decision on a game of {match.game.title}")
    yield from _the_game(decision, label)
    yield Heading(2, f"Verdict: {decision.verdict}")
    yield from _the_verdict(decision)
    yield Heading(2, "Findings")
    if not any(each.findings for each in decision.explanations) and not decision.later_findings:
        yield Line("", "There are none here." if decision.left_out else "There are none.")
    for explanation in decision.explanations:
        yield from _explained(explanation, match)
    if decision.later_findings:
        yield from _later(decision.later_findings, match)
    if decision.rulings or decision.verdict != "undecided":
        yield Heading(2, "Rulings")
        yield from (_ruling(each, decision) for each in decision.rulings)
        if not decision.rulings:
            yield Line("", "There are none here." if decision.left_out else "There are none.")
    yield Heading(2, "Result")
    yield from _the_result(decision)
    rulings = (each.entry.ruling for each in decision.rulings)
    judges = dict.fromkeys(f"Judge: {ruling.by}" for ruling in rulings if ruling) or ["Judge"]
    yield Signatures((*judges, *(f"Player: {name}" for name in match.players)))


def _the_game(decision: Decision, label: str) -> Iterator[Line]:
    match, moves = decision.match, moves_in_force(decision.match)
    if titles := telling.titles(match):
        yield Line("", " / ".join(titles))
    left = (f"{name} (has left)" if name in match.left else name for name in match.players)
    yield Line("Players", f"{', '.join(left)}.")
    source = "standard input" if label == "-" else telling.file_name(label)
    about = f"{source}, with {moves} {plural(moves, 'move')} in force. Rules: revision {match.game.revision}."
    yield Line("Record", " ".join((about, *telling.setup(match))))


def _the_verdict(decision: Decision) -> Iterator[Line | Items]:
    match = decision.match
    shows_cards = not match.may_go_on or any(each.holdings for each in decision.explanations)
    whose = (
        (
            "Hidden cards are shown only where a finding needs them."
            if shows_cards
            else "No hidden card is shown."
        )
        if decision.judged_in_full
        else f"The game is shown as {seen_as(match)}. Only a view was judged, which cannot show every fault."
    )
    yield Line("", " ".join((*_what_was_found(decision), _outcome(decision), whose)))
    yield from _what_was_checked(decision)
    left_out = f"{decision.left_out:,} more findings or rulings are about other moves, and are left out."
    if decision.left_out == 1:
        left_out = "One more finding or ruling is about another move, and is left out."
    if notes := (*decision.notes, *[left_out] * bool(decision.left_out)):
        yield Items("", notes)


def _what_was_found(decision: Decision) -> Iterator[str]:
    faults = [finding for each in decision.explanations for finding in each.findings]
    faults += [finding for finding in decision.later_findings if not finding.is_damage]
    for (verdict, found), (excused, ruled) in product(_FOUND.items(), _RULED.items()):
        if alike := [each for each in faults if (each.verdict, each.excused) == (verdict, excused)]:
            places = dict.fromkeys(telling.place_of(each, decision.match).lower() for each in alike)
            yield f"{found} at {listing(places)}, and {ruled}."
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


def _what_was_checked(decision: Decision) -> Iterator[Line]:
    match, checked = decision.match, decision.checked
    if checked:
        yield Line("Checked in full", f"{'; '.join(_CHECKS[kind] for kind in _CHECKS if kind in checked)}.")
    if "rules" not in checked:
        last = match.entry(match.version if decision.stopped_at is None else decision.stopped_at)
        yield Line("Checked in part", f"{_CHECKS['rules']}, as far as {telling.in_a_sentence(last)}.")
    # Only a game that an app has dealt can be held to its file and its draws.
    due = [*["hashes", "draws"] * bool(match.commitment), "deduction", *["signatures"] * bool(match.keys)]
    if unchecked := [_CHECKS[kind] for kind in due if kind not in checked]:
        yield Line("Not checked in full", f"{'; '.join(unchecked)}.")
    if not match.commitment:
        yield Line("Taken on trust", "that the record tells what happened at the table.")


def _explained(explanation: Explanation, match: Match) -> Iterator[Block]:
    n, findings = explanation.at, explanation.findings
    name = telling.entry_name(match.entry(n))
    verdicts = telling.verdicts_of(findings)
    answer = verdicts or _WITHOUT_A_FINDING[explanation.verdict] + ", taken back" * (not explanation.in_force)
    yield Heading(3, f"{name}: {answer}")
    # What is shown or claimed follows its entry.
    is_after = explanation.before is None or (findings and all(f.rule == "core/claim" for f in findings))
    position = match.at(n if is_after else n - 1)
    caption = f"The position {'after' if is_after else 'before'} {telling.in_a_sentence(match.entry(n))}"
    yield Exhibit(
        caption + _as_assumed(position),
        position,
        _standings(position),
        tuple(_reasons(explanation, match.entry(n))),
    )


def _as_assumed(match: Match) -> str:
    return ", with the gaps filled as assumed" * any(entry.assumed for entry in match.entries())


def _reasons(explanation: Explanation, entry: Entry) -> Iterator[Line | Items]:
    stamp = ", ".join(
        filter(None, (explanation.time, explanation.signed_by and f"signed by {explanation.signed_by}"))
    )
    # What a faulty move brought about is only how the game went on, and may read as the opposite of the move.
    as_written = explanation.move and any(each.rule != "core/claim" for each in explanation.findings)
    written = entry.typed or (entry.as_noted and entry.as_noted.move) or explanation.move
    told = f"{explanation.player} {written}" if as_written else explanation.text
    yield Line(f"As recorded{stamp and f' ({stamp})'}", told)
    yield from (_finding(each) for each in explanation.findings)
    if open_ones := [each for each in explanation.findings if not each.excused and each.verdict == "illegal"]:
        can_stand = all(each.can_stand for each in open_ones)
        remedy = "A judge can let it stand, or take it back." if can_stand else "It cannot stand."
        yield Line("Open", f"No ruling has excused this. {remedy}")
    for each in explanation.holdings:
        yield Line(f"{each.player}'s {each.fact}, which spectators could not see", f"{spell(each.value)}.")
    if explanation.workings:
        yield Items("Counting", explanation.workings)
    yield from map(_rule, explanation.rules)
    if readings := [f"With {each.option}={each.value}: {each.message}" for each in explanation.readings]:
        yield Items("Other readings of the rules", tuple(readings))


def _finding(finding: Finding) -> Line:
    asks = finding.verdict == "undecided" and not finding.excused
    return Line(f"{'Open question, at line' if asks else 'Line'} {finding.line}", finding.message)


def _rule(rule: Rule) -> Line:
    return Line("Rule", rule.cite())


def _later(findings: Sequence[Finding], match: Match) -> Iterator[Block]:
    verdicts = listing(dict.fromkeys(each.verdict for each in findings))
    yield Heading(3, f"{telling.place_of(findings[0], match)}: {verdicts}")
    cited = dict.fromkeys(match.game.rule(each.rule) for each in findings)
    beside = [*map(_finding, findings), *(_rule(rule) for rule in cited if rule)]
    caption = f"The position after {telling.in_a_sentence(match.entry(match.version))}"
    yield Exhibit(caption + _as_assumed(match), match, _standings(match), tuple(beside))


def _standings(match: Match) -> list[list[str]]:
    """Rows under their titles, without a fact that is unseen for all."""
    held = match.standings()
    facts = dict.fromkeys(fact for each in held.values() for fact, value in each.items() if _is_known(value))
    rows = ([name, *(spell(each.get(fact, "")) for fact in facts)] for name, each in held.items())
    return [["player", *facts], *rows] if facts else []


def _is_known(fact: object) -> bool:
    return any(fact) if isinstance(fact, list) else fact is not None


def _ruling(moment: Moment, decision: Decision) -> Line:
    entry, match = moment.entry, decision.match
    undone = f"taken back by ruling {moment.taken_back_by}" if moment.taken_back_by else ""
    details = ", ".join(filter(None, (telling.stamp(moment), undone)))
    words = [match.narrate(entry.n), *moment.commentary]
    about = entry.ruling.entry if entry.ruling and entry.ruling.kind != "rewind" else None
    if about is not None and all(each.at != about for each in decision.explanations):
        words.append(f"(Entry {about} is: {match.narrate(about)})")
    return Line(f"Ruling {entry.n}{details and f' ({details})'}", " ".join(words), struck=bool(undone))


def _outcome(decision: Decision) -> str:
    match, n = decision.match, decision.stopped_at
    if decision.verdict == "undecided":
        result = "Until that is answered, there is no result."
    elif decision.over or match.over:
        result = state_of_play(match)
    elif n is not None:
        result = f"Play has stopped at {telling.in_a_sentence(match.entry(n))}, and nobody has won."
    else:
        result = f"The game is unfinished, with {state_of_play(match)}"
    is_ruled = any(ends_the_game(each.entry) and not each.taken_back_by for each in decision.rulings)
    if _is_broken(decision):
        result = f"As far as the file holds: {result}"
    elif decision.over and decision.verdict == "illegal" and not is_ruled:
        result += " That is the game as it was played, with a fault that is still open."
    return result


def _is_broken(decision: Decision) -> bool:
    return any(each.is_damage for each in decision.later_findings)


def _the_result(decision: Decision) -> Iterator[Line]:
    match, is_broken = decision.match, _is_broken(decision)
    yield Line("", _outcome(decision))
    is_the_views = not match.commitment and decision.last_hash == match.entry(match.version).hash
    whose = " of this view" * is_the_views
    yield Line(f"Last {'sound ' * is_broken}hash{whose}, at entry {match.version}", decision.last_hash)
