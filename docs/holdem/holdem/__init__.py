from pathlib import Path

from eventcore.game import Components, Fact, Game, Scoring, Seat
from holdem import events, phh, rules
from holdem.table import HOLE, MOST_CHIPS, Stakes, Table, evolve, initial

MOST_PLAYERS = 10


def standings(table: Table, seat: Seat) -> dict[str, Fact]:
    return {"stack": table.stack[seat], "hand": list(table.cards[HOLE[seat]])}


def picture(table: Table, names: tuple[str, ...]) -> str:
    pot = sum(table.paid) + sum(table.dead) - sum(table.won)
    bets = (f"{name} {'out' if seat in table.out else table.bet[seat]}" for seat, name in enumerate(names))
    return f"Board: {' '.join(table.board) or 'none'}\nPot: {pot}\nBets: {', '.join(bets)}"


GAME: Game[Table] = Game(
    id="holdem",
    title="No-limit Texas hold'em",
    players=range(2, MOST_PLAYERS + 1),
    rules=(events.DEAL, events.ACTION, events.STAKES, events.REOPEN, events.MINIMUM, events.SHOWDOWN),
    moves=(rules.Fold, rules.Call, rules.Raise, rules.Show, rules.Muck),
    components=Components(Stakes, str(Path(__file__).with_name("stakes.toml"))),
    initial=initial,
    deal=rules.deal,
    to_move=rules.to_move,
    legal_moves=rules.legal_moves,
    check=rules.check,
    decide=rules.decide,
    evolve=evolve,
    scoring=Scoring(rules.score, limit=MOST_CHIPS * MOST_PLAYERS**2),
    winners=lambda table: tuple(seat for seat in range(len(table.stack)) if rules.score(table, seat) > 0),
    invariants=rules.invariants,
    position_piles=lambda table: (),
    phrases=events.PHRASES,
    standings=standings,
    picture=picture,
    formats=phh.FORMATS,
)
