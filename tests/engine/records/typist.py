"""Types a game as people do, in a seeded mix of forms."""

import csv
import io
import re

WORDINGS = {
    "peng": {
        r"pop (\w+)": ["pops {0}", "popped {0}'s balloon", "plays a pop card on {0}", "played pop at {0}"],
        r"pop": ["plays a pop card", "pops nobody"],
        r"(\w+) to (\w+)": [
            "plays a {0} and moves to {1}",
            "played the {0}, went to space {1}",
            "{0} -> {1}",
            "{0}\u2192{1}",
            "moves to {1} with a {0}",
        ],
    },
    "talent-show": {
        r"score": ["scores", "takes points", "took the points"],
        r"step": ["steps", "buys a point", "bought a point"],
        r"pass": ["passes", "does nothing", "did nothing", "bought nothing"],
        r"recruit (\S+)": ["buys {0}", "bought a {0}", "recruited the {0}"],
        r"remove (\S+)": ["removes a {0}", "trashed the {0}"],
        r"(\S+)": ["plays {0}", "performed a {0}"],
    },
}
REMARKS = ["!", "!?", "?!", " (or not)", " {Blue, look}", " [sic]"]
STARTS = ["{n}. ", "{n}) ", "- ", "19:{m:02} ", "[7:{m:02} PM] ", "14/03/2026, 19:{m:02} - "]


def worded(game, move, rng):
    pattern = next(each for each in WORDINGS[game] if re.fullmatch(each, move))
    return rng.choice([move, *WORDINGS[game][pattern]]).format(*re.fullmatch(pattern, move).groups())


def sentence(game, name, move, rng):
    if move.startswith(("draws", "reveals")):
        verb, *cards = move.split()
        told = {"draws": "drew", "reveals": "turned up"}[verb]
        move = rng.choice([move, f"{told} a {' and a '.join(cards)}"])
    elif "?" not in move:
        move = worded(game, move, rng)
    if rng.random() < 0.3:
        move = re.sub(r"(Red|Blue|Green|Yellow)", lambda found: found[0][0], move)
    name = rng.choice([name, name, name[0], name[:2].lower(), f"\u2068{name}\u2069"])
    remark = rng.choice(REMARKS) if rng.random() < 0.2 and "?" not in move else ""
    return f"{name}{rng.choice(['', '', ':'])} {move}{remark}"


def plain(game, players, lines):
    return f"game: {game}\nplayers: {', '.join(players)}\n" + "".join(f"{a} {b}\n" for a, b in lines)


def as_notes(game, players, lines, rng):
    """`lines` has a name and its words for each line of the plain record."""
    typed, waiting = plain(game, players, []).split("\n"), list(lines)
    while waiting:
        count = rng.choice([1, 1, 2, 3])
        sentences, waiting = [sentence(game, *each, rng) for each in waiting[:count]], waiting[count:]
        start = rng.choice(["", "", *STARTS]).format(n=len(typed), m=len(typed) % 60)
        typed.append(
            start + rng.choice([", ", "; ", ". ", ", then "]).join(sentences) + rng.choice(["", " # so"])
        )
    if rng.random() < 0.3:
        typed = [*(f"> {line}" for line in typed), "-- ", "Sent by the club"]
    return rng.choice(["\n", "\r\n"]).join(typed)


def as_sheet(match, rng):
    """A row a round and a column a seat, in any order, with most passes left out."""
    game, names = match.game.id, rng.sample(match.names, len(match.names))
    rounds = [{name: [] for name in names}]
    for entry in match.entries():
        if entry.seat is not None:
            name, move = match.names[entry.seat], match.format_move(entry.move)
            if game == "peng" and rounds[-1][name]:
                rounds.append({name: [] for name in names})
            if move != "pass" or rng.random() < 0.2:
                rounds[-1][name].append(worded(game, move, rng))
        for event in entry.events:
            if type(event).__name__ == "RoundEnded":
                rounds.append({name: [] for name in names})
            elif type(event).__name__ in ("OlafPerformed", "Revealed"):
                rounds[-1][match.names[event.seat]].append(f"reveals {event.card}")
    rows = [
        [n, *(rng.choice([", ", "\n"]).join(row[name]) for name in names)] for n, row in enumerate(rounds, 1)
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;\t")).writerows(
        [["game", game], ["players", *match.players], [], ["Round", *names], *rows]
    )
    return text.getvalue()
