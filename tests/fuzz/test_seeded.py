"""Quick, repeatable runs of the fuzz targets, which need no atheris."""

import random

import pytest

from tests.fuzz import targets

pytestmark = pytest.mark.slow

PIECES = [
    *(bytes([c]) for c in b"\0\n\r\t\"'#,;:{}[]=?@|.\\ 019\xff"),
    b"null",
    b"draws",
    b"ruling ",
    b"\x1b[",
]


def damaged(examples, rng):
    data = bytearray(rng.choice(examples))
    for _ in range(rng.choice((1, 1, 2, 4))):
        at, other = rng.randrange(len(data) + 1), rng.choice(examples)
        start = rng.randrange(len(other))
        piece = rng.choice((b"", rng.choice(PIECES), other[start : start + rng.randrange(40)]))
        data[at : at + rng.choice((0, 1, 1, 8))] = piece
    return bytes(data)


@pytest.mark.parametrize("target", targets.TARGETS)
def test_damaged_files_crash_no_reader(target):
    examples, rng = targets.examples(target), random.Random(target)
    for data in (*examples, *(damaged(examples, rng) for _ in range(300))):
        targets.TARGETS[target](data)


def test_logs_forged_with_right_hashes_crash_nothing():
    for seed in range(600):
        targets.forgery(seed)
