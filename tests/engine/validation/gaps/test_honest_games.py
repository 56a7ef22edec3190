"""Seeded properties: an honest game is never illegal, however its notes fall short."""

import random
from itertools import product

import pytest

from tests.mishaps import header, late_start, lines, public_facts, some_game, starts, text
from tests.slow import slow_after
from tests.stand_ins import validate
from tests.support import GAMES

SEEDS = range(24)


def assert_consistent(data, match=None):
    report = validate(data)
    assert (report.verdict, report.findings) == ("consistent", ()), data.decode()
    assert "rules" in report.checked, data.decode()
    if match:
        guesses = any("a reveal was not noted" in note for note in report.notes)
        assert report.match.winners == (() if guesses and report.match.result_open else match.winners)
        assert public_facts(report.match) == public_facts(match)
    return report


@pytest.mark.parametrize("game", ["peng", pytest.param("talent-show", marks=pytest.mark.slow)])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_that_is_cut_to_start_late(game, seed):
    match, rng = some_game(game, seed), random.Random(seed)
    for n in rng.sample(starts(match), 3):
        report = assert_consistent(text(late_start(match, n, piles=False), lines(match, after=n)), match)
        assert "deduction" not in report.checked
        if match.options.get("draw") != "when_empty":
            report = validate(data := text(late_start(match, n, piles=True), lines(match, after=n)))
            assert (report.ok, report.checked) == (True, ("rules", "deduction")), data.decode()
            assert public_facts(report.match) == public_facts(match)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", slow_after(3, SEEDS))
def test_a_game_with_up_to_three_moves_blanked(game, seed):
    match, rng = some_game(game, seed), random.Random(seed)
    blank = rng.sample(range(1, match.version + 1), 1 + seed % 3)
    report = assert_consistent(text(header(match), lines(match, after=-1, draws=seed % 4 == 0, blank=blank)))
    assert [entry.n for entry in report.match.entries() if entry.assumed] == sorted(blank)
    for n, note in zip(sorted(blank), report.notes, strict=False):
        assert match.format_move(match.entry(n).move) in note or "other" in note.lower()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_talent_show_that_has_lost_its_passes(seed):
    match = some_game("talent-show", seed)
    body = lines(match, after=-1, draws=seed % 2, passes=False)
    report = assert_consistent(text(header(match), ["passes: omitted"], body))
    kept = [entry.move for entry in report.match.entries()]
    assert kept == [entry.move for entry in match.entries()][: len(kept)]
    assert report.match.winners == match.winners


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[:12])
def test_all_three_at_once(seed):
    match, rng = some_game("talent-show", seed), random.Random(seed)
    n = rng.choice(starts(match))
    body = lines(match, after=n, blank=[rng.randint(n + 1, match.version)], passes=False)
    assert_consistent(text(["passes: omitted"], late_start(match, n, piles=False), body))


def planted(match):
    """An entry late in the game, and a move in its place that is illegal whatever cards there are."""
    for entry in reversed(list(match.entries(after=0))):
        before, name = match.at(entry.n - 1), match.names[entry.seat]
        if match.game.id == "peng" and hasattr(entry.move, "to") and before.standings()[name]["balloon"]:
            if int(entry.move.card[-1]) > 1 and before.standings()[name]["space"] in map(str, range(22, 28)):
                return entry.n, f"{name} {entry.move.card} to 15", "peng/distance"
        elif match.game.id != "peng" and before.state.phase == "spend" and before.state.coins[entry.seat] < 5:
            return entry.n, f"{name} recruit 20", "talent-show/cost"
    return None


@pytest.mark.parametrize(("game", "how"), [*product(GAMES, ["late", "blanked"]), ("talent-show", "passes")])
@pytest.mark.slow
def test_a_fault_that_needs_no_card_is_still_found_at_its_line(game, how):
    tried = 0
    for seed in SEEDS[:10]:
        match, rng = some_game(game, seed), random.Random(seed)
        if not (fault := planted(match)):
            continue
        n, line, rule = fault
        before = match.at(n - 1)
        if how == "late":
            start = rng.choice([each for each in starts(match) if each < n])
            told = [*late_start(match, start, piles=False), *lines(before, after=start, none=True)]
        elif how == "passes":
            told = [*header(match), "passes: omitted", *lines(before, after=-1, passes=False)]
        else:
            told = [*header(match), *lines(before, after=-1, blank=rng.sample(range(1, n // 2), 2))]
        report = validate(text(told, [line]))
        if game == "talent-show" and how == "blanked" and report.ok:
            # A blank move may have been a higher card or a pass, and the coins then enough.
            assert report.match.at(n - 1).standings()[line.split()[0]]["coins"] >= 20
            continue
        tried += 1
        # The planted move may end a round, and then lacks Olaf's next card.
        faults = [finding for finding in report.findings if finding.verdict == "illegal"]
        assert [finding.line for finding in faults] == [len(told) + 1], text(told, [line]).decode()
        assert report.findings[0].rule in (rule, "talent-show/market")
    assert tried >= 5
