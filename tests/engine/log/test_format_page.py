"""docs/log-format.md is true and complete: its formulas and vectors agree with real logs."""

import json
import re
import shutil
import subprocess
import unicodedata
from collections import Counter
from functools import cache

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from eventcore import Match, to_record, validate
from eventcore._base.text import caseless
from eventcore._log.stream import Stream
from tests.games.small import sealed_bids
from tests.keys import public, signed_game, signed_on, signer
from tests.support import GAMES, REPLAYS, ROOT, as_bytes, lines_of, play_on, rehashed

PAGE = (ROOT / "docs/log-format.md").read_text(encoding="utf-8")
VERIFIER = ROOT / "docs/verify.mjs"
EXAMPLE = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1].encode()
VECTORS = [
    (json.loads(seed), json.loads(entropy), int(number), int(choices), json.loads(f"[{values}]"), int(index))
    for seed, entropy, number, choices, values, index in re.findall(
        r"(?m)^\| `(.*?)` \| `(.*?)` \| (\d+) \| (\d+) \| ([\d, ]+) \| (\d+) \|$", PAGE
    )
]
NAMES = ["Ros\u00e9", '\u9752 "\\/', "\U0001f994", "Yellow"]
AWKWARD = {
    "b": "\0\b\t\n\f\r\x1f\x7f\u2028\uffff",
    "10": [1 - 2**53, 2**53 - 1, True, None],
    "9": {},
    "B": "",
}

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


@cache
def logs():
    found = [EXAMPLE]
    for game in GAMES:
        for players in (2, 3, 4):
            names = NAMES[:players]
            match = play_on(Match.new(game, names, seed="s\u00e9ed\n", entropy=names, meta=AWKWARD), 30)
            match = play_on(match.with_ruling("rewind", 11, by="Judge", reason="\x1b\u2029"), seed=1)
            found.append(match.dumps())
        position = {NAMES[0]: {"space": "5"} if game == "peng" else {"points": 5, "deck": ["1", "7", "2"]}}
        late = play_on(Match.new(game, NAMES, seed="late", position=position), 5).resign(NAMES[1])
        found.append(play_on(late).dumps())
        typed = Match.loads(to_record(match.at(12)))
        found += [typed.dumps(), typed.view(NAMES[0]).dumps()]
    return found


@cache
def formulas():
    """The page's own Python, which imports only the standard library."""
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], namespace)
    return namespace


def node(*arguments):
    done = subprocess.run(["node", *arguments], capture_output=True, encoding="utf-8")
    assert not done.stderr
    return done.stdout.splitlines()


def verified_by_node(logs, folder):
    paths = [folder / f"{n}.jsonl" for n in range(len(logs))]
    for path, log in zip(paths, logs, strict=True):
        path.write_bytes(log)
    return node(VERIFIER, *paths)


def test_the_pages_formulas_give_the_commitment_and_hashes():
    for log in logs():
        assert formulas()["hashes_hold"](log)
        assert not formulas()["hashes_hold"](log.replace(b'"seat":1', b'"seat":0', 1))


def test_the_example_is_what_its_seed_and_move_give():
    header = json.loads(EXAMPLE.splitlines()[0])
    match = Match.new("peng", header["players"], seed=header["seed"], components=header["components"])
    assert match.play("Red", "1 to b").dumps() == EXAMPLE
    assert formulas()["H"]("eventcore/1 key demo") in PAGE


def test_the_vectors_follow_from_the_formula_and_are_the_engines_draws():
    digest, canonical = formulas()["H"], formulas()["J"]
    assert any(len(values) > 1 for *_, values, _ in VECTORS)
    for seed, entropy, number, choices, values, index in VECTORS:
        stream = digest("eventcore/1 draws " + canonical({"entropy": entropy, "seed": seed}))
        blocks = [digest(f"{stream} {number // 8} {attempt}") for attempt in range(len(values))]
        assert [int(block[8 * (number % 8) :][:8], 16) for block in blocks] == values
        assert entropy or stream in PAGE
        assert Stream(seed, tuple(entropy)).index(number, choices) == index


def chi_squared(counts, shares):
    total = counts.total()
    return sum((counts[key] - total * share) ** 2 / (total * share) for key, share in shares.items())


# Each bound is passed by a fair source once in a thousand seeds.
def test_successive_draws_are_uniform_and_independent():
    stream = Stream("uniform", ())
    pairs = Counter((stream.index(n, 6), stream.index(n + 1, 6)) for n in range(0, 36_000, 2))
    assert chi_squared(pairs, {(a, b): 1 / 36 for a in range(6) for b in range(6)}) < 66.6


def test_draws_are_uniform_where_a_plain_remainder_would_be_biased():
    stream = Stream("uniform", ())
    thirds = Counter(stream.index(n, 3 << 30) >> 30 for n in range(6_000))
    assert chi_squared(thirds, dict.fromkeys(range(3), 1 / 3)) < 13.8


def test_a_card_is_dealt_as_often_as_it_has_copies():
    matches = [Match.new("peng", ["Red", "Blue"], seed=str(seed)) for seed in range(2_000)]
    cards = matches[0].components["cards"]
    dealt = Counter(match.entry(0).events[-1].card for match in matches)
    assert chi_squared(dealt, {card: copies / 40 for card, copies in cards.items()}) < 29.6


@needs_node
def test_javascript_agrees_on_the_draw_vectors():
    script = f"""import {{ drawIndex }} from {json.dumps(VERIFIER.as_uri())};
        for (const vector of {json.dumps(VECTORS)}) console.log(String(drawIndex(...vector)));"""
    assert node("--input-type=module", "-e", script) == [str(vector[-1]) for vector in VECTORS]


