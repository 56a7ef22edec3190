"""What import-linter cannot see."""

import ast

from eventcore import Match
from tests.support import ROOT


def test_nothing_outside_match_reaches_into_it():
    private = {name for name in dir(Match) if name.startswith("_") and not name.endswith("__")}
    assert {"_log", "_offered"} <= private
    found = [
        f"{path.name}:{node.lineno}"
        for folder in ("src", "tools")
        for path in (ROOT / folder).rglob("*.py")
        if path != ROOT / "src/eventcore/_match/match.py"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in private and ast.unparse(node.value) != "self"
    ]
    assert found == []
