"""Ed25519 keys and signatures, written in hex."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

_FIELD = 2**255 - 19
_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
# The y of each point of small order. Anybody can sign for such a key, so its owner could disown every move.
_WEAK = (0, 1, _FIELD - 1, _ORDER_8, _FIELD - _ORDER_8)

_KEY = re.compile("[0-9a-f]{64}")
_SIGNATURE = re.compile("[0-9a-f]{128}")


def key_fault(key: object) -> str | None:
    """Why something cannot be a public key, if it cannot. It is never quoted, in case it is a private one."""
    if not isinstance(key, str) or not _KEY.fullmatch(key):
        return "an Ed25519 public key is its 32 raw bytes, as 64 hex digits"
    if int.from_bytes(bytes.fromhex(key), "little") % 2**255 % _FIELD in _WEAK:
        return "it is one of the weak keys for which anybody can sign"
    return None


def is_signature(text: str) -> bool:
    """Whether it has the form of one."""
    return _SIGNATURE.fullmatch(text) is not None


def holds(key: str, signature: str, message: bytes) -> bool:
    """Whether the owner of the key signed the message."""
    from cryptography.exceptions import InvalidSignature

    if not is_signature(signature):
        return False
    try:
        _public_key(key).verify(bytes.fromhex(signature), message)
    except InvalidSignature:
        return False
    return True


@lru_cache(maxsize=64)
def _public_key(key: str) -> "Ed25519PublicKey":
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
