import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from eventcore import open_store, validate
from tests.keys import private, signed_game
from tests.support import run

MATCH = signed_game(moves=2)


def in_pem(key, password=None):
    encryption = pem.BestAvailableEncryption(password) if password else pem.NoEncryption()
    return key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, encryption)


def abandon(folder, game, key):
    """What the command did, and the log afterwards."""
    if key is not None:
        (folder / "judge.pem").write_bytes(key)
    with open_store(folder / "games") as store:
        store.create("t", MATCH)
        done = run("ruling", game, "abandon", "--by=Judge", "--reason=Late", "--key=judge.pem", cwd=folder)
        return done, store.dumps("t")


@pytest.mark.parametrize("game", ["games/t.jsonl", "games#t"])
def test_a_judge_signs_with_a_key_file(tmp_path, game):
    done, log = abandon(tmp_path, game, in_pem(private("Judge")))
    report = validate(log)
    assert (done.returncode, report.verdict, report.unsigned, report.match.over) == (0, "valid", (), True)


@pytest.mark.parametrize(
    ("key", "code", "told"),
    [
        (None, 3, "Cannot read the key"),
        (b"sesame", 3, "no private key"),
        (in_pem(private("Judge"), b"sesame"), 3, "encrypted"),
        (in_pem(X25519PrivateKey.generate()), 3, "not an Ed25519 key"),
        (in_pem(private("Red")), 2, "not Judge's signature"),
    ],
    ids=["missing", "no key", "encrypted", "another kind", "another person's"],
)
def test_a_key_that_will_not_do_changes_nothing(tmp_path, key, code, told):
    done, log = abandon(tmp_path, "games/t.jsonl", key)
    assert (done.returncode, told in done.stderr, log) == (code, True, MATCH.dumps())
