"""One deal, and short ways to bid it, play it and write it down."""

from eventcore import Match, validate

NAMES = ["North", "East", "South", "West"]
DEAL = "N:AKQJ.AKQ.432.432 T98.JT9.AKQJ.765 765.876.T98.AKQJ 432.5432.765.T98"
FOUR_SPADES = "1S pass 4S pass pass pass"
# North makes ten tricks. Each row is a trick, in the order of play.
PLAYED_OUT = """
    DA D8 D5 D2   DK D9 D6 D3   DQ DT D7 D4   HJ H6 H2 HA   SA S8 S5 S2   SK S9 S6 S3   SQ ST S7 S4
    HK H9 H7 H3   HQ HT H8 H4   C2 C5 CA C8   CK C9 C3 C6   CQ CT C4 C7   CJ H5 SJ DJ
"""


def record(*lines, hands=NAMES, options="dealer=north, vulnerable=none"):
    """A typed record of the deal, in which only those hands were seen."""
    dealt = [
        f"{name} draws "
        + " ".join(suit + rank for suit, ranks in zip("SHDC", hand.split("."), strict=True) for rank in ranks)
        for name, hand in zip(NAMES, DEAL[2:].split(), strict=True)
        if name in hands
    ]
    header = ["game: bridge", f"players: {', '.join(NAMES)}", f"options: {options}"]
    return "".join(f"{line}\n" for line in (*header, *dealt, *lines)).encode()


def after(moves="", **setup):
    """The deal after these legal moves, each made by the player whose turn it is."""
    match = Match.loads(record(**setup))
    for move in moves.split():
        match = match.play(match.turn, move)
    return match


def lines_for(moves):
    """Such moves as the lines of a record. They may have faults that stand."""
    lines, match = [], after()
    for move in moves.split():
        lines.append(f"{match.turn} {move}")
        match = (
            validate(record(*lines)).whole if match.check(match.turn, move) else match.play(match.turn, move)
        )
    return lines


def faults(report):
    return [(finding.rule, finding.player) for finding in report.findings]


AUCTION = '[Auction "N"]\n1S Pass 4S Pass\nPass Pass\n'
TRICKS = ["DA D8 D5 D2", "DK D9 D6 D3", "DQ DT D7 D4", "HJ H6 H2 HA", "S8 S5 S2 SA"]
REST = ["S9 S6 S3 SK", "ST S7 S4 SQ", "H9 H7 H3 HK", "HT H8 H4 HQ", "C5 CA C8 C2", "C6 CK C9 C3"]
REST += ["C7 CQ CT C4", "DJ CJ H5 SJ"]


def board(*, auction=AUCTION, play=(*TRICKS, "*"), leader="E", **tags):
    """North makes four spades. A tag that is given as None is left out."""
    usual = {
        "Dealer": "N",
        "Vulnerable": "None",
        "Deal": DEAL,
        "Declarer": "N",
        "Contract": "4S",
        "Result": "10",
    }
    lines = [f'[{name} "{value}"]\n' for name, value in (usual | tags).items() if value is not None]
    return "".join((*lines, auction, f'[Play "{leader}"]\n' * bool(play), *(f"{row}\n" for row in play)))
