"""Makes one small change at a time to the rules and the validator, and prints those that no test notices.

    python -m tests.mutate {validator,deduction,games} [FILE[:LINE,...] ...]

It works on a copy of the project. The tests are collected once and traced once. Each mutant is a fork in
which one function has other code, and it meets only quick tests that reach the changed line. Leaving tests
out can add survivors, but never hides one. Code outside functions (constants, declarations) is not changed.
"""

import argparse
import ast
import gc
import importlib
import os
import pickle
import re
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from types import CodeType, FunctionType

import pytest

GAMES = ("peng", "talent_show", "bridge")
GROUPS = {
    "validator": [
        *(f"src/eventcore/_validation/{name}.py" for name in ("referee", "chain", "consequences", "claims")),
        *(f"src/eventcore/_validation/{name}.py" for name in ("honest", "judgement", "results")),
        *(f"src/eventcore/_validation/{name}.py" for name in ("transcripts", "plain")),
        *(f"src/eventcore/_validation/{name}.py" for name in ("judging", "logged", "drafted")),
        *("src/eventcore/_log/signatures.py", "src/eventcore/_play/stamps.py"),
        *(f"src/eventcore/_play/{name}.py" for name in ("judge", "drivers", "outcomes", "showing")),
        *(f"src/eventcore/_log/{name}.py" for name in ("findings", "kinds", "replay", "rulings", "fold")),
        *(f"src/eventcore/_audit/{name}.py" for name in ("validate", "report")),
    ],
    "deduction": [
        f"src/eventcore/_validation/deduction/{name}.py"
        for name in ("verdict", "play", "tracing", "ledger", "following")
    ],
    "games": [f"src/games/{game}/{name}.py" for game in GAMES for name in ("rules", "state")]
    + ["src/games/peng/routes.py", "src/games/talent_show/rounds.py"]
    + [f"src/games/bridge/{name}.py" for name in ("components", "revokes", "scoring")],
}
TESTS = {
    "validator": [
        *(f"tests/engine/validation/test_{name}.py" for name in ("verdicts", "forged_logs", "unusual_games")),
        *(f"tests/engine/audit/test_{name}.py" for name in ("rulings", "report")),
        *(f"tests/engine/validation/test_{name}.py" for name in ("signatures", "new_entries")),
        *(f"tests/engine/match/test_{name}.py" for name in ("rulings", "signing")),
        *(f"tests/engine/game/test_{name}.py" for name in ("places", "showing")),
        "tests/engine/validation/test_own_formats.py",
        "tests/games/bridge/test_pbn.py",
    ],
    "deduction": [
        *(
            f"tests/engine/validation/deduction/test_{name}.py"
            for name in ("deduced_faults", "deduce", "idle_rulings")
        ),
        "tests/engine/validation/test_unusual_games.py",
        "tests/engine/game/test_places.py",
        "tests/games/test_hanabi.py",
    ],
    "games": [
        *(f"tests/games/{game}/test_rules.py" for game in GAMES),
        *(f"tests/games/bridge/test_{name}.py" for name in ("revokes", "against_endplay")),
        "tests/games/test_components.py",
        "tests/test_cases.py",
    ],
}
# Imported before forking, so that no mutant pays for them.
LAZY = ["highspy", "eventcore._records.reader", "eventcore._validation.deduction.verdict"]
# In seconds of CPU: a traced test that is slower is left out, and a mutant that holds one up longer hangs.
SLOW, HUNG = 0.25, 1

