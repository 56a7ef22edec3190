"""A decision from two records blames a player only for what both show."""

import re
from functools import partial

import pytest

import eventcore
from eventcore import InvalidLog, UsageError, pages
from tests.disputes import DISPUTES, OPEN_HANDS, record
from tests.support import run

joint = partial(eventcore.joint_decision, components="stand-in")
MISCOUNT = (DISPUTES / "miscount.txt").read_bytes()


def found(decided):
    return [
        tuple(each and (each.entry, each.verdict, each.player) for each in pair) for pair in decided.findings
    ]


def page(decided):
    return pages.joint_decision(decided, markdown=True)


def test_a_fault_in_one_record_is_a_question_whichever_comes_first():
    faulty, legal = record("Red 3 to 4", "Blue 1"), record("Red 4 to 4", "Blue 1")
    question = (1, "undecided", None)
    for records, pair in ((faulty, legal), (question, None)), ((legal, faulty), (None, question)):
        decided = joint(*records)
        assert (decided.verdict, found(decided)) == ("undecided", [pair])
        inside = [f for version in decided.versions for moment in version.moments for f in moment.findings]
        assert [(each.player, each.depends_on) for each in inside] == [(None, ("record",))]
        assert "illegal" not in page(decided)
        assert "Only this record shows it, so nobody is blamed. If it is right: Red cannot" in page(decided)


def test_a_fault_in_both_counts_even_where_the_records_number_it_differently():
    decided = joint(
        record("Red 3", "ruling note 1 by Judge", "Blue 1 to 2", "Red 1"),
        record("Red 3", "Blue 1 to 3", "Red 2"),
    )
    assert (decided.verdict, found(decided)) == (
        "illegal",
        [((3, "illegal", "Blue"), (2, "illegal", "Blue"))],
    )
    assert "Both records show that a rule was broken at move 3, and no ruling" in page(decided)


def test_each_sides_charge_against_the_other_is_a_question():
    decided = joint(record("Red 3", "Blue 1 to 2"), record("Red 3 to 4", "Blue 1"))
    assert found(decided) == [((2, "undecided", None), None), (None, (1, "undecided", None))]


def test_two_different_faults_of_one_move_do_not_bear_each_other_out():
    decided = joint(record("Red 3 to 4"), record("Red draws 1 2 4", "Red 3"))
    assert (decided.verdict, len(decided.findings)) == ("undecided", 2)


def test_cards_that_only_one_side_noted_accuse_nobody():
    decided = joint(record("Red draws 1 2 4", "Red 3"), record("Red 3"))
    assert (decided.verdict, found(decided)) == ("undecided", [((1, "undecided", None), None)])


def test_a_note_does_not_blame_on_one_sides_word():
    three = "Red, Blue, Green"
    swapped = record("Red 3", "Green 2", "Blue 4", players=three)
    decided = joint(swapped, record("Red 3", "Blue 4", "Green 2", players=three))
    assert not any("out of turn" in note for note in decided.versions[0].notes)


@pytest.mark.parametrize("ruling", ["ruling stand 1 by Judge", "ruling rewind 0 by Judge"])
def test_a_ruling_settles_a_shared_fault_only_if_both_have_it(ruling):
    plain, ruled = record("Red 3 to 4"), record("Red 3 to 4", ruling)
    assert joint(plain, plain).verdict == "illegal"
    assert joint(ruled, ruled).verdict == "consistent"
    assert joint(plain, ruled).verdict == "undecided"
    assert "the records do not have the same ruling on that" in page(joint(plain, ruled))
    assert "Record B, ruling 2" in page(joint(plain, ruled))


def test_a_result_needs_both_records():
    final, seen = DISPUTES / "final.jsonl", DISPUTES / "final-as-blue-saw-it.jsonl"
    decided = joint(final, seen)
    assert (decided.verdict, decided.agreed, decided.winners, decided.findings) == (
        "undecided",
        False,
        (),
        (),
    )
    assert "| It says | Red wins. | Blue wins. |" in page(decided)
    assert (joint(final, final).verdict, joint(final, final).winners) == ("valid", ("Red",))


def test_legal_differences_that_change_no_result_leave_it_standing():
    ruled = MISCOUNT + b"ruling stand 7 by Judge\n"
    decided = joint(ruled, ruled.replace(b"Blue 2 to 20", b"Blue 1 to 19"))
    assert (decided.verdict, decided.winners) == ("consistent", ("Red",))
    row = "| Move 17 | Blue plays 2 and moves to 20, then draws a card. | Blue plays 1 and moves to 19,"
    assert row in page(decided)


def test_a_record_that_stops_early_confirms_no_result():
    ruled = record("Red 3", "ruling award Red by Judge")
    assert (joint(ruled, record("Red 3")).verdict, joint(ruled, record("Red 3")).winners) == ("undecided", ())


def test_a_missed_move_and_other_options_are_set_side_by_side():
    told = page(joint(record("Red 3", "Blue 1"), record("Red 3", options="refill=moves")))
    assert "| Move 2 | Blue plays 1 and moves to 1, then draws a card. | Not in this record. |" in told
    assert "| options.refill | stays | moves |" in told


@pytest.mark.parametrize("ending", ["", "ruling award Red by Judge\n"])
def test_no_hidden_card_shows_while_either_game_may_go_on(ending):
    def told(hands):
        text = hands + "Blue 6\n"
        return page(joint((text + ending).encode(), text.encode()))

    assert told(OPEN_HANDS) == told(OPEN_HANDS.replace("Blue draws 1 2 5", "Blue draws 4 4 5"))
    both = [(OPEN_HANDS + "Blue 6\n").encode()] * 2
    assert "Blue's hand: 1 2 3" in page(joint(*both, with_secrets=True))


def test_a_player_may_have_their_own_cards_compared():
    a, b = OPEN_HANDS.encode(), OPEN_HANDS.replace("Red draws 6", "Red draws 1").encode()
    assert joint(a, b).difference.same
    assert joint(a, b, viewer="Red").difference.cause == "chance"


@pytest.mark.parametrize(
    ("other", "error", "cause"),
    [
        (
            record("Blue 3", players="Blue, Red"),
            UsageError,
            "one has Red and Blue, and the other Blue and Red",
        ),
        (b"game: talent-show\nplayers: Red, Blue\n", UsageError, "not of one game"),
        (record("Red 3", "Purple 4"), InvalidLog, "line 5"),
    ],
)
def test_records_that_cannot_be_compared_are_refused(other, error, cause):
    with pytest.raises(error, match=cause):
        joint(record("Red 3"), other)


def test_the_command_takes_two_files_and_overwrites_neither(tmp_path):
    (tmp_path / "a.md").write_bytes(MISCOUNT)
    (tmp_path / "b.md").write_bytes(MISCOUNT.replace(b"Blue 2 to 20", b"Blue 2 to 21"))
    done = run("decision", "a.md", "b.md", "-o", "out.html", cwd=tmp_path)
    assert (
        done.stdout
        == "Wrote out.html: illegal, with 1 difference, 1 finding in both records and 1 in only one.\n"
    )
    assert re.search("Record A:</b> a.md.*Record B:</b> b.md", (tmp_path / "out.html").read_text(), re.DOTALL)
    for more in ("-o", "b.md", "--force"), ("-o", "new.md", "--at", "7"):
        assert run("decision", "a.md", "b.md", *more, cwd=tmp_path).returncode == 2
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.md", "b.md", "out.html"]
