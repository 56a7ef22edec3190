"""The duplicate score of a contract (Law 77)."""

from functools import cache

from .components import DOUBLED, REDOUBLED, Contract

# Seven redoubled, vulnerable, without a trick.
LARGEST_SCORE = 7_600

_BOOK = 6
_GAME = 100
_TIMES = {"": 1, DOUBLED: 2, REDOUBLED: 4}

Part = tuple[str, int]


def overtricks(contract: Contract, tricks: int) -> int:
    """Below zero for a contract that failed."""
    return tricks - _BOOK - contract.level


@cache
def declarers_score(contract: Contract, tricks: int, vulnerable: bool) -> int:
    return sum(points for _, points in score_parts(contract, tricks, vulnerable))


def score_parts(contract: Contract, tricks: int, vulnerable: bool) -> list[Part]:
    """What declarer's side scores with so many tricks, and for what."""
    over, times = overtricks(contract, tricks), _TIMES[contract.risk]
    if over < 0:
        return [("undertricks", -sum(_undertrick(nth, times, vulnerable) for nth in range(-over)))]
    a_trick = 20 if contract.strain in ("C", "D") else 30
    bid = (contract.level * a_trick + (10 if contract.strain == "NT" else 0)) * times
    an_overtrick = (100 if vulnerable else 50) * times if contract.risk else a_trick
    slams = {6: 750, 7: 1_500} if vulnerable else {6: 500, 7: 1_000}
    parts = [
        ("the tricks bid", bid),
        ("overtricks", over * an_overtrick),
        ("a game", 500 if vulnerable else 300) if bid >= _GAME else ("a partscore", 50),
        ("a slam", slams.get(contract.level, 0)),
        ("making it doubled", 25 * times if contract.risk else 0),
    ]
    return [(what, points) for what, points in parts if points]


def _undertrick(earlier: int, times: int, vulnerable: bool) -> int:
    """The cost of an undertrick that follows so many others."""
    if times == 1:
        return 100 if vulnerable else 50
    doubled = (200, 300, 300, 300) if vulnerable else (100, 200, 200, 300)
    return doubled[min(earlier, 3)] * times // 2
