"""Free notes become a record that states what they state, and asks where it cannot tell."""

import json
from random import Random

import pytest

from eventcore import Match, UsageError, to_record
from eventcore.testing import registered
from eventcore.transcripts import transcribe
from tests.games.small import hanabi, pig
from tests.stand_ins import validate
from tests.support import ROOT, random_game, run

NOTES = ROOT / "tests" / "notes"
# The notes are model-written, from the rulebooks and a list of what happened. The answers are the games' own.
ANSWERS = json.loads((NOTES / "expected.json").read_text())


def statements(notes, **setting):
    """The lines below the header, without their source words."""
    body = transcribe(notes.encode(), **setting).text.partition("\n\n")[2]
    return [line.partition("  # ")[0] for line in body.splitlines() if not line.startswith("#")]


def judged(notes, **setting):
    return validate(transcribe(notes.encode(), **setting).text.encode())


@pytest.mark.parametrize("name", ANSWERS)
def test_notes_are_no_record_and_their_transcript_is_the_game(name):
    assert validate(NOTES / name).verdict == "unreadable"
    report, answer = validate(transcribe(NOTES / name).text.encode()), ANSWERS[name]
    if "offender" in answer:
        blamed = {each.player[0] for each in report.findings if each.player}
        assert report.verdict in ("illegal", "undecided")
        assert blamed <= {answer["offender"][0]}
    else:
        got = {player[0]: facts for player, facts in report.match.standings().items()}
        assert report.verdict == "consistent"
        assert all(got[player[0]].items() >= facts.items() for player, facts in answer["standings"].items())


