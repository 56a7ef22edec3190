"""The public keys in a header: a player's, or that of a judge or anybody else who writes entries."""

from collections.abc import Mapping, Sequence

from eventcore._base.ed25519 import key_fault
from eventcore._base.errors import SetupError
from eventcore._base.text import caseless, name_fault, quote
from eventcore._log.header import Header, Key


def as_keys(players: Sequence[str], given: Mapping[str, str]) -> tuple[Key, ...]:
    """A caller's keys as a header holds them: the players' by seat, then the others. Raises SetupError."""
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise SetupError("Give the keys as a dict, from a name to that person's public key.")
    seats = {caseless(name): seat for seat, name in enumerate(players)}
    placed = []
    for name, key in given.items():
        seat = seats.get(caseless(name), len(players))
        spelt = players[seat] if seat < len(players) else name
        placed.append((seat, _checked(Key(spelt, key.lower() if isinstance(key, str) else key))))
    return tuple(key for _, key in sorted(placed, key=lambda each: (each[0], each[1].name)))


def keys_by_name(header: Header) -> dict[str, str]:
    """Each key, by its owner's name in `caseless` form. Raises SetupError."""
    if not header.keys:
        raise SetupError("The header's list of keys is empty.")
    if header.commitment is None:
        raise SetupError("Keys need a game with a seed: only its views keep the hashes that are signed.")
    keys: dict[str, str] = {}
    for each in map(_checked, header.keys):
        if caseless(each.name) in keys:
            raise SetupError(f"There are two keys for {quote(each.name)}.")
        keys[caseless(each.name)] = each.key
    return keys


def _checked(key: Key) -> Key:
    if fault := name_fault(key.name):
        raise SetupError(f"Keys: {fault}.")
    if fault := key_fault(key.key):
        raise SetupError(f"The key of {quote(key.name)} cannot be used: {fault}.")
    return key
