"""Every command gives one game the same verdict, and none gives a running game's secrets away."""

import json
import random
import re
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from eventcore import (
    InvalidLog,
    Match,
    RulingError,
    UsageError,
    decision,
    renamed_copy,
    to_format,
    to_record,
    validate,
)
from tests.disputes import DISPUTES
from tests.games.bridge.tables import board
from tests.mishaps import header, lines, text
from tests.slow import slow_after
from tests.support import COLOURS, GAMES, lines_of, play_on, random_game, rehashed, run

NIGHT = DISPUTES / "club-night.pbn"
NEAR_THE_END = {
    "peng": {"Red": {"space": "22"}, "Blue": {"space": "20"}},
    "talent-show": {"Red": {"points": 44}, "Blue": {"points": 45}},
    "bridge": None,
}
EITHER = "game: peng\nplayers: Red, Blue\ncomponents: stand-in\nRed 4 to 4\nBlue ?\nRed 2 to 2\nBlue 3 to 9\n"


def troubled(game, seed):
    """A record with some of: a wrong move, a gap, unseen cards, unstated facts, and rulings."""
    rng = random.Random(f"{game} {seed}")
    players = COLOURS[: 4 if game == "bridge" else rng.randint(2, 3)]
    match = Match.new(game, players, seed=str(seed), position=NEAR_THE_END[game])
    match = play_on(match, rng.choice([6, 200]), seed)
    dropped = rng.choice(["nothing", " draws ", "^(options|components)", "^(options|components)| draws "])
    noted = [line for line in to_record(match).splitlines() if not re.search(dropped, line)]
    moves = [at for at, line in enumerate(noted) if re.match(r"\d+\. ", line)]
    if rng.random() < 0.6:
        at = rng.randrange(len(moves))
        before = match.at(at)
        wrong = [move for move in match.game.all_moves(before.state) if before.check(before.turn, move)]
        stands = [move for move in wrong if before.check(before.turn, move).rule.can_stand]
        noted[moves[at]] = f"{before.turn} {match.format_move(rng.choice(stands or wrong))}"
    if rng.random() < 0.5:
        at = rng.choice(moves[-12:])
        noted[at] = f"{re.search('[A-Z][a-z]+', noted[at])[0]} ?"
    report = validate(text(noted))
    for finding in report.findings[: rng.randrange(2)]:
        if finding.entry and not finding.is_damage:
            kind, target = rng.choice(
                [("stand", finding.entry), ("rewind", finding.entry - 1), ("award", "Red")]
            )
            with suppress(RulingError):
                report.whole.with_ruling(kind, target, by="Judge")
                noted.append(f"ruling {kind} {target} by Judge")
    return text(noted)


def answer(verdict, findings, match):
    blame = Counter((each.verdict, each.rule, each.player, each.excused) for each in findings)
    return verdict, blame, match.winners, match.scores


def answer_of(report):
    return answer(report.verdict, report.findings, report.whole)


def slot(page, name):
    """What the page shows there before any script has run."""
    return re.sub("<[^>]*>", "", re.search(rf'data-slot="{name}">(.*?)</(div|p)>', page, re.DOTALL)[1])


@pytest.mark.parametrize("game", NEAR_THE_END)
@pytest.mark.parametrize("seed", slow_after(2, range(10)))
def test_every_call_and_every_whole_export_agrees_with_validate(game, seed, tmp_path):
    (path := tmp_path / "game.txt").write_bytes(troubled(game, seed))
    report = validate(path)
    expected, whole = answer_of(report), report.whole

    if report.ok:
        assert answer(report.verdict, report.findings, Match.load(path)) == expected
    else:
        with pytest.raises(InvalidLog) as refused:
            Match.load(path)
        assert refused.value.findings == report.findings

    decided = decision(path)
    findings = [*(each for told in decided.explanations for each in told.findings), *decided.later_findings]
    assert (answer(decided.verdict, findings, decided.match), decided.winners) == (expected, whole.winners)

    run("export", path, "-o", page := tmp_path / "game.html")
    page = page.read_text(encoding="utf-8")
    # A page with several viewpoints shows a spectator's until its script has run.
    assert report.verdict in (
        re.findall(r'class=."tag \w+.">(\w+)', page) if "<select" in page else [slot(page, "verdict")]
    )
    assert bool(re.search(r"wins?\.|scores? -?\d", slot(page, "result"))) == bool(
        whole.winners or whole.scores
    )

    counted = json.loads(run("stats", path, "--by", "player", "--json").stdout)
    assert counted["verdicts"][report.verdict] == 1
    for row in counted["players"]:
        assert row["faults"] == sum(each.player == row["name"] for each in report.findings)
        assert row["wins"] == (report.ok and row["name"] in whole.winners)

    for form in (".jsonl", ".csv", *[".pbn"] * (game == "bridge")):
        done = run("export", path, "-o", copy := tmp_path / f"copy{form}", "--with-secrets")
        if copy.exists():
            read_back = validate(copy)
            if form == ".pbn":
                read_back = validate(
                    renamed_copy(read_back.whole, dict(zip(read_back.whole.players, COLOURS, strict=True)))
                )
            assert answer_of(read_back) == expected
        else:
            assert form == ".pbn" or "rules" not in report.checked, done.stderr
            assert re.search("nothing was written|PBN has no (way|place)", done.stderr)

    for each in report.view(None).findings:
        assert each.player in (None, *(true.player for true in report.findings if true.line == each.line))


