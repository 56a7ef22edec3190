"""Traces tests on the unchanged code, so that a mutant meets only those that can notice it."""

import sys
import time
from collections import Counter, defaultdict

from tests.mutate.isolation import Overdue, failure


class StartsAProgram(BaseException):
    """Ends a test that starts another program, in which no mutant would be."""


def refuse_programs(event, _):
    if event == "subprocess.Popen":
        raise StartsAProgram


def traced(test, files, seconds):
    """Runs a test. Gives the type of its failure or None, and the lines that ran, by file and function."""
    seen = defaultdict(set)

    def on_line(frame, *_):
        seen[frame.f_code].add(frame.f_lineno)
        return on_line

    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename in files else None)
    failed = failure(test, seconds)
    sys.settrace(None)
    ran = defaultdict(frozenset)
    for code, lines in seen.items():
        # The lines of a comprehension or an inner function count for the function around it.
        ran[code.co_filename, code.co_qualname.split(".<")[0].split(".")[-1]] |= lines
    return failed, ran


class Survey:
    """What each test costs and which lines it runs, for those that pass within `seconds` of CPU time.

    Tests are known by their ids. Make a survey in a fork, as tests leave tables filled behind them.
    """

    def __init__(self, tests, files, seconds):
        self.cost, self.ran, self.too_slow = {}, {}, []
        self.kills = Counter()
        sys.addaudithook(refuse_programs)
        for test in tests:
            start = time.process_time()
            failed, ran = traced(test, files, seconds)
            if not failed:
                self.cost[test.nodeid], self.ran[test.nodeid] = time.process_time() - start, ran
            elif failed is Overdue:
                self.too_slow.append(test.nodeid)
            elif failed is not StartsAProgram:
                print(f"Left out, as it does not pass: {test.nodeid}")

    def chosen(self, mutant, budget):
        """The tests for a mutant, until they cost `budget` seconds.

        First come a few that have killed in the same function, then those that go different ways in it.
        """
        function = str(mutant.path), mutant.function.name
        reaching = [test for test, ran in self.ran.items() if not ran[function].isdisjoint(mutant.lines)]
        alike, rank = Counter(), {}
        for test in sorted(reaching, key=self.cost.get):
            way, name = self.ran[test][function], test.partition("[")[0]
            rank[test] = alike[name, way], alike[way]
            alike.update([(name, way), way])
        killers = [test for test in reaching if self.kills[test, mutant.function]]
        killers.sort(key=lambda test: -self.kills[test, mutant.function])
        for test in dict.fromkeys([*killers[:8], *sorted(rank, key=rank.get)]):
            if budget <= 0:
                return
            budget -= self.cost[test]
            yield test