@pytest.mark.parametrize(
    ("notes", "lines"),
    [
        ("Peng\nRed 3, Blue goes 4 (now on 4)", ["Red 3", "Blue 4 to 4 (distance 4)"]),
        ("Peng\nR3 B x R, R -2", ["R 3", "B pop R", "R 2 (back 2)"]),
        ("Peng\nRed 3 and is popped by Blue. Red uses a refill.", ["Red 3", "Blue pop Red", "Red refill"]),
        ("Peng\nRed and Blue each play a 2. Red resigns.", ["Red 2", "Blue 2", "Red leaves"]),
        ("Peng\nRed 3, Blue 4. Everybody plays a 2.", ["Red 3", "Blue 4", "Red 2", "Blue 2"]),
        ("Peng\nR 3 @3, B xR, R 1 back, B 2", ["R 3 to 3", "B pop R", "R 1 (back 1)", "B 2"]),
        ("Peng\nRed 3. Blue takes it out on Red with a pop.", ["Red 3", "Blue pop Red"]),
        ("Peng\nRed 3, then a 4 from Blue", ["Red 3", "Blue 4"]),
        (
            "Talent Show\nRed 5, Blue 2, Green 1, so 5 points to Red",
            ["Red 5", "Blue 2", "Green 1", "Red score (scored 5)"],
        ),
        (
            "Talent Show\nRed 5, Blue 2, Green 1. Red wins, up to 5.",
            ["Red 5", "Blue 2", "Green 1", "Red score (wins the round, points 5)"],
        ),
        (
            "Talent Show\nRed 5, Blue 2, Green 1. Red wins.\nRed 3",
            ["Red 5", "Blue 2", "Green 1", "Red wins the round", "Red ?", "Red 3"],
        ),
        (
            "Peng\nLap 1: Red 3, Blue 4\nLap 2: Red 2, Blue got Red",
            ["Red 3", "Blue 4", "Red 2", "Blue pop Red"],
        ),
        ("Peng\nRed 3, Blue 4, Red 2, two short of the fork", ["Red 3", "Blue 4", "Red 2"]),
        ("Peng\nRed 3, Blue matches it", ["Red 3", "Blue 3"]),
        ("Peng\nRed pops no one. Blue 3", ["Red pop (no target)", "Blue 3"]),
        ("Talent Show\nRed, Blue and Green all play 5s", ["Red 5", "Blue 5", "Green 5"]),
        (
            "Talent Show\nRed 5, Blue 4, Green 1. Red wins for 5. Blue buys the special 1.",
            ["Red 5", "Blue 4", "Green 1", "Red score (wins the round, scored 5)", "Blue recruit 1+"],
        ),
        (
            "Talent Show\nRed 1, Olaf 6, Blue 3. Red buys a step for 5 coins.",
            ["Red 1", "Olaf reveals 6", "Blue 3", "Red step (paid 5)"],
        ),
        ("Peng\nI was Red.\nI led a 3, Blue popped me.", ["Red 3", "Blue pop Red"]),
        ("Peng\n[19:02] Red 3\n[19:03] Blue 4", ["Red 3", "Blue 4"]),
        ("Peng\nR pop, no target  B 3", ["R pop (no target)", "B 3"]),
        ("Peng\nRed 3, Blue 4\nRed 3, Blue 4", ["Red 3", "Blue 4", "Red 3", "Blue 4"]),
        (
            "Peng\nRed 3, Blue 4\nRed 1, Blue 1\nBedtime. Red 4, Blue 5",
            ["Red 3", "Blue 4", "Red 1", "Blue 1", "check Red space 4", "check Blue space 5"],
        ),
        (
            "Talent Show\nRed 5, Blue 4, Green 4. Red scores. Blue declines to buy. Spending: Green nil.",
            ["Red 5", "Blue 4", "Green 4", "Red score (scored)"],
        ),
        ("Peng\nRed | Blue\nrefill 2 | 1\n2 | pops Red", ["Red refill2", "Blue 1", "Red 2", "Blue pop Red"]),
        ("Peng: Red, Blue. Stations at 0 and 12.\n[1] Red 3\n[2] Blue 4", ["Red 3", "Blue 4"]),
        (
            "Talent Show\nRed 1, Blue 2, Green wins with a 3 and scores, taking 5 points.",
            ["Red 1", "Blue 2", "Green 3 (wins the round 3)", "Green score (scored 5)"],
        ),
        ("Peng\nRed went first. She played a 3.\nBlue 4", ["Red 3", "Blue 4"]),
        ("Peng\nRed 3, Blue 1. Red skips forward 2", ["Red 3", "Blue 1", "Red 2 (forward 2)"]),
        ("Peng\nRed 3, Blue 1, Red 2. Blue loves this match", ["Red 3", "Blue 1", "Red 2"]),
        ("Peng\nR rt3, B rf1", ["R 3 (route)", "B refill1"]),
        ("Peng,1st go,2nd go\nRed,3,2\nBlue,4,1", ["Red 3", "Blue 4", "Red 2", "Blue 1"]),
        (
            "Peng\n     Red    Blue\n1.   3      4\n2.    2    pop Red",
            ["Red 3", "Blue 4", "Red 2", "Blue pop Red"],
        ),
        ("Peng\nRed 3 and draws a 5, Blue 1", ["Red 3", "Red draws 5", "Blue 1"]),
        (
            "Peng\nRed 3, Blue 1\nTotals: Red 3, Blue 2",
            ["Red 3", "Blue 1", "check Red space 3", "check Blue space 2"],
        ),
        (
            "Talent Show\nRed 2, Olaf 1 and flips a 4, Blue 3. Olaf wins.",
            ["Red 2", "Olaf reveals 1+", "Olaf reveals 4", "Blue 3", "Olaf wins the round"],
        ),
    ],
)
def test_a_line_states_no_more_and_no_less_than_its_words(notes, lines):
    assert statements(notes) == lines


def test_an_illegal_move_is_written_as_it_was_played_and_the_game_goes_on():
    notes = "Peng\nRed 3. Blue pops Red. Red plays a 2 and lands on 5. Blue 4."
    assert statements(notes) == ["Red 3", "Blue pop Red", "Red 2 to 5", "Blue 4"]
    assert [each.player for each in judged(notes).findings] == ["Red"]


def test_a_fault_after_which_the_notes_fit_no_game_is_asked_about_and_accuses_nobody():
    notes = "Talent Show\nRed 1, Blue 1, Green 1.\nGreen leads a 3, Red 2, Blue 4, Blue gets 4 points"
    assert {(each.verdict, each.player) for each in judged(notes).findings} == {("unreadable", None)}
    notes = "Talent Show\nRed 1, Blue 1, Green 4\nGreen plays a 3, Red 99"
    assert {(each.verdict, each.player) for each in judged(notes).findings} == {("unreadable", None)}


