"""The solver gives whole numbers, or says that it does not know."""

import highspy
import pytest

from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.deduction import solver
from eventcore._infer.deduction.solver import Program


def ring(size, steps=100_000):
    """Unknowns in a ring, of which each two neighbours add up to 1. Halves always fit."""
    program = Program(Budget(steps))
    unknowns = [program.unknown(1) for _ in range(size)]
    for index, unknown in enumerate(unknowns):
        program.require([unknown, unknowns[index - 1]], (), 1, 1)
    return program


def test_whole_numbers_are_found_in_silence(capfd):
    assert ring(4).solve() in ([0, 1, 0, 1], [1, 0, 1, 0])
    assert capfd.readouterr() == ("", "")


def test_half_a_card_is_no_solution():
    assert ring(3).solve() is None


def test_a_question_that_the_solver_breaks_off_is_left_open(monkeypatch):
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kIterationLimit)
    with pytest.raises(OutOfSteps):
        ring(4).solve()


def test_a_question_has_a_limit_of_unknowns(monkeypatch):
    monkeypatch.setattr(solver, "_LARGEST", 4)
    ring(4)
    with pytest.raises(OutOfSteps):
        ring(5)


def test_the_solver_works_beside_a_program_that_runs_it_with_more_threads():
    def theirs():
        highs = highspy.Highs()
        highs.silent()
        highs.setOptionValue("threads", 3)
        highs.addIntegral(0, 1)
        return highs.run() == highspy.HighsStatus.kOk

    try:
        assert ring(4).solve()
        assert theirs()
        assert ring(4).solve()
    finally:
        highspy.Highs.resetGlobalScheduler(True)
