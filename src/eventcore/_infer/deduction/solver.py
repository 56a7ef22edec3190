"""Finds whole numbers that satisfy linear conditions, with HiGHS, within a budget of steps."""

from collections.abc import Iterable
from math import inf
from typing import Any

from eventcore._infer.budget import Budget, OutOfSteps

STEPS = 4_000_000
"""What one game may cost."""

# The most unknowns and search nodes of one question.
_LARGEST = 50_000
_NODES = 200

# The steps that a call of HiGHS costs, and that each unknown of a search for whole numbers does.
_CALL = 300
_SEARCH = 10


class Program:
    """Unknowns that are at least 0, and bounds on sums of them."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._most: list[float] = []
        self._lows: list[float] = []
        self._highs: list[float] = []
        self._starts = [0]
        self._columns: list[int] = []
        self._signs: list[int] = []
        self._contradicted = False

    def unknown(self, most: float = inf) -> int:
        """A new unknown. One without an upper bound must be a sum of others, and so whole when they are."""
        column = len(self._most)
        if column >= _LARGEST:
            raise OutOfSteps
        self._most.append(most)
        return column

    def require(self, plus: Iterable[int], minus: Iterable[int], low: float, high: float) -> None:
        """The unknowns of `plus`, less those of `minus`, add up to between `low` and `high`."""
        signs = dict.fromkeys(plus, 1)
        for column in minus:
            signs[column] = signs.get(column, 0) - 1
        if not signs:
            self._contradicted |= not low <= 0 <= high
            return
        self._columns += signs
        self._signs += signs.values()
        self._starts.append(len(self._columns))
        self._lows.append(low)
        self._highs.append(high)

    def solve(self) -> list[int] | None:
        """A value for each unknown, or None if there are none that fit. Raises OutOfSteps."""
        self._budget.spend(len(self._columns))
        if self._contradicted:
            return None
        if not self._most:
            return []
        # Fractions are far quicker, and seldom appear: whole numbers are demanded only once they do.
        values = self._run(whole=False)
        if values and any(abs(value - round(value)) > 1e-6 for value in values):
            values = self._run(whole=True)
        return None if values is None else [round(value) for value in values]

    def _run(self, *, whole: bool) -> list[float] | None:
        import highspy

        size = len(self._most)
        self._budget.spend(_CALL + whole * _SEARCH * size)
        highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        options = {
            "output_flag": False,
            "threads": 1,
            "presolve": "on" if whole else "off",
            "simplex_iteration_limit": min(self._budget.left, 10 * size + 100),
            "mip_max_nodes": min(self._budget.left // size, _NODES),
        }
        for name, value in options.items():
            highs.setOptionValue(name, value)
        model: Any = highspy.HighsLp()
        model.num_col_, model.num_row_ = size, len(self._lows)
        model.col_cost_, model.col_lower_, model.col_upper_ = [0.0] * size, [0.0] * size, self._most
        model.row_lower_, model.row_upper_ = self._lows, self._highs
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = self._starts, self._columns, self._signs
        if whole:
            kinds = highspy.HighsVarType
            model.integrality_ = [kinds.kContinuous if most == inf else kinds.kInteger for most in self._most]
        highs.passModel(model)
        if highs.run() == highspy.HighsStatus.kError:
            # The program around us has started HiGHS with more threads, and it refuses a second number.
            highs.setOptionValue("threads", 0)
            highs.run()
        else:
            # HiGHS would keep our one thread for the whole process, and refuse the program around us more.
            highspy.Highs.resetGlobalScheduler(True)
        status, info = highs.getModelStatus(), highs.getInfo()
        self._budget.spend(max(info.simplex_iteration_count, 0) + max(info.mip_node_count, 0) * size)
        if status == highspy.HighsModelStatus.kInfeasible:
            return None
        if status != highspy.HighsModelStatus.kOptimal:
            raise OutOfSteps
        return list(highs.getSolution().col_value)
