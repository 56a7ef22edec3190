"""`make test` leaves out what is marked as slow, and `make test-slow` runs only that. CI runs both."""

import pytest


def slow_after(quick, cases):
    """Cases for `parametrize`, of which the first few are for `make test` and the rest are slow."""
    return [case if n < quick else pytest.param(case, marks=pytest.mark.slow) for n, case in enumerate(cases)]