@pytest.mark.parametrize("command", [["export", f"{NIGHT}#3", "-o"], ["copy", f"{NIGHT}#3"]])
def test_a_false_score_is_not_copied_as_a_valid_board(command, tmp_path):
    done = run(*command, tmp_path / "board.jsonl")
    (finding,) = validate(tmp_path / "board.jsonl").findings
    assert (done.returncode, finding.verdict, finding.rule) == (0, "illegal", "core/result")


def test_the_log_of_a_record_that_blames_nobody_blames_nobody(tmp_path):
    assert run("export", "-", "-o", log := tmp_path / "either.jsonl", input=EITHER).returncode == 0
    assert [(each.verdict, each.player, len(each.suspects)) for each in validate(log).findings] == [
        ("illegal", None, 2)
    ]


def test_a_ruled_board_is_not_written_in_a_form_that_loses_the_ruling(tmp_path):
    ruled = validate(f"{NIGHT}#1").whole.with_ruling("stand", 34, by="Director")
    done = run("export", "-", "-o", tmp_path / "board.pbn", input=ruled.dumps().decode())
    assert ("no place for this game's rulings" in done.stderr, [*tmp_path.iterdir()]) == (True, [])
    with pytest.raises(UsageError, match="another verdict"):
        to_format(ruled, ".pbn")


def test_a_decision_names_the_revoker_whom_only_the_hands_prove(tmp_path):
    hands = "N:AKQJT.AKQ.32.432 9876.JT9.54.8765 5432.8765.A6.AKQ .432.KQJT987.JT9"
    pbn = board(Deal=hands, play=("D4 DA D7 D2", "C5 D6 D8 C2", "*"))
    report = validate(pbn.encode())
    assert [each.player for each in report.findings] == ["North", "East"]
    told = [each for explained in decision(pbn.encode()).explanations for each in explained.findings]
    assert [(each.player, each.suspects, each.message) for each in told] == [
        (each.player, (), each.message) for each in report.findings
    ]


def test_a_decision_quotes_a_move_as_it_was_written(tmp_path):
    record = "game: peng\nplayers: Red, Blue\nposition Red space 11\nposition Red balloon no\nRed 3 to 15\n"
    run("decision", "-", "-o", path := tmp_path / "decision.md", "--components", "stand-in", input=record)
    assert "**As recorded:** Red 3 to 15" in path.read_text()
    assert "Red plays 3" not in path.read_text()


def test_a_move_forward_without_a_balloon_is_not_told_as_a_way_back():
    def told(move):
        return run(
            "replay", "-", input=f"game: peng\nplayers: Red, Blue\nRed 3\nBlue pop Red\nRed {move}\n"
        ).stdout

    assert "Red plays 2 and moves to 5, without a balloon" in told("2 to 5")
    assert "Red plays 4 and moves to 7, getting a new balloon" in told("4 to 7")


def test_an_undecided_game_exits_3_is_counted_apart_and_its_decision_asks(tmp_path):
    (path := tmp_path / "game.txt").write_text("game: peng\nplayers: Red, Blue\nRed 3 to 4\n")
    assert [run(command, path).returncode for command in ("validate", "replay", "stats")] == [3, 3, 3]
    (group,) = json.loads(run("stats", path, "--json").stdout)["groups"]
    assert (group["undecided"]["count"], group["faulty"]["count"], group["rules_broken"]) == (1, 0, [])
    run("decision", path, "-o", decided := tmp_path / "decision.md")
    assert "**Open question, at line 3:** Which box was used?" in decided.read_text()
    assert "Rulings" not in decided.read_text()


@pytest.mark.parametrize(
    "command",
    [
        "validate F",
        "replay F",
        "explain F --at 1",
        "diff F F -o page.html",
        "decision F -o page.html",
        "export F -o page.html",
        "stats F",
        "ruling F note 1 --by Judge --reason So",
        "copy F log.jsonl",
    ],
)
def test_every_command_that_reads_a_record_takes_the_box(command, tmp_path):
    (tmp_path / "F").write_text("game: peng\nplayers: Red, Blue\nRed 3 to far\n")
    (tmp_path / "box.toml").write_text(
        'cards = {3 = 9}\nboard = {paths = [["a", "b", "c", "far", "z"]], stations = ["a"]}'
    )
    done = run(*command.split(), "--components", "box.toml", cwd=tmp_path)
    assert (done.returncode, "unreadable" in done.stdout + done.stderr) == (0, False)


