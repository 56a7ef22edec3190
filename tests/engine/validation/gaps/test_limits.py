"""Where the search stops assuming: at its limits, and at a pass that cannot be played."""

from eventcore._engine.drafts import Draft
from eventcore._infer.budget import Budget
from eventcore._infer.gaps import ways
from tests.engine.validation.short import OLAF, SHOW, faults, judged


def ways_after(record):
    log = judged(record).match._log
    return ways.Ways(log.context, Budget(10_000), passes_omitted=True), log.position


def test_no_more_passes_are_assumed_in_a_row_than_the_limit(monkeypatch):
    needs_two = SHOW + "passes: omitted | Red 5 | Blue 4 | Green 2 | Red score | Red 4"
    monkeypatch.setattr(ways, "PASSES", 2)
    assert faults(needs_two) == []
    monkeypatch.setattr(ways, "PASSES", 1)
    assert [line for line, _, _ in faults(needs_two)] == [8]


def test_guesses_that_do_not_complete_a_move_are_no_way_for_it_to_go(monkeypatch):
    search, position = ways_after(OLAF.removesuffix(" | "))
    five = judged(OLAF + "Red 5 | Olaf 6").match.entry(1).move

    def guessed():
        return [len(guesses) for _, guesses in search.outcomes_of(position, 0, five, [], guess=True)]

    in_full = guessed()
    monkeypatch.setattr(ways, "_GUESSES", 1)
    assert guessed() == [1] * in_full.count(1) != in_full


def test_nothing_is_tried_beyond_a_pass_that_lacks_its_reveal():
    search, position = ways_after(OLAF + "Red 5 | Olaf 6 | Blue 4")
    tried = list(search._after_passes(position, Draft(9, 0, "4")))
    assert [(len(way.drafts), way.is_due) for way in tried] == [(1, False), (2, False), (3, True)]