@needs_node
def test_javascript_finds_real_logs_intact(tmp_path):
    assert verified_by_node(logs(), tmp_path) == ["intact"] * len(logs())


@needs_node
def test_javascript_and_validate_find_the_same_forgeries(tmp_path):
    lines, drawn = (lines_of(Match.loads(EXAMPLE)) for _ in range(2))
    drawn[2]["events"][-1]["card"] = "pop"
    header = {name: value for name, value in lines[0].items() if name != "hash"} | {"commitment": "0" * 64}
    header["hash"] = formulas()["H"](formulas()["H"]("eventcore/1 key demo") + formulas()["J"](header))
    forged = [as_bytes(drawn), rehashed(drawn), as_bytes(lines[::2]), as_bytes([header])]
    found = [f"line {f.line}: {f.rule}" for f in (validate(log).findings[0] for log in forged)]
    assert found == ["line 3: log/hash", "line 3: log/draw", "line 2: log/number", "line 1: log/commitment"]
    assert verified_by_node(forged, tmp_path) == found


def test_the_signed_bytes_and_signatures_are_those_of_the_page():
    key, header = Ed25519PrivateKey.from_private_bytes(bytes(range(32))), json.loads(EXAMPLE.splitlines()[0])
    keys = {"Red": key.public_key().public_bytes_raw().hex()}
    match = Match.new("peng", header["players"], seed="demo", components=header["components"], keys=keys)
    messages = [
        match.to_sign("Red", "1 to b"),
        match.to_sign("Bl\u00e9", None, by="Red"),
        match.ruling_to_sign("award", "Bl\u00e9", by="Red", reason="Caf\u00e9"),
    ]
    vectors = re.findall(r"(?m)^(eventcore/1 entry .*)\n(\w+)$", PAGE)
    assert vectors == [(message.decode(), key.sign(message).hex()) for message in messages]
    assert keys["Red"] in PAGE


@needs_node
def test_javascript_verifies_what_python_signed_in_logs_and_views(tmp_path):
    match = signed_game(players=NAMES[:3])
    match = match.play(match.turn, match.legal_moves()[0], by="clock")
    match = match.with_ruling("note", 1, by="JUDGE", reason="\u00e9\n", signature=signer("Judge"))
    match = match.resign(NAMES[0], signature=signer(NAMES[0]))
    bids = signed_on(Match.new(sealed_bids.GAME, ["Red", "Blue"], keys=public("Red", "Blue")), 4)
    signed = [
        each.dumps() for each in (match, match.view(None), signed_game("talent-show"), bids.view("Red"))
    ]
    assert verified_by_node(signed, tmp_path) == ["intact"] * 4


@needs_node
def test_javascript_and_validate_find_the_same_false_signatures(tmp_path):
    dropped, moved, seen = (
        lines_of(signed_game()),
        lines_of(signed_game()),
        lines_of(signed_game().view("Red")),
    )
    del dropped[3]["signature"]
    moved[4]["signature"] = seen[6]["signature"] = moved[2]["signature"]
    final = (REPLAYS / "signed/signed-final.jsonl").read_bytes()
    forged = [rehashed(dropped), rehashed(moved), as_bytes(seen), final]
    found = [f"line {f.line}: {f.rule}" for f in (validate(log).findings[0] for log in forged)]
    assert found == [f"line {line}: log/signature" for line in (4, 5, 7, 14)]
    assert verified_by_node(forged, tmp_path) == found


@needs_node
def test_javascript_finds_the_key_of_each_name_as_python_does(tmp_path):
    dotless, dotted = "K\u0131rm\u0131z\u0131", "Kirmizi"
    both = signed_game(players=(dotless, dotted))
    one = signed_game(players=(dotless, dotted), keys=public(dotted))
    ruled = signed_game(keys=public("Wei\u00df")).with_ruling(
        "note", 1, by="WEI\u1e9e", signature=signer("Wei\u00df")
    )
    signed = [match.dumps() for match in (both, one, ruled)]
    assert [validate(log).verdict for log in signed] == ["valid"] * 3
    assert verified_by_node(signed, tmp_path) == ["intact"] * 3


@needs_node
def test_javascript_takes_the_same_letters_for_equal_as_python(tmp_path):
    # Unicode 3.2 is in every Python and every Node, whichever later version each of them has.
    known = (
        chr(code)
        for code in range(0x10000)
        if unicodedata.ucd_3_2_0.category(chr(code)) in ("Lu", "Ll", "Lt")
    )
    texts = [text for letter in known for text in (letter, f"a{letter}", f"a{letter.upper()}")]
    (path := tmp_path / "texts.json").write_text(json.dumps(texts))
    script = f"""import {{ readFileSync }} from "node:fs";
        import {{ caseless }} from {json.dumps(VERIFIER.as_uri())};
        console.log(JSON.stringify(JSON.parse(readFileSync({json.dumps(str(path))})).map(caseless)));"""
    theirs, ours = json.loads(*node("--input-type=module", "-e", script)), [*map(caseless, texts)]
    assert len(set(theirs)) == len(set(ours)) == len(set(zip(theirs, ours, strict=True))) > 1000


@needs_node
def test_javascript_reads_a_log_as_an_editor_has_saved_it(tmp_path):
    text = "\ufeff" + EXAMPLE.decode().replace("\n", "\r\n") + "\r\n"
    saved = [text.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")]
    assert [validate(log).verdict for log in saved] == ["valid"] * 3
    assert verified_by_node(saved, tmp_path) == ["intact"] * 3