def test_notes_in_which_no_move_is_found_do_not_become_a_consistent_record():
    with pytest.raises(UsageError, match="No move"):
        transcribe(b"Peng\nRed spielt eine Drei, Blue eine Vier.")


@pytest.mark.parametrize(
    "words",
    [
        "Red takes 8 points nobody buys",
        "Red takes 8 points Blue nothing",
        "Red scores. Blue declines Green buys a step",
        "Red scores. Blue buys a step Green nothing",
    ],
)
def test_what_others_did_not_do_does_not_cancel_a_false_move(words):
    assert judged(f"Talent Show\nRed 5, Blue 2, Green 1. {words}").verdict == "illegal"


def test_a_move_that_ends_on_a_station_may_say_so():
    assert judged("Peng\nRed 6, Blue 1, Red 6, right onto the station.").verdict == "consistent"
    assert judged("Peng\nRed 6, Blue 1, Red 5, right onto the station.").verdict != "consistent"


def test_a_first_move_with_a_card_that_does_not_exist_is_not_taken_for_talk():
    assert judged("Peng\nRed 7\nBlue 3\nRed 2").verdict == "unreadable"


def test_a_move_in_unknown_words_is_asked_about_and_accuses_nobody():
    notes = "Peng\nRed 3. Blue does the unspeakable. Red 2."
    assert statements(notes) == ["Red 3", "?? Did Blue move here?", "Red 2"]
    assert [(each.verdict, each.player) for each in judged(notes).findings] == [("unreadable", None)]


def test_a_turn_that_was_skipped_is_not_mended_with_a_gap():
    notes = "Peng\nRed 3. Blue pops Red. Red has no balloon. Blue 3. Red 1."
    assert statements(notes)[2:4] == ["Red no balloon", "?? Did Red move here?"]


def test_a_number_that_nothing_explains_is_kept():
    assert statements("Peng\nRed 3\nBlue 4, 99 times\nRed 2") == ["Red 3", "?? Blue 4, 99 times", "Red 2"]


def test_a_corrected_transcript_can_be_transcribed_again():
    first = transcribe(b"Peng\nRed 3\nBlue 99\nRed plays a 2 and lands on 6\nBlue 1")
    assert (first.complete, len(first.unplaced)) == (False, 2)
    again = transcribe(first.text.replace("?? Blue 99", "19:02 Blue 4").encode())
    assert again.complete
    assert "Red 3  # Red 3\n19:02 Blue 4\nRed 2 to 6  # Red plays a 2 and lands on 6\nBlue 1" in again.text


def test_a_record_is_its_own_transcript():
    record = to_record(random_game("talent-show", 2, moves=30))
    assert transcribe(record.encode()).text == record


def test_it_leaves_open_what_the_notes_leave_open():
    notes = b"Talent Show%s\nRed 2, Blue 3, Green 1"
    assert Match.loads(transcribe(notes % b"").text).assumed[:2] == ("components", "board")
    stated = Match.loads(transcribe(notes % b", Snoopy's side", components="stand-in").text)
    assert (stated.options["board"], {"components", "board"} & {*stated.assumed}) == ("snoopy", set())


def test_source_words_stay_text_and_reach_no_view():
    text = transcribe(b'Peng\nRed 3 holding a \x1b[msecret "{\nBlue 4 } players: Pink').text
    report = validate(text.encode())
    assert ("\x1b" in text, report.ok, report.match.version) == (False, True, 2)
    assert "secret" in report.remarks[1][0]
    assert b"secret" not in report.match.view("Blue").dumps()
    assert not report.view("Blue").remarks


def test_a_move_without_a_name_is_not_taken_for_more_of_the_last():
    notes = "Peng\nRed 3\nBlue 4\nThen she plays a 2."
    assert statements(notes) == ["Red 3", "Blue 4", "?? Then she plays a 2."]


def test_the_victim_of_a_move_without_a_name_is_not_taken_for_its_player():
    notes = "Peng\nRed 3\nBlue 4\nGreen 2\nThen she popped Green\nBlue 1"
    assert statements(notes)[3:] == ["?? Then she popped Green", "Blue 1"]


