"""A private key from a file."""

from collections.abc import Callable

from eventcore import FileError

_MOST_BYTES = 1 << 16
_HOW = "Make one with: openssl genpkey -algorithm ed25519 -out judge.pem"


def signer_of(path: str) -> Callable[[bytes], str]:
    """A function that signs with the Ed25519 key in that PEM file. Raises FileError."""
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    try:
        with open(path, "rb") as file:
            key = load_pem_private_key(file.read(_MOST_BYTES), password=None)
    except OSError as error:
        raise FileError(f"Cannot read the key {path}: {error.strerror or error}.") from error
    except TypeError:
        advice = "Have OpenSSL open it for this one command: --key <(openssl pkey -in FILE)"
        raise FileError(f"The key {path} is encrypted. {advice}") from None
    except (ValueError, UnsupportedAlgorithm):
        raise FileError(f"{path} holds no private key in PEM. {_HOW}") from None
    if not isinstance(key, Ed25519PrivateKey):
        raise FileError(f"The key {path} is not an Ed25519 key. {_HOW}")
    return lambda message: key.sign(message).hex()
