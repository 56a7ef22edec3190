"""Nobody is blamed on an assumption: about the box, an option, who began, or a file's layout."""

import random
from collections import Counter

import pytest

from eventcore import InvalidLog, Match, decision, explain, find_game, read_components, to_record, validate
from eventcore._judge import questions
from eventcore.game import Event, Game, Move, Option, Reducers, Rule
from eventcore.testing import registered
from tests.games.bridge import tables
from tests.mishaps import header, lines, text
from tests.slow import slow_after
from tests.support import COLOURS, GAMES, play_on

PENG = "game: peng\nplayers: Red, Blue, Green\n"
SHOW = "game: talent-show\nplayers: Red, Blue, Green\n"
# Blue has 4 coins at line 7, and a 7 costs 9 in our stand-ins.
DEAR = SHOW + "Red 5\nBlue 4\nGreen 3\nRed score\nBlue recruit 7\n"
# On Snoopy's side, Red's first score collects the two coins that the step at line 9 needs.
STEP = """game: talent-show
players: Red, Blue
components: stand-in
Red 5, Olaf 3, Blue 4
Red scores
Blue passes
Red 4, Olaf 7, Blue 5
Blue buys 7
Red step
Olaf 2
"""


def found(record, **how):
    findings = validate(record.encode(), **how).findings
    return [(each.line, each.verdict, each.player, each.depends_on) for each in findings]


def with_line(record, line):
    return record.replace("players:", f"{line}\nplayers:")


def own_components(game):
    return read_components(find_game(game).components.path)


def test_a_price_that_we_made_up_accuses_nobody():
    report = validate(DEAR.encode())
    (finding,) = report.findings
    assert (report.verdict, report.ok, finding.rule) == ("undecided", False, "talent-show/cost")
    assert (finding.line, finding.player, finding.allowed, finding.depends_on) == (
        7,
        None,
        (),
        ("components",),
    )
    assert finding.message.startswith("Which box was used?")
    assert "'components: stand-in'" in finding.message
    with pytest.raises(InvalidLog, match="line 7: undecided"):
        Match.loads(DEAR)


def test_the_box_is_named_by_the_record_or_the_caller_or_the_folder_in_that_order(tmp_path):
    stand_ins = find_game("talent-show").components.path
    with open(stand_ins) as file:
        (tmp_path / "talent-show.toml").write_text(file.read().replace("cost = 9", "cost = 4"))
    (path := tmp_path / "game.txt").write_text(DEAR)
    assert validate(path).verdict == "consistent"
    assert "talent-show.toml" in validate(path).notes[0]
    assert (
        validate(path, components="stand-in").verdict
        == validate(path, components=stand_ins).verdict
        == "illegal"
    )
    assert Match.loads(DEAR, components=tmp_path / "talent-show.toml").version == 5
    path.write_text(with_line(DEAR, "components: stand-in"))
    assert validate(path, components=tmp_path / "talent-show.toml").verdict == "illegal"


def test_a_box_from_the_caller_leaves_a_log_and_a_game_without_components_alone():
    box = own_components("talent-show")
    assert validate(validate(DEAR.encode()).whole, components=box).verdict == "undecided"
    assert validate(tables.record("North 1S"), components=box).verdict == "valid"


@pytest.mark.parametrize(
    ("record", "line", "player"),
    [
        (PENG + "Red 1\nGreen 2", 4, "Green"),
        (PENG + "Red 1\nBlue pop Blue", 4, "Blue"),
        (PENG + "Red ?\nBlue ?\nRed 1", 5, "Red"),
        (PENG + "Red draws 1 2 3\nRed 4", 4, "Red"),
        (PENG + "Red 1\nRed draws 4 5", 4, "Red"),
        (SHOW + "Red 5\nBlue 7", 4, "Blue"),
        (SHOW + "Red 5\nBlue 4\nGreen 3\nBlue score", 6, "Blue"),
        (SHOW + "Red 5\nBlue 4\nGreen 3\nRed score\ncheck Red points 6", 7, None),
    ],
)
def test_some_faults_hold_in_any_box(record, line, player):
    assert found(record) == [(line, "illegal", player, ())]


