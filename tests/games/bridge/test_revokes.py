from random import Random

import pytest

from eventcore import Match, explain, to_record, validate
from eventcore.games.bridge import Play, PlayDummy
from eventcore.games.bridge.state import HANDS
from tests.games.bridge.tables import FOUR_SPADES, NAMES, PLAYED_OUT, faults, lines_for, record
from tests.support import play_on

# West ruffs the first diamond while holding three.
RUFF = f"{FOUR_SPADES} DA D8 S2 D2"
FIRST_CARD = 7


def aftermath(moves, *more, at):
    """What `explain` says of the card with that number, from 0."""
    return " ".join(explain(record(*lines_for(moves), *more), FIRST_CARD + at).workings)


def swapped(first, second):
    """The board that is played out, with two cards of a hand in each other's tricks."""
    return " ".join(
        {first: second, second: first}.get(card, card) for card in f"{FOUR_SPADES} {PLAYED_OUT}".split()
    )


def test_a_revoke_stands_and_changes_no_score():
    report = validate(record(*lines_for(swapped("D5", "H5"))))
    assert faults(report) == [("bridge/revoke", "West")]
    assert (report.findings[0].allowed, report.whole.scores["North"]) == (("D7", "D6", "D5"), 420)


def test_a_later_card_proves_the_revoke_of_an_unseen_hand():
    lines = lines_for(swapped("D5", "H5"))
    report = validate(record(*lines, hands=["South"]))
    (finding,), first_line = report.findings, 5
    assert (finding.rule, finding.player) == ("bridge/revoke", "West")
    assert [lines[line - first_line] for line in (finding.line, finding.proved_at)] == ["West H5", "West D6"]
    assert finding.message.startswith("West revokes: the hand has a card of the suit that was led")
    assert report.whole.scores["North"] == 420


def with_a_revoke(seed):
    """A random board that is played out with one revoke, the number of that entry, and its player."""
    rng, planted = Random(seed), None
    match = Match.loads(
        to_record(Match.new("bridge", NAMES, seed=seed, position={"South": {"contract": "4H"}}))
    )
    start = rng.randrange(36)
    while not match.over:
        table = match.state
        kind = Play if NAMES[table.turn] == match.turn else PlayDummy
        wrong = [
            kind(card) for card in table.cards[HANDS[table.turn]] if kind(card) not in match.legal_moves()
        ]
        if wrong and not planted and match.version >= start:
            planted = (match.version + 1, match.turn)
            match = validate(
                f"{to_record(match)}{match.turn} {match.format_move(rng.choice(wrong))}".encode()
            ).whole
        else:
            match = match.play(match.turn, rng.choice(match.legal_moves()))
    return match, planted


def only_seen_by(match, name):
    """Its record, without dummy or any other hand but that one."""
    lines = to_record(match).splitlines()
    kept = (line for line in lines if " reveals " not in line and (" draws " not in line or name in line))
    return "\n".join(kept).encode()


@pytest.mark.parametrize("seed", range(4))
def test_with_three_hands_unseen_a_revoke_is_found_at_its_own_card(seed):
    match, planted = with_a_revoke(f"revoke {seed}")
    report = validate(only_seen_by(match, NAMES[seed % 4]))
    assert [(each.rule, each.entry, each.player) for each in report.findings] == [("bridge/revoke", *planted)]
    assert report.whole.scores == match.scores


@pytest.mark.parametrize("seed", range(8))
def test_no_honest_board_is_illegal_with_its_hands_hidden(seed):
    match = play_on(Match.new("bridge", NAMES, seed=f"honest {seed}"), 70 - 5 * seed, seed)
    assert validate(only_seen_by(match, "nobody")).verdict == "consistent"


def test_a_revoke_is_established_only_by_the_offending_side():
    assert "is not established" in aftermath(f"{FOUR_SPADES} HJ H6 D5 HA SA", at=2)
    assert "is not established" in aftermath(f"{FOUR_SPADES} HJ H6 D5 HA", "North claim 13", at=2)
    assert "by the offending side's card" in aftermath(f"{FOUR_SPADES} HJ H6 D5 HA SA S8", at=2)
    assert "by the offending side's claim" in aftermath(RUFF, "East claim 3", at=2)


@pytest.mark.parametrize(
    ("moves", "declarers_claim", "at", "cost"),
    [
        (RUFF, 11, 2, "two tricks: the offender won that trick, and the side won a later one (64A1)"),
        (RUFF, 12, 2, "one trick: the offender won that trick, and the side won no later one (64A1)"),
        (
            f"{FOUR_SPADES} DA D8 H2 D2",
            10,
            2,
            "one trick: the offending side won that trick or a later one (64A2)",
        ),
        (f"{FOUR_SPADES} DA D8 D5 D2 HJ H6 D6 HA", 12, 6, "no trick: the offending side won neither"),
        (
            f"{FOUR_SPADES} DA D8 H2 D2 DK D9 H3 D3",
            10,
            6,
            "no trick: that hand had revoked in diamonds before",
        ),
        (f"{FOUR_SPADES} DA S5 D5 D2", 11, 1, "no trick: the card was dummy's (64B3)"),
        (f"{FOUR_SPADES} DA D8 S2 SJ", 11, 2, "no trick: both sides revoked (64B7)"),
    ],
)
def test_explain_says_what_law_64_transfers(moves, declarers_claim, at, cost):
    assert f"Law 64 transfers {cost}" in aftermath(
        moves, f"North claim {declarers_claim}", "East agree", at=at
    )


def test_a_revoke_in_the_twelfth_trick_transfers_nothing():
    assert "no trick: it was in the twelfth trick" in aftermath(swapped("CT", "H5"), at=45)


def test_a_revoke_that_was_taken_back_has_no_aftermath():
    assert "Law 6" not in aftermath(RUFF, "ruling rewind 8 by Director", at=2)
