"""Checks that a match comes back the same from each form in which it is kept."""

import pickle

from eventcore._match import Match, to_record
from eventcore.testing._faults import Fault, blaming
from eventcore.testing._secrets import agrees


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
            if (view.picture(), view.drawing()) != (loaded.picture(), loaded.drawing()):
                raise Fault("secrets", "the picture of a view shows what the view's own log does not hold.")
    for player in match.players:
        with blaming("records", f"reading {player}'s typed record"):
            _require_nothing_lost(match.view(player))


def _require_nothing_lost(view: Match) -> None:
    """Where the rules tell a secret, a record may come back with more than the view has. Never with less."""
    for ours, theirs in zip(view.entries(), Match.loads(to_record(view)).entries(), strict=True):
        if not agrees(theirs.events, ours.events):
            lost = f"entry {ours.n} has {ours.events}, and comes back as {theirs.events}"
            raise Fault("records", f"{view.viewer}'s typed record loses what they saw: {lost}.")


def _require_same(check: str, match: Match, copy: Match) -> None:
    for ours, theirs in zip(match.entries(), copy.entries(), strict=True):
        if (ours.move, ours.events) != (theirs.move, theirs.events):
            raise Fault(check, f"entry {ours.n} comes back as {theirs.move} with {theirs.events}.")
    if match.state != copy.state:
        raise Fault(check, f"the state comes back as {copy.state}, and was {match.state}.")