def test_a_card_may_have_been_bought_in_a_gap_at_another_price():
    record = SHOW + "Red 5\nBlue 1\nGreen 3\nRed score\nBlue ?\nGreen pass\nBlue shows 1\n"
    assert {verdict for _, verdict, *_ in found(record + "check Blue discard 1 20")} == {"undecided"}


def test_one_certain_fault_makes_the_game_illegal():
    record = PENG + "Red 3 to 4\nGreen 2\n"
    assert found(record) == [(3, "undecided", None, ("components",)), (4, "illegal", "Green", ())]
    assert validate(record.encode()).verdict == "illegal"


def test_a_name_that_the_stand_ins_lack_says_that_the_box_may_differ():
    for record in (PENG + "Red 3 to 40", PENG + "Red ? to 40", PENG + "Red draws 7", SHOW + "Red 10"):
        assert "differs from our stand-ins" in validate(record.encode()).findings[0].message
        assert "stand-ins" not in validate(record.encode(), components="stand-in").findings[0].message


def test_an_unstated_side_of_the_board_is_asked_for():
    assert found(STEP) == [(9, "undecided", None, ("board",))]
    assert "'board: snoopy'" in validate(STEP.encode()).findings[0].message
    assert found(with_line(STEP, "board: snoopy")) == found(STEP, options={"board": "snoopy"}) == []
    assert found(with_line(STEP, "board: woodstock")) == [(10, "illegal", "Red", ())]


@pytest.mark.parametrize("eyes", [{}, {"public": True}, {"viewer": "Blue"}])
def test_a_decision_and_an_explanation_ask_the_same_question(eyes):
    decided, explained = decision(STEP.encode(), **eyes), explain(STEP.encode(), 8, **eyes)
    assert (decided.verdict, explained.verdict) == ("undecided", "undecided")
    assert decided.explanations[0].findings == explained.findings == validate(STEP.encode()).findings


def test_a_move_that_is_only_tried_is_undecided_too():
    assert explain(DEAR.encode(), 5, move="recruit 8").verdict == "undecided"
    assert explain(DEAR.encode(), 5, move="recruit 8", components="stand-in").verdict == "illegal"


def test_a_house_rule_against_the_print_excuses_nothing():
    record = PENG + "Red 3\nBlue pop Red\nGreen 1\nRed refill2 to 5"
    assert found(record, components="stand-in") == [(6, "illegal", "Red", ())]
    assert found(record, components="stand-in", options={"refill": "moves"}) == []


def test_a_fault_under_every_reading_blames_nobody_if_the_readings_disagree_on_who():
    record = STEP + "check Red coins 0\nBlue 20"
    step, hand = validate(record.encode()).findings
    assert (step.verdict, step.player, step.suspects, step.depends_on) == (
        "illegal",
        None,
        (9, 11),
        ("board",),
    )
    assert (hand.verdict, hand.player) == ("illegal", "Blue")


def test_options_that_matter_only_together_are_found():
    class Go(Move, tag="go", frozen=True): ...

    class Went(Event, tag="went", frozen=True):
        rule = (SHUT := Rule("locks/shut", "both locks are open."))

    evolve = Reducers()
    evolve.on(Went)(lambda state, event: state)
    game = Game(
        id="locks",
        title="Locks",
        players=range(1, 2),
        rules=(Went.SHUT,),
        moves=(Go,),
        options=tuple(Option(name, ("shut", "open")) for name in "ab"),
        initial=lambda setup: {*setup.options.values()} == {"open"},
        to_move=lambda state: (0,),
        legal_moves=lambda state, seat: [Go()] * state,
        check=lambda state, seat, move: None if state else Went.SHUT.refuse(),
        decide=lambda state, seat, move: (each for each in [Went()]),
        evolve=evolve,
        winners=lambda state: (),
        standings=lambda state, seat: {},
    )
    with registered(game):
        assert found("game: locks\nplayers: Red\nRed go") == [(3, "undecided", None, ("a", "b"))]


def test_past_the_budget_the_finding_is_undecided(monkeypatch):
    monkeypatch.setattr(questions, "STEPS", 3)
    ((_, verdict, player, depends_on),) = found(DEAR, components="stand-in")
    assert (verdict, player, "board" in depends_on) == ("undecided", None, True)


