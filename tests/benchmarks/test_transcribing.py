"""How fast `transcribe` is, and how often it is right. Tiny without --benchmark-enable."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from eventcore import UsageError, to_record, validate
from eventcore.transcripts import transcribe
from tests.benchmarks.test_mishaps import seconds
from tests.support import GAMES, random_game

# These notes are model-written, from the rulebooks and a list of what happened, without sight of our
# notation. Do not change the transcriber or a word list to suit them, or they are no longer unseen.
NOTES = Path(__file__).with_name("notes")
ANSWERS = json.loads((NOTES / "expected.json").read_text())


def outcome(name):
    """A transcript is right if it gives the true standings, or a fault that blames only the true offender."""
    answer = ANSWERS[name]
    try:
        report = validate(transcribe(NOTES / name, components="stand-in").text.encode())
    except UsageError:
        return "open"
    if report.verdict == "unreadable":
        return "open"
    if "offender" in answer:
        blamed = next((each.player for each in report.findings if each.player), answer["offender"])
        return "right" if report.findings and blamed[0] == answer["offender"][0] else "wrong"
    if report.findings:
        return "wrong" if report.verdict == "illegal" else "open"
    got = {player[0]: facts for player, facts in report.match.standings().items()}
    true = (got.get(player[0], {}).items() >= facts.items() for player, facts in answer["standings"].items())
    return "right" if all(true) else "wrong"


def test_unseen_notes(benchmark):
    names = [*ANSWERS][: None if benchmark.enabled else 4]
    outcomes = benchmark.pedantic(lambda: Counter(map(outcome, names)), rounds=1)
    benchmark.extra_info.update({kind: outcomes[kind] for kind in ("right", "open", "wrong")})
    assert outcomes["right"] > outcomes["wrong"]


@pytest.mark.parametrize("game", GAMES)
def test_transcribing_200_moves(benchmark, game):
    """The notes are in prose. Peng!'s name only the cards, so that each fork is left open for a while."""
    match = max(
        (random_game(game, 4, str(seed), moves=200) for seed in range(40)), key=lambda each: each.version
    )
    match = match if benchmark.enabled else match.at(8)
    played = re.findall(r"(?m)^(?:\d+\.| +) ?(\w+) (?!draws)(.*?)(?: to \w+)?$", to_record(match))
    notes = " ".join(
        [f"{match.game.title}\n", *(f"Then {name} chose {move}.\n" for name, move in played)]
    ).encode()
    assert benchmark.pedantic(transcribe, (notes,), rounds=3).complete
    benchmark.extra_info["moves"] = match.version
    benchmark.extra_info["seconds"] = round(seconds(transcribe, notes), 2)
