"""Honest games as a note-taker would have them after something went wrong."""

import random

from eventcore import Match, find_game
from eventcore.game import Chance
from eventcore.games.talent_show import Pass
from tests.support import COLOURS, play_on


def some_game(game, seed, moves=2_000, **setup):
    """A random game, with players and options that the seed picks."""
    rng = random.Random(f"{game} {seed}")
    options = {option.name: rng.choice(option.values) for option in find_game(game).options}
    match = Match.new(game, COLOURS[: rng.randint(2, 4)], seed=str(seed), options=options, **setup)
    return play_on(match, moves, seed)


def header(match, players=None, **options):
    chosen = ", ".join(f"{name}={value}" for name, value in (match.options | options).items())
    return [f"game: {match.game.id}", f"players: {', '.join(players or match.players)}", f"options: {chosen}"]


def outcomes(match, events, *, draws):
    for event in events:
        if isinstance(event, Chance):
            secret = event.__struct_config__.tag in ("dealt", "drew")
            if draws or not secret:
                yield f"{match.names[event.seat]} {'draws' if secret else 'reveals'} {event.card}"


def lines(match, *, after=0, draws=False, blank=(), passes=True, none=False):
    """The lines of the moves after that entry. Those in `blank` are only a `?`.

    With `none`, it is noted where a `1+` had no card to reveal.
    """
    for entry in match.entries(after=after):
        if entry.seat is not None and (passes or entry.move != Pass()):
            yield f"{match.names[entry.seat]} {'?' if entry.n in blank else match.format_move(entry.move)}"
        yield from outcomes(match, entry.events, draws=draws)
        act = [
            e.card
            for e in entry.events
            if type(e).__name__ in ("Performed", "Revealed") and e.seat == entry.seat
        ]
        if none and act[-1:] == ["1+"]:
            yield f"{match.names[entry.seat]} reveals none"


def text(*parts):
    return "\n".join(line for part in parts for line in part).encode()


def starts(match):
    """The entries after which a turn of Peng! or a round of the Talent Show begins."""
    if match.game.id == "peng":
        return range(1, match.version)
    ended = (e.n for e in match.entries() if any(type(each).__name__ == "RoundEnded" for each in e.events))
    return [n for n in ended if n < match.version]


def late_start(match, n, *, piles):
    """The header, and any reveals before the first move, of notes that begin after entry `n`."""
    return (_late_peng if match.game.id == "peng" else _late_talent_show)(match, n, piles)


def _late_peng(match, n, piles):
    now = match.at(n)
    first = match.players.index(now.turn)
    told = header(match, match.players[first:] + match.players[:first])
    for name, facts in now.standings().items():
        told += [f"position {name} space {facts['space']}", f"position {name} balloon {facts['balloon']}"]
    discard = next(now.state.cards[pile] for pile in now.state.cards if pile.name == "discard pile")
    return told + [f"position discard {' '.join(discard) or 'none'}"] * piles


def _late_talent_show(match, n, piles):
    events = match.entry(n).events
    end = next(i for i, event in enumerate(events) if type(event).__name__ == "RoundEnded") + 1
    table = match.at(n - 1).state
    for event in events[:end]:
        table = match.game.evolve(table, event)
    order = [match.names[seat] for seat in table.show.around[table.meeple]]
    olaf = {"olaf_seat": "second" if order[1] == "Olaf" else "last"} if "Olaf" in order else {}
    told = header(match, [name for name in order if name != "Olaf"], **olaf)
    told += ["position Olaf meeple yes"] * (order[0] == "Olaf")
    told += [f"position {order[0]} icons {' '.join(map(str, table.used_icons))}"] * bool(table.used_icons)
    for seat, name in enumerate(match.names):
        told += [f"position {name} points {table.points[seat]}", f"position {name} coins {table.coins[seat]}"]
    rest = events[end:]
    if piles:
        # The hands are filled before the position is taken.
        while rest and type(rest[0]).__name__ in ("Drew", "Reshuffled") and rest[0].seat != table.show.olaf:
            table, rest = match.game.evolve(table, rest[0]), rest[1:]
        for pile in table.cards:
            if pile.name in ("deck", "discard") or (pile.name == "hand" and pile.seat != table.show.olaf):
                told += [
                    f"position {match.names[pile.seat]} {pile.name} {' '.join(table.cards[pile]) or 'none'}"
                ]
    return [*told, *outcomes(match, rest, draws=False)]


def public_facts(match):
    return {
        name: {k: v for k, v in facts.items() if not isinstance(v, list)}
        for name, facts in match.standings().items()
    }