def test_who_began_is_asked_if_the_first_name_did_not():
    first = (3, "undecided", None, ("first player",))
    assert found(PENG + "Blue 1\nGreen 4\nRed 3") == found(SHOW + "Blue 1\nGreen 4") == [first]
    assert [verdict for _, verdict, *_ in found(PENG + "Blue 1\nRed 4\nGreen 3\nRed 1")] == ["undecided"] * 3
    assert found(PENG + "Blue 1\nBlue 4") == [first, (4, "illegal", "Blue", ())]


def test_in_bridge_the_dealer_says_who_began():
    assert found("game: bridge\nplayers: N, E, S, W\nE 1S") == [(3, "undecided", None, ("dealer",))]
    assert found("game: bridge\nplayers: N, E, S, W\ndealer: north\nE 1S") == [(4, "illegal", "E", ())]


def test_tricks_that_are_listed_as_played_blame_the_file():
    as_played = tables.board(play=(*tables.TRICKS[:4], "SA S8 S5 S2", "*"))
    assert found(as_played) == [(15, "undecided", None, ("layout",))]


@pytest.mark.parametrize(("ruling", "excused"), [("stand 5", "let stand"), ("rewind 4", "taken back")])
def test_a_ruling_settles_an_undecided_finding(ruling, excused):
    report = validate(f"{DEAR}ruling {ruling} by Judge".encode())
    assert (report.verdict, [(each.verdict, each.player, each.excused) for each in report.findings]) == (
        "consistent",
        [("undecided", None, excused)],
    )


def test_a_legal_record_keeps_its_result_and_says_what_was_assumed():
    report = validate((PENG + "leftover: any\nposition Red space 29\nRed 1").encode())
    assert report.whole.winners == ("Red",)
    assert report.whole.assumed == ("components", "idle_pop", "pop_without_balloon", "refill")
    assert any("our stand-ins, idle_pop=allowed" in note and "leftover" not in note for note in report.notes)


@pytest.mark.parametrize(
    "record",
    [
        PENG + "position Red space 29\nRed ?",
        PENG + "position Red space 20\nRed 3 to finish",
        PENG + "position Red space 27\nRed ?\nBlue 1\nGreen 1\nRed 1",
    ],
)
def test_there_is_no_result_from_a_guess(record):
    whole = validate(record.encode()).whole
    for match in (whole, Match.loads(whole.dumps(), verify=False), whole.view("Red")):
        assert (match.winners, match.scores, match.may_go_on) == ((), {}, True)


def test_a_result_that_every_filling_gives_is_kept():
    match = Match.loads(PENG + "position Red space 27\nRed ?\nBlue ?\nGreen 1\nRed 3 to finish")
    assert (match.winners, match.result_open, match.may_go_on) == (("Red",), False, False)


SHORT_CUT = (
    "game: peng\nplayers: Red, Blue\ncomponents: stand-in\n"
    "Red 6\nBlue 1\nRed 6\nBlue 1\nRed 6\nBlue 2\nRed 5\nBlue 2\nRed 4\n"
)


def test_gaps_are_filled_to_bear_out_a_stated_result_which_stays_open():
    unstated, stated = (validate(f"{SHORT_CUT}{result}".encode()) for result in ("", "Red wins"))
    assert "The game is unfinished, with its gaps filled as assumed." in unstated.notes
    for match in (stated.whole, validate(stated.whole).whole):
        assert (match.over, match.result_open, match.winners) == (True, True, ())


def test_a_game_that_an_illegal_move_has_ended_may_go_on_until_that_is_let_stand():
    whole = validate((PENG + "components: stand-in\nposition Red space 26\nRed 3 to finish").encode()).whole
    stood = whole.with_ruling("stand", 1, by="Judge")
    assert [(each.over, each.may_go_on) for each in (whole, stood)] == [(True, True), (True, False)]


def test_a_sheet_may_stop_before_a_reveal_that_only_another_reading_calls_for():
    sheet = (
        'game,talent-show\nplayers,Red,Blue\ncomponents,stand-in\nRound,Red,Blue,Olaf\n1,2,"5, recruit 1+",5'
    )
    assert found(sheet) == [(5, "undecided", None, ("olaf_seat",))]


def test_a_checked_hand_stays_secret_and_a_shown_card_does_not():
    whole = Match.loads(PENG + "Red 1\ncheck Red hand 2 3 5\nRed shows 2\ncheck Red space 1")
    claims = [len(whole.view(viewer).entry(1).claims) for viewer in ("Red", "Blue", None)]
    assert claims == [3, 2, 2]


