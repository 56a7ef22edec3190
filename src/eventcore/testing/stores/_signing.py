"""Signed games, and moves that somebody makes for a player."""

from collections.abc import Callable
from typing import Any

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from eventcore._log.entries import seal
from eventcore._log.findings import InvalidLog
from eventcore._match import Match, log_of
from eventcore._play.stamps import SignatureError
from eventcore.stores import Store
from eventcore.testing.stores._endless import GAME
from eventcore.testing.stores._fixtures import Fixtures, conflict_of

_PRIVATE = {name: Ed25519PrivateKey.generate() for name in ("Red", "Blue", "Judge")}


def _signer(name: str) -> Callable[[bytes], str]:
    return lambda message: _PRIVATE[name].sign(message).hex()


def _with_keys() -> Match:
    keys = {name: key.public_key().public_bytes_raw().hex() for name, key in _PRIVATE.items()}
    return Match.new(GAME, ["Red", "Blue"], seed="signed", keys=keys)


class Signing(Fixtures):
    def test_a_signed_game_is_stored_once_and_whole(self, store: Store, other: Store) -> None:
        store.create("s", match := _with_keys())
        signature = _signer("Red")(match.to_sign("Red", "call 1"))
        calls: list[tuple[str, str, tuple[Any, ...], dict[str, Any]]] = [
            ("play", "play", ("Red", {"type": "call", "number": 1}), {"signature": signature}),
            ("play", "play", ("Blue", "call 2"), {"by": "clock"}),
            ("append_ruling", "with_ruling", ("note", 2), {"by": "Judge", "signature": _signer("Judge")}),
            ("resign", "resign", ("Blue",), {"signature": _signer("Blue")}),
        ]
        for n, (stored, plain, arguments, how) in enumerate(calls):
            match = getattr(match, plain)(*arguments, request_id=f"r{n}", **how)
            for each in (store, other):
                assert getattr(each, stored)("s", *arguments, request_id=f"r{n}", **how) == match
        assert other.dumps("s") == match.dumps()

    def test_a_repeat_must_have_the_same_author_and_their_signature(self, store: Store, other: Store) -> None:
        store.create("s", _with_keys())
        store.play("s", "Red", "call 1", request_id="a", signature=_signer("Red"))
        for how in ({}, {"signature": _signer("Blue")}, {"by": "clock"}):
            assert conflict_of(other.play, "s", "Red", "call 1", request_id="a", **how) == ("request_id", 1)

    def test_a_stale_signature_conflicts_and_a_false_one_is_refused(self, store: Store, other: Store) -> None:
        store.create("s", match := _with_keys())
        move = _signer("Red")(match.to_sign("Red", "call 1"))
        leaving = _signer("Red")(match.to_sign("Red", None))
        ruling = _signer("Judge")(match.ruling_to_sign("abandon", by="Judge"))
        noted = other.append_ruling("s", "note", 0, by="Judge", signature=_signer("Judge"))
        assert conflict_of(store.play, "s", "Red", "call 1", signature=move) == ("version", 1)
        assert conflict_of(store.resign, "s", "Red", signature=leaving) == ("version", 1)
        assert conflict_of(store.append_ruling, "s", "abandon", by="Judge", signature=ruling) == (
            "version",
            1,
        )
        for false in (None, leaving, _signer("Blue")):
            with pytest.raises(SignatureError):
                store.play("s", "Red", "call 1", signature=false)
        assert other.dumps("s") == noted.dumps()

    def test_a_forged_log_is_refused_though_its_hashes_fit(self, store: Store) -> None:
        before = _with_keys()
        log, entry = log_of(before), before.play("Red", "call 1", signature=_signer("Red")).entry(1)
        false = _signer("Blue")(before.to_sign("Red", "call 1"))
        entry = replace(entry, signature=false, hash="")
        forged = before.dumps() + seal(entry, log.context.key, log.head).dumps()
        with pytest.raises(InvalidLog, match="log/signature"):
            store.create("forged", Match.loads(forged, verify=False))
        with pytest.raises(InvalidLog, match="log/signature"):
            store.restore("forged", forged)
        assert store.list() == ["t"]