SWAPS = {
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.BitOr: [ast.BitAnd],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
DROPPED = (ast.Expr, ast.Assign, ast.AugAssign, ast.Return, ast.Raise, ast.Break, ast.Continue, ast.Delete)


def altered(node, **fields):
    return ast.copy_location(type(node)(**dict(ast.iter_fields(node)) | fields), node)


def variants(node):
    """What may stand in this node's place."""
    match node:
        case ast.Expr(ast.Constant()):
            return
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield from (altered(node, ops=[*ops[:i], new(), *ops[i + 1 :]]) for new in SWAPS[type(op)])
        case ast.BoolOp(values=values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield altered(node, values=rest) if rest[1:] else rest[0]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.If(test):
            yield from (
                altered(node, test=ast.BoolOp(op, [test, ast.Constant(value)])) for op, value in FORCED
            )
        case ast.IfExp(_, body, orelse):
            yield from (altered(node, body=orelse, orelse=body), body, orelse)
        case ast.comprehension(ifs=[_, *_]):
            yield altered(node, ifs=[])
        case ast.Call(ast.Name("replace"), keywords=keywords):
            yield from (altered(node, keywords=[k for k in keywords if k is not gone]) for gone in keywords)
    yield from (altered(node, op=new()) for new in SWAPS.get(type(getattr(node, "op", None)), ()))
    if isinstance(node, DROPPED):
        # Kept under `if False`, so that a generator stays one and a closure keeps its cells.
        yield ast.If(ast.Constant(False), [node], [])


FORCED = ((ast.Or(), True), (ast.And(), False))


def mutations(node, statement=None):
    """Each change within the node, as (changed node, lines that run it, old part, new part)."""
    for name, value in ast.iter_fields(node):
        if name in ("annotation", "returns", "decorator_list") or isinstance(value, ast.arguments):
            continue
        for i, child in enumerate(value if isinstance(value, list) else [value]):
            if not isinstance(child, ast.AST):
                continue
            within = child if isinstance(child, ast.stmt) else statement
            changes = [(new, lines_of(within), child, new) for new in variants(child)]
            for new, *rest in (*changes, *mutations(child, within)):
                field = [*value[:i], new, *value[i + 1 :]] if isinstance(value, list) else new
                yield altered(node, **{name: field}), *rest


def lines_of(statement):
    body = getattr(statement, "body", None)
    return range(statement.lineno, body[0].lineno if body else statement.end_lineno + 1)


def mutants(path):
    """Each mutant of a file, as (module holding only the changed function, that function, lines, change)."""
    for top in ast.parse(path.read_text(encoding="utf-8")).body:
        for function in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(function, ast.FunctionDef):
                for changed, lines, old, new in mutations(function):
                    outer = changed if top is function else altered(top, body=[changed])
                    yield ast.Module([outer], []), function, lines, (old, new)


def module_name(path):
    """The name under which a file in `src/` is loaded. The games are loaded as `eventcore.games`."""
    name = ".".join(path.relative_to(Path.cwd() / "src").with_suffix("").parts)
    return f"eventcore.{name}" if name.startswith("games.") else name


def install(path, module, function, live):
    """Gives the imported function the code of its mutant."""
    first = min(each.lineno for each in (function, *function.decorator_list))
    code = compile(ast.fix_missing_locations(module), str(path), "exec")
    while code.co_name != function.name:
        code = next(each for each in code.co_consts if isinstance(each, CodeType))
    live[str(path), first, function.name].__code__ = code


def describe(old, new):
    def brief(node):
        return ast.unparse(ast.fix_missing_locations(node)).strip().split("\n")[0]

    dropped = isinstance(old, DROPPED) and isinstance(new, ast.If)
    return f"{brief(old)}  ->  {'(dropped)' if dropped else brief(new)}"


def forked(work, *arguments):
    """What the work returns, when done in a process of its own."""
    read, write = os.pipe()
    if not (pid := os.fork()):
        status = 1
        try:
            with open(write, "wb") as pipe:
                pickle.dump(work(*arguments), pipe)
            status = 0
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(status)
    os.close(write)
    with open(read, "rb") as pipe:
        answer = pipe.read()
    if os.waitpid(pid, 0)[1]:
        raise RuntimeError("A fork ended without an answer.")
    return pickle.loads(answer)


class Overdue(BaseException):
    pass


def overdue(*_):
    raise Overdue


def failure(test, seconds):
    """The type of what the test raises, if it does not pass in that much CPU time."""
    signal.signal(signal.SIGPROF, overdue)
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            test.session._setupstate.setup(test)
            test.runtest()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            test.session._setupstate.teardown_exact(None)
    except BaseException as error:
        return type(error)
    return None


class Run:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, targets, budget, again):
        self.targets, self.budget, self.again = targets, budget, again
        self.kills = Counter()

    @pytest.fixture
    def tmp_path(self):
        """In place of pytest's own, which needs the reports that are not made here."""
        return Path(tempfile.mkdtemp(dir=Path.cwd()))

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("The tests could not be collected.", 2)
        self.tests = session.items
        for path in self.targets:
            importlib.import_module(module_name(path))
        for name in LAZY:
            importlib.import_module(name)
        functions = (each for each in gc.get_objects() if type(each) is FunctionType)
        self.live = {
            (f.__code__.co_filename, f.__code__.co_firstlineno, f.__code__.co_name): f for f in functions
        }
        self.reach, self.ways, self.cost = forked(self.survey)
        gc.freeze()
        print(f"{len(self.cost)} of {len(self.tests)} tests are quick and pass.", flush=True)
        total = sum((self.mutate(path, only) for path, only in self.targets.items()), Counter())
        print(f"In all: {total.total()} mutants, {total['killed']} killed, {total['survived']} survived.")
        return True

    def survey(self):
        """Which tests reach each line, the lines that each test runs in each function, and what it costs."""
        files, reach, ways, cost = set(map(str, self.targets)), defaultdict(list), {}, {}
        seen = defaultdict(set)

        def on_line(frame, *_):
            seen[frame.f_code].add(frame.f_lineno)
            return on_line

        def on_call(frame, *_):
            return on_line if frame.f_code.co_filename in files else None

        sys.addaudithook(lambda event, _: event == "subprocess.Popen" and overdue())
        for i, test in enumerate(self.tests):
            seen.clear()
            start = time.process_time()
            sys.settrace(on_call)
            failed = failure(test, SLOW)
            sys.settrace(None)
            if not failed:
                cost[i], ways[i] = time.process_time() - start, defaultdict(frozenset)
                for code, lines in seen.items():
                    ways[i][code.co_filename, code.co_qualname.split(".<")[0].split(".")[-1]] |= lines
                    for line in lines:
                        reach[code.co_filename, line].append(i)
            elif failed is not Overdue:
                print(f"Left out, as it does not pass: {test.nodeid}", flush=True)
        return reach, ways, cost

    def mutate(self, path, only):
        name, tally = path.relative_to(Path.cwd()), Counter()
        for module, function, lines, (old, new) in mutants(path):
            line, change = getattr(old, "lineno", lines[0]), describe(old, new)
            if (only and line not in only) or (self.again and f"{name}: {change}" not in self.again):
                continue
            killer = forked(self.first_to_fail, path, module, function, self.chosen(path, function, lines))
            tally["survived" if killer is None else "killed"] += 1
            if killer is None:
                print(f"{name}:{line}: {change}", flush=True)
            else:
                self.kills[killer, function] += 1
        print(f"{name}: {tally.total()} mutants, {tally['survived']} survived.", flush=True)
        return tally

    def chosen(self, path, function, lines):
        """The tests for a change: a few that have killed nearby, then those that go different ways."""
        ways, rank = Counter(), {}
        reaching = {i for line in lines for i in self.reach.get((str(path), line), ())}
        for i in sorted(reaching, key=self.cost.get):
            way = self.tests[i].function, self.ways[i][str(path), function.name]
            rank[i] = ways[way], ways[way[1]]
            ways.update([way, way[1]])
        killers = sorted(reaching, key=lambda i: -self.kills[i, function])[:8]
        left = self.budget
        for i in dict.fromkeys(
            [*(i for i in killers if self.kills[i, function]), *sorted(rank, key=rank.get)]
        ):
            if left > 0:
                left -= self.cost[i]
                yield i

    def first_to_fail(self, path, module, function, chosen):
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
        install(path, module, function, self.live)
        return next((i for i in chosen if failure(self.tests[i], HUNG)), None)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("files", nargs="*", help="change only these, in place of the group's own")
    parser.add_argument("--tests", nargs="+", help="use these, in place of the group's own")
    parser.add_argument("--budget", type=float, default=4, help="seconds of traced tests for each mutant")
    parser.add_argument("--again", type=Path, help="an earlier run's output: try only its survivors")
    arguments = parser.parse_args()
    # Line numbers are left out, as the source may have moved since.
    earlier = arguments.again.read_text(encoding="utf-8") if arguments.again else ""
    again = set(re.sub(r"\.py:\d+", ".py", earlier).splitlines())
    root = Path(__file__).resolve().parent.parent
    # Every group is checked, so that any run notices a file that has moved.
    listed = [file for files in (*GROUPS.values(), *TESTS.values(), arguments.files) for file in files]
    if missing := [file for file in listed if not (root / file.partition(":")[0]).is_file()]:
        parser.error(f"no such file: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder).resolve()
        for part in ("src", "tools", "tests", "replays", "docs"):
            shutil.copytree(root / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(root / "pyproject.toml", copy)
        os.chdir(copy)
        sys.path[:0] = map(str, (copy, copy / "src", copy / "tools"))
        sys.modules.pop("tests", None)
        sys.dont_write_bytecode = True
        targets = {}
        for target in arguments.files or GROUPS[arguments.group]:
            file, _, lines = target.partition(":")
            targets[copy / file] = {int(line) for line in lines.split(",") if line}
        options = ["-qq", "-s", "--assert=plain", f"--basetemp={copy / 'scratch'}"]
        return pytest.main(
            [*options, *(arguments.tests or TESTS[arguments.group])],
            plugins=[Run(targets, arguments.budget, again)],
        )


if __name__ == "__main__":
    sys.exit(main())
