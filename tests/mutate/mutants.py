"""The small changes that can be made to the functions of a source file."""

import ast
from pathlib import Path
from types import CodeType
from typing import NamedTuple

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
# The test of an `if` is forced both ways: `test or True`, and `test and False`.
FORCED = ((ast.Or(), True), (ast.And(), False))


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


def describe(old, new):
    def brief(node):
        return ast.unparse(ast.fix_missing_locations(node)).strip().split("\n")[0]

    dropped = isinstance(old, DROPPED) and isinstance(new, ast.If)
    return f"{brief(old)}  ->  {'(dropped)' if dropped else brief(new)}"


class Mutant(NamedTuple):
    path: Path
    function: ast.FunctionDef
    """The function as it is written."""
    module: ast.Module
    """A module that holds only the changed function, in its class if it has one."""
    lines: range
    """The lines of the changed statement. A test that runs none of them cannot notice."""
    line: int
    change: str

    def install(self, live):
        """Gives the imported function the changed code. `live` has functions by file, first line and name."""
        function = self.function
        first = min(each.lineno for each in (function, *function.decorator_list))
        code = compile(ast.fix_missing_locations(self.module), str(self.path), "exec")
        while code.co_name != function.name:
            code = next(each for each in code.co_consts if isinstance(each, CodeType))
        live[str(self.path), first, function.name].__code__ = code


def mutants(path):
    for top in ast.parse(path.read_text(encoding="utf-8")).body:
        for function in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(function, ast.FunctionDef):
                for changed, lines, old, new in mutations(function):
                    module = ast.Module([changed if top is function else altered(top, body=[changed])], [])
                    line = getattr(old, "lineno", lines[0])
                    yield Mutant(path, function, module, lines, line, describe(old, new))