def test_a_greeting_to_all_is_no_move():
    assert statements("Hello all, we were 3 at Peng.\nRed 3, Blue 4") == ["Red 3", "Blue 4"]


def test_a_title_claims_nothing_of_a_cell_that_says_what_it_holds():
    rows = "1,Red,2,\n1,Blue,5,scores 5\n1,Green,4,buys a 1+"
    notes = f"Talent Show\nRound,Player,Card,Points / purchase\n{rows}"
    assert statements(notes)[-1] == "Green recruit 1+"


def test_players_may_have_any_names():
    assert statements("peng\nWalnut plays 3\nOak 4\nWalnut pops Oak") == [
        "Walnut 3",
        "Oak 4",
        "Walnut pop Oak",
    ]
    assert statements("sky blue 3, Red 4", game="peng", players=["Sky Blue", "Red"]) == [
        "Sky Blue 3",
        "Red 4",
    ]


@pytest.mark.parametrize(
    ("notes", "advice"),
    [
        (b"Red and Blue had tea", "--game"),
        (b"Peng: 3, 4, 2", "--players"),
        (b"x" * 300_000, "limit of 256 KiB"),
        (b"Peng\nRed 3, Blue 4\n" + b"so\n" * 10_000, "limit of 10,000 sentences"),
        (b"Peng\nRed 3, Blue 4\n" + b"on 1\n" * 600, "limit of 500 numbers"),
        (b"Peng,a,b\nRed,1,2\nBlue" + b",1" * 300 + b"\na,b,c" * 190, "50,000 cells"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_it_says_what_it_lacks(notes, advice):
    with pytest.raises(UsageError, match=advice):
        transcribe(notes)


def test_past_its_budget_the_rest_is_left(monkeypatch):
    monkeypatch.setattr("eventcore.transcripts._walk.STEPS", 10)
    lines = statements("Peng\n" + "Red 1\nBlue 2\n" * 4)
    assert (lines[0], lines[-1], len(lines)) == ("Red 1", "?? Blue 2", 8)


def test_pig_needs_no_word_list():
    with registered(pig.GAME):
        match = judged(
            "A game of pig\nRed rolled 4, 4 and 6, then holds.\nBlue rolls a 1. Red's score is 14."
        ).match
    assert [each.move and match.format_move(each.move) for each in match.entries(after=0)] == [
        *["roll"] * 3,
        "hold",
        "roll",
    ]
    assert match.standings()["Red"] == {"score": 14}


@pytest.mark.parametrize("seed", range(3))
def test_hanabi_needs_no_word_list(seed):
    with registered(hanabi.GAME):
        match, lines = random_game("hanabi", 2, str(seed), moves=12), ["Hanabi with North and South"]
        for entry in match.entries(after=0):
            name, move = ("North", "South")[entry.seat], entry.move
            if hasattr(move, "hint"):
                places = " and ".join(map(str, move.places))
                lines.append(
                    f"Then {name} clued {('North', 'South')[move.to]} about {move.hint}, at {places}."
                )
            else:
                verb = Random(entry.n).choice(["s", "ed"]).join((match.format_move(move).split()[0], ""))
                lines.append(f"{name} {verb} place {move.place}, which is the {entry.events[0].card}")
        report = judged("\n".join(lines))
    assert [each.move for each in report.match.entries()] == [each.move for each in match.entries()]


def test_the_command_writes_a_record_and_exits_with_3_if_it_must_ask(tmp_path):
    (notes := tmp_path / "my notes.txt").write_text("peng\nred 3, blue bursts red's balloon")
    refused = run("validate", notes)
    assert (refused.returncode, refused.stdout.count(f"eventcore transcribe '{notes}'")) == (3, 1)
    assert run("transcribe", notes, "-o", tmp_path / "game.txt").returncode == 0
    assert validate(tmp_path / "game.txt").match.version == 2
    assert run("transcribe", notes, "-o", notes, "--force").returncode == 2
    asked = run("transcribe", "-", "--game", "peng", "--players", "Red, Blue", input="Red 3, Blue 99")
    assert (asked.returncode, asked.stdout.splitlines()[-1]) == (3, "?? Blue 99")