def test_a_log_that_the_installed_rules_would_not_write_says_that_they_may_have_changed():
    logged = lines_of(random_game(moves=4))
    logged[3]["events"].insert(0, {"type": "reshuffled"})
    assert any("the rules may have changed" in note for note in validate(rehashed(logged)).notes)


# Secrets


def twins(game, seed):
    """Two records of an unfinished game that differ in one hidden card, and have the same findings."""
    rng = random.Random(f"{game} {seed}")
    match = play_on(Match.new(game, COLOURS[:3], seed=str(seed)), rng.randint(1, 12), seed)
    noted = [*header(match), "components: stand-in", *lines(match, after=-1, draws=True)]
    not_held = next(card for card in "12345" if card not in match.standings()[match.turn]["hand"])
    noted += rng.choice(
        [
            [],
            [f"{match.turn} ?"],
            [f"{match.turn} {not_held}"],
            ["check Red hand 1"],
            ["ruling abandon by Judge"],
        ]
    )

    def findings(record):
        return [(each.line, each.rule, each.player) for each in validate(record).findings]

    draws = [at for at, line in enumerate(noted) if " draws " in line]
    for at, card in rng.sample([*product(draws, "12345")], 5 * len(draws)):
        other = text(noted[:at], [f"{noted[at].rpartition(' ')[0]} {card}"], noted[at + 1 :])
        if other != text(noted) and findings(other) == findings(text(noted)):
            return text(noted), other
    raise AssertionError("Every hidden card matters.")


def made_for_others(content, folder, *flags):
    """The page, the comparison with another game, and the decision."""
    folder.mkdir()
    (folder / "game").write_bytes(content)
    Match.new(validate(content).whole.game, COLOURS[:3], seed="other").save(folder / "other")
    commands = [
        "export game -o page.html",
        "diff game other -o diff.html --json",
        "decision game -o decision.md",
    ]
    said = [run(*command.split(), *flags, cwd=folder).stdout for command in commands]
    return said + [
        (folder / name).read_text(encoding="utf-8") for name in ("page.html", "diff.html", "decision.md")
    ]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", slow_after(1, range(8)))
def test_games_that_differ_in_a_hidden_card_look_the_same_to_others(game, seed, tmp_path):
    one, other = twins(game, seed)
    assert made_for_others(one, tmp_path / "a") == made_for_others(other, tmp_path / "b")


def test_with_secrets_they_do_not(tmp_path):
    one, other = (
        made_for_others(each, tmp_path / name, "--with-secrets")
        for name, each in zip("ab", twins("peng", 0), strict=True)
    )
    assert [a != b for a, b in zip(one[3:], other[3:], strict=True)] == [True] * 3


def test_seeded_games_that_differ_in_the_hands_look_the_same_but_for_their_hashes(tmp_path):
    def shown(seed):
        made = made_for_others(
            Match.new("peng", COLOURS[:3], seed=seed).with_ruling("abandon", by="Judge").dumps(),
            tmp_path / seed,
        )
        return [re.sub("[0-9a-f]{64}", "", each) for each in made]

    assert shown("hidden-a") == shown("hidden-b")


@pytest.mark.parametrize("form", [".jsonl", ".txt", ".csv"])
@pytest.mark.parametrize("ending", ["", "ruling abandon by Judge"])
def test_the_hands_of_a_record_that_may_go_on_are_exported_only_when_asked_for(form, ending, tmp_path):
    record = f"game: peng\nplayers: Red, Blue\nRed draws 1 2 refill3\n{ending}"
    done = run("export", "-", "-o", path := tmp_path / f"game{form}", input=record)
    assert (done.returncode, "--with-secrets" in done.stderr, path.exists()) == (2, True, False)


@pytest.mark.parametrize("game", GAMES)
def test_a_hand_in_a_records_position_is_hidden_like_any_other(game, tmp_path):
    def noted(hand):
        return f"game: {game}\nplayers: Red, Blue, Green\nposition Blue hand {hand}\nRed 1\n".encode()

    assert made_for_others(noted("2 3"), tmp_path / "a") == made_for_others(noted("4 5"), tmp_path / "b")
    assert Match.loads(noted("2 3")).view("Blue").position == {"Blue": {"hand": ["2", "3"]}}


def test_a_gap_in_a_view_is_filled_from_what_the_viewer_saw():
    def assumed(hand, viewer):
        match = Match.loads(f"game: peng\nplayers: Red, Blue\nRed draws {hand}\nRed ?\n")
        return match.view(viewer).entry(1).move.card

    assert (assumed("4 5 6", "Red"), assumed("4 5 6", "Blue")) == ("4", assumed("2 2 3", "Blue"))
