"""The groups of source files that a run may change, each with the tests that should notice."""

from typing import NamedTuple


class Group(NamedTuple):
    sources: list[str]
    """Globs under `src/`. A file belongs to the first group that names it."""
    tests: list[str]
    """Globs under `tests/`."""


GROUPS = {
    "gaps": Group(
        sources=["eventcore/_infer/gaps/**/*.py"],
        tests=[
            "engine/validation/gaps/test_*.py",
            *(f"engine/records/test_{name}.py" for name in ("everyday", "any_mix")),
            "engine/audit/test_what_if.py",
            "test_cases.py",
        ],
    ),
    "deduction": Group(
        sources=["eventcore/_infer/deduction/**/*.py"],
        tests=[
            "engine/validation/deduction/test_*.py",
            "engine/validation/gaps/test_blame.py",
            "engine/validation/test_unusual_games.py",
            *(f"engine/game/test_{name}.py" for name in ("places", "showing")),
            "games/test_hanabi.py",
            "games/bridge/test_revokes.py",
            "test_cases.py",
        ],
    ),
    "signatures": Group(
        sources=[
            "eventcore/_base/ed25519.py",
            "eventcore/_log/header.py",
            "eventcore/_log/signatures.py",
            "eventcore/_engine/stamps.py",
            "eventcore/_judge/chain.py",
        ],
        tests=[
            "engine/*/test_sign*.py",
            "engine/log/test_format_page.py",
            "engine/validation/test_forged_logs.py",
            "engine/match/test_match.py",
            "engine/audit/test_report.py",
            "tools/commands/test_signed_rulings.py",
        ],
    ),
    "validator": Group(
        sources=[
            "eventcore/_judge/*.py",
            *(f"eventcore/_engine/{name}.py" for name in ("step", "audit", "legality", "claims", "chance")),
            *(f"eventcore/_engine/{name}.py" for name in ("logged", "noted", "outcomes")),
            *(
                f"eventcore/_log/{name}.py"
                for name in ("findings", "kinds", "replay", "rulings", "fold", "plans")
            ),
            *(f"eventcore/_audit/{name}.py" for name in ("validate", "report", "notes")),
        ],
        tests=[
            "engine/validation/test_*.py",
            *(f"engine/validation/gaps/test_{name}.py" for name in ("gaps", "search", "ways")),
            *(f"engine/audit/test_{name}.py" for name in ("rulings", "report", "what_if", "receipts")),
            "engine/files/test_many_games.py",
            *(f"engine/match/test_{name}.py" for name in ("rulings", "signing", "mishaps")),
            *(f"engine/game/test_{name}.py" for name in ("places", "showing")),
            *(f"engine/log/test_{name}.py" for name in ("damage", "bad_files", "entry_kinds")),
            *(f"engine/records/test_{name}.py" for name in ("forms", "everyday")),
            "games/bridge/test_pbn.py",
            *(f"games/test_{name}.py" for name in ("hanabi", "sealed_bids")),
            "test_cases.py",
        ],
    ),
    "games": Group(
        sources=[
            *(f"games/*/{name}.py" for name in ("rules", "state", "mishaps")),
            "games/peng/board.py",
            *(f"games/bridge/{name}.py" for name in ("components", "revokes", "scoring")),
        ],
        tests=[
            "games/*/test_rules.py",
            "games/peng/test_properties.py",
            "games/talent_show/test_leaving.py",
            *(f"games/bridge/test_{name}.py" for name in ("revokes", "against_endplay")),
            "games/test_components.py",
            "engine/match/test_mishaps.py",
            "test_cases.py",
        ],
    ),
}


def matching(folder, globs):
    """The files that the globs name. One that names nothing is an error, so that a move is noticed."""
    found = {glob: sorted(folder.glob(glob)) for glob in globs}
    if idle := [glob for glob, files in found.items() if not files]:
        raise FileNotFoundError(f"no file in {folder.name}/ matches {', '.join(idle)}")
    return list(dict.fromkeys(file for files in found.values() for file in files))


def sources_of(name, root):
    earlier = list(GROUPS)[: list(GROUPS).index(name)]
    taken = {file for other in earlier for file in matching(root / "src", GROUPS[other].sources)}
    return [file for file in matching(root / "src", GROUPS[name].sources) if file not in taken]


def tests_of(name, root):
    return matching(root / "tests", GROUPS[name].tests)
