"""The pytest plugin that takes over once the tests are collected, and tries each mutant on them."""

import gc
import importlib
import resource
import tempfile
from collections import Counter
from functools import cached_property
from pathlib import Path
from types import FunctionType

import pytest

from tests.mutate.groups import matching
from tests.mutate.isolation import failure, forked
from tests.mutate.mutants import mutants
from tests.mutate.survey import Survey

# Imported before forking, so that no mutant pays for them and no test is found slow for being the first.
LIBRARIES = ["highspy", "cryptography.hazmat.primitives.asymmetric.ed25519"]
SOURCES = ["games/*/*.py", *(f"eventcore/_{name}/**/*.py" for name in ("records", "judge", "infer", "audit"))]
# In seconds of CPU time, when traced: the most that a quick test takes, and the most that any may.
QUICK, LONGEST = 0.25, 120
MEMORY = 2 << 30


def module_name(path):
    """The name under which a file in `src/` is loaded. The games are loaded as `eventcore.games`."""
    name = ".".join(path.relative_to(Path.cwd() / "src").with_suffix("").parts).removesuffix(".__init__")
    return f"eventcore.{name}" if name.startswith("games.") else name


def live_functions():
    functions = (each for each in gc.get_objects() if type(each) is FunctionType)
    return {(f.__code__.co_filename, f.__code__.co_firstlineno, f.__code__.co_name): f for f in functions}


class Run:
    def __init__(self, targets, again, quick_budget, slow_budget):
        """`targets` gives each file's lines to change, or none for all. `again` may name the only mutants."""
        self.targets, self.again = targets, again
        self.quick_budget, self.slow_budget = quick_budget, slow_budget

    @pytest.fixture
    def tmp_path(self):
        """In place of pytest's own, which needs the reports that are not made here."""
        return Path(tempfile.mkdtemp(dir=Path.cwd()))

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("The tests could not be collected.", 2)
        self.tests = {test.nodeid: test for test in session.items}
        sources = matching(Path.cwd() / "src", SOURCES)
        for name in (*LIBRARIES, *map(module_name, (*self.targets, *sources))):
            importlib.import_module(name)
        self.live = live_functions()
        gc.freeze()
        self.quick = self.survey(self.tests, QUICK)
        print(f"{len(self.quick.cost)} tests are quick, and {len(self.quick.too_slow)} are slow.")
        total = sum(map(self.mutate, self.targets), Counter())
        print(f"In all: {total.total()} mutants, {total['killed']} killed, {total['survived']} survived.")
        return True

    def survey(self, names, seconds):
        return forked(Survey, [self.tests[name] for name in names], set(map(str, self.targets)), seconds)

    @cached_property
    def slow(self):
        """The survey of the slow tests, which is made when a mutant first survives the quick ones."""
        survey = self.survey(self.quick.too_slow, LONGEST)
        for name in survey.too_slow:
            print(f"Left out, as it takes too long: {name}")
        return survey

    def mutate(self, path):
        name, lines, tally = path.relative_to(Path.cwd()), self.targets[path], Counter()
        for mutant in mutants(path):
            if lines and mutant.line not in lines:
                continue
            if self.again is not None and f"{name}: {mutant.change}" not in self.again:
                continue
            if self.killer(mutant, self.quick, self.quick_budget):
                tally["killed"] += 1
            elif self.slow_budget and (test := self.killer(mutant, self.slow, self.slow_budget)):
                tally["killed"] += 1
                print(f"Killed only by the slow {test}: line {mutant.line}: {mutant.change}")
            else:
                tally["survived"] += 1
                print(f"{name}:{mutant.line}: {mutant.change}")
        print(f"{name}: {tally.total()} mutants, {tally['survived']} survived.")
        return tally

    def killer(self, mutant, survey, budget):
        """A test of the survey that the mutant fails, or None."""
        if test := forked(self.first_to_fail, mutant, survey, budget):
            survey.kills[test, mutant.function] += 1
        return test

    def first_to_fail(self, mutant, survey, budget):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        mutant.install(self.live)
        for name in survey.chosen(mutant, budget):
            hung = 1 + 2 * survey.cost[name]
            if failure(self.tests[name], hung):
                return name
        return None
