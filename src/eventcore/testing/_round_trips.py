"""Checks that a match comes back the same from each form in which it is kept."""

import pickle
from collections.abc import Iterable
from itertools import zip_longest

from eventcore._judge.files import read_text
from eventcore._judge.verdict import examine
from eventcore._log.entries import Entry
from eventcore._match import Match, to_format, to_record
from eventcore._sources.games import game_in
from eventcore.testing._faults import Fault, blaming, difference


def check_round_trips(match: Match) -> None:
    with blaming("logs", "loading the log"):
        for verify in (True, False):
            _require_same("logs", match, Match.loads(match.dumps(), verify=verify))
    with blaming("pickles", "pickling the match"):
        _require_same("pickles", match, pickle.loads(pickle.dumps(match)))
    with blaming("records", "reading the typed record"):
        _require_same("records", match, Match.loads(to_record(match)))
    for viewer in (*match.players, None):
        with blaming("views", f"loading {viewer or 'a spectator'}'s view"):
            view = match.view(viewer)
            loaded = Match.loads(view.dumps())
            _require_same("views", view, loaded)
            ours, theirs = (f"{each.picture()}\n{each.drawing()}".splitlines() for each in (view, loaded))
            if found := difference(ours, theirs):
                told = f"it has {found.first}, and {found.second} once the view is saved and loaded"
                raise Fault("secrets", f"the picture of a view shows what its log does not hold: {told}.")
    for player in match.players:
        with blaming("records", f"reading {player}'s typed record"):
            _require_nothing_lost(match.view(player))


def _require_nothing_lost(view: Match) -> None:
    """Where the rules tell a secret, a record may come back with more than the view has. Never with less."""
    for ours, theirs in zip(view.entries(), Match.loads(to_record(view)).entries(), strict=True):
        if found := difference(theirs.events, ours.events, "events", unseen=True):
            lost = f"{found.place} of entry {ours.n} is {found.second}, and comes back as {found.first}"
            raise Fault("records", f"{view.viewer}'s typed record loses what they saw: {lost}.")


def _require_same(check: str, match: Match, copy: Match) -> None:
    require_same_entries(check, match.entries(), copy.entries(), "move", "events")
    if found := difference(match.state, copy.state, "state"):
        raise Fault(check, f"{found.place} is {found.first}, and comes back as {found.second}.")


def require_same_entries(check: str, ours: Iterable[Entry], theirs: Iterable[Entry], *members: str) -> None:
    for entry, copy in zip_longest(ours, theirs):
        if entry is None or copy is None:
            raise Fault(check, f"entry {(entry or copy).n} is {'added' if copy else 'lost'} on reading back.")
        for name in members:
            if found := difference(getattr(entry, name), getattr(copy, name), name):
                changed = f"is {found.first}, and comes back as {found.second}"
                raise Fault(check, f"{found.place} of entry {entry.n} {changed}.")


def check_formats(match: Match) -> None:
    """A format may leave chance out, but not a move."""
    for format in (each for each in match.game.formats if each.write):
        with blaming("formats", f"writing and reading {format.name}"):
            data = to_format(match, format.suffix)
            judgement = examine(read_text(game_in(format, data)))
        if judgement.findings or judgement.audit is None:
            raise Fault(
                "formats", f"what is written as {format.name} has a fault at {judgement.findings[0]}."
            )
        require_same_entries("formats", match.entries(), judgement.audit.log.entries(), "seat", "move")