def test_an_export_states_what_its_source_stated():
    noted = to_record(Match.loads(PENG + "leftover: any\nRed 3\nBlue 2 to 2"))
    assert noted.split("\n")[3:] == ["options: leftover=any", "", "1. Red 3", "2. Blue 2 to 2", ""]
    for game in GAMES:
        assert Match.loads(to_record(Match.new(game, COLOURS))).assumed == ()


def test_a_receipt_that_disagrees_asks_for_no_option():
    report = validate(
        STEP.replace("Red step\nOlaf 2", "").encode(),
        against=STEP.replace("Blue buys 7", "Blue pass").encode(),
    )
    assert [(each.rule, each.depends_on) for each in report.findings] == [("log/receipt", ())]
    assert not any("snoopy" in note for note in report.notes)


# Seeded properties


def random_box(game, rng):
    """A box with the printed counts, whose cards and spaces have the names that ours have."""
    box = own_components(game)
    if game == "peng":
        routes = Counter(rng.choices("123456", k=24))
        refills = Counter(f"refill{number}" for number in rng.choices("1234", k=8))
        track = ["start", *map(str, range(1, rng.randint(22, 30))), "finish"]
        fork = rng.randint(2, 10)
        cut = [track[fork], *(f"s{n}" for n in range(1, rng.randint(2, 5))), track[fork + rng.randint(5, 10)]]
        stations = ["start", *rng.sample(track[3:-2], 2)]
        return {
            "cards": {**routes, **refills, "pop": 8},
            "board": {"paths": [track, cut], "stations": stations},
        }
    performers = [name for name, card in box["cards"].items() if "cost" in card]
    copies = Counter([*performers, *rng.choices(performers, k=29 - len(performers))])
    for name in performers:
        box["cards"][name] |= {"copies": copies[name], "cost": rng.randint(2, 15)}
    icons = ({"coins": 2}, {"coins": 4}, {"remove": True})
    return box | {"bonuses": {str(space): rng.choice(icons) for space in rng.sample(range(1, 50), 8)}}


def honest_game(game, rng, moves):
    options = {
        option.name: rng.choice([value for value in option.values if value not in option.house_rules])
        for option in find_game(game).options
    }
    players, box = COLOURS[: rng.randint(2, 4)], random_box(game, rng)
    match = Match.new(game, players, seed=str(rng.random()), options=options, components=box)
    return play_on(match, moves, rng.random())


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", slow_after(3, range(24)))
def test_an_honest_game_on_any_box_under_any_reading_is_never_illegal(game, seed):
    rng = random.Random(f"{game} {seed}")
    match = honest_game(game, rng, moves=120)
    passes, blank = seed % 3 > 0, rng.sample(range(1, match.version + 1), seed % 4 == 1)
    play = [*lines(match, after=-1, draws=seed % 5 == 0, passes=passes, blank=blank)]
    if seed % 2:
        play = [line.partition(" to ")[0] if rng.random() < 0.5 else line for line in play]
    unstated = header(match)[:2] + ["passes: omitted"] * (not passes and game == "talent-show")
    for box in (None, match.components):
        report = validate(data := text(unstated, play), components=box)
        assert report.verdict in ("valid", "consistent", "undecided"), (report.findings, data.decode())
        assert not any(each.player for each in report.findings)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", slow_after(3, range(24)))
def test_with_the_box_and_the_readings_stated_each_offence_is_illegal_at_its_line(game, seed):
    rng = random.Random(f"{game} {seed}")
    match = honest_game(game, rng, moves=rng.randint(2, 60))
    match = match.at(match.version - match.over)
    noted, offences = [*header(match), *lines(match, after=-1, draws=True)], {}
    for player in match.players:
        for move in match.game.all_moves(match.state):
            if refusal := match.check(player, typed := match.format_move(move)):
                offences.setdefault(refusal.rule, (player, typed))
    assert len(offences) > 1
    for rule, (player, move) in offences.items():
        finding = validate(text(noted, [f"{player} {move}"]), components=match.components).findings[0]
        assert (finding.line, finding.verdict, finding.player) == (len(noted) + 1, "illegal", player), rule
