"""The page and the decision agree with `validate`, on games with faults, rulings and damage."""

import random
import re
from contextlib import suppress
from html import unescape

from eventcore import RulingError, to_record, validate
from tests.support import GAMES, as_bytes, lines_of, play_on, random_game, rehashed
from tests.tools.pages import decision_of, html_of

NEAR_THE_END = {"peng": {"Red": {"space": "24"}}, "talent-show": {"Red": {"points": 46}}}
SEEDS = range(26, 48)

# All that the page says, once it is at the last entry.
READ = """(version) => {
    Object.assign(document.querySelector('#slider'), {value: version}).dispatchEvent(new Event('input'));
    const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
    return {
        verdict: texts('[data-slot=verdict]')[0],
        result: texts('[data-slot=result]')[0],
        crowned: texts('.board [data-seat]').filter((tile) => tile.includes('wins!')),
        findings: texts('.marks li:has(.finding) b'),
        marked: texts('#moves a:has(.finding) > b'),
        undone: texts('#moves a:has(.undone) > b'),
        struck: texts('.marks li:has(.undone) b'),
    };
}"""


def ruled_on(match, rng):
    for _ in range(rng.randrange(4)):
        kind = rng.choice(["note", "note", "stand", "rewind", "rewind", "award", "abandon"])
        target = {"award": rng.choice(match.players), "abandon": None}.get(
            kind, rng.randint(0, match.version)
        )
        with suppress(RulingError):
            match = match.with_ruling(kind, target, by="Judge")
        if match.seeded:
            match = play_on(match, rng.randrange(3), rng.random())
    return match


def troubled(seed):
    """A log or a record."""
    rng = random.Random(seed)
    game = GAMES[seed % 2]
    match = ruled_on(random_game(game, rng.randint(2, 3), str(seed), 14, position=NEAR_THE_END[game]), rng)
    if seed % 3:
        lines = to_record(match).splitlines()
        moves = [at for at, line in enumerate(lines) if re.match(r"\d+\. (?!ruling)", line)]
        at, other = rng.choice(moves), lines[rng.choice(moves)].split()
        lines[at] = " ".join(lines[at].split()[:2] + other[2:])
        source = "\n".join(lines).encode()
        if (match := validate(source).whole) is None or seed % 3 == 1:
            return source
        match = ruled_on(match, rng)
    lines = lines_of(match)
    at, damage = rng.randrange(2, len(lines)), rng.choice(["none", "none", "edit", "drop", "tear", "forge"])
    if damage == "forge":
        lines[at]["events"] = lines[at]["events"][:-1]
        return rehashed(lines)
    if damage == "edit":
        lines[at]["time"] = "later"
    if damage == "drop":
        del lines[at]
    return as_bytes(lines[: at + 1])[:-20] if damage == "tear" else as_bytes(lines)


def numbers(names):
    """The entry that each name gives, or None for a line."""
    return [
        None if name.startswith("Line") else int(name.split()[-1].strip(")").replace("Set-up", "0"))
        for name in names
    ]


def winners(result, whole):
    return tuple(name for name in whole.names if re.search(rf"\b{name} wins\.", result))


def test_the_page_and_the_decision_name_the_same_winner_findings_and_entries_in_force(visit):
    met = set()
    for seed in SEEDS:
        report = validate(source := troubled(seed))
        whole, entries = report.whole, [each.entry for each in report.findings]
        undone = [n for n in range(whole.version + 1) if not whole.is_in_force(n)]
        struck = [n for n in undone if whole.entry(n).ruling]
        later = [n for n in entries if n is None or n > whole.version]
        shown = sorted({n for n in entries if n not in later})

        page = visit(html_of(source)).evaluate(READ, whole.version)
        assert (page["verdict"], winners(page["result"], whole)) == (report.verdict, whole.winners), seed
        assert (
            tuple(name for name in whole.names for tile in page["crowned"] if name in tile) == whole.winners
        )
        assert sorted(numbers(page["findings"]), key=str) == sorted(entries, key=str), seed
        assert numbers(page["marked"]) == shown + [whole.version + 1] * bool(later), seed
        assert (numbers(page["undone"]), numbers(page["struck"])) == (undone, struck), seed

        illegal = sorted({each.entry for each in report.findings if each.verdict == "illegal"})
        breaks = [each.entry for each in report.findings if each.verdict != "illegal"]
        for form in ("html", "md"):
            html = decision_of(source, form)
            assert f"<h2>Verdict: {report.verdict}</h2>" in html
            assert winners(html.partition("<h2>Result")[2], whole) == whole.winners, seed
            headings = re.findall(r"<h3>([^:]*): (.*?)</h3>", html)
            assert numbers(name for name, _ in headings) == illegal + breaks[:1], seed
            excused = numbers(name for name, verdict in headings if "taken back" in verdict)
            assert excused == [n for n in illegal if n in undone], seed
            assert [*map(int, re.findall(r"Ruling (\d+)[^<]*</\w+> <s>", html))] == struck, seed
            # In a game with rounds, the heading alone says where a player's fault is.
            by_line = [
                each
                for each in report.findings
                if not (each.player and whole.game.heading and each.entry in shown)
            ]
            assert all(f"Line {each.line}:" in unescape(html) for each in by_line), seed
            assert html.count(">Finding:<") == len(report.findings) - len(by_line), seed
        met |= {report.verdict, *(each.excused for each in report.findings)}
        met |= {what for what, held in (("won", whole.winners), ("struck", struck)) if held}
    assert met >= {"valid", "illegal", "tampered", "unreadable", "taken back", "won", "struck"}
