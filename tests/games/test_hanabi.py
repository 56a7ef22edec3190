"""The manual's Hanabi: its rules, its secrets, false clues with the hands unseen, and the search bot."""

import random
import re

import pytest

from eventcore import IllegalMove, Match, decision, explain, register, to_record, validate
from eventcore.bots import search_bot
from eventcore.pettingzoo import GameEnv
from eventcore.testing import check_game, given, position
from tests.games.small import hanabi
from tests.support import ROOT, random_game

rules = hanabi.rules
DECK, HANDS = rules.DECK, rules.HANDS
NORTH, SOUTH = "r1 r2 y1 g5 b3", "w1 r1 b2 b4 r3"


@pytest.fixture(autouse=True)
def known():
    register(hanabi.GAME)


def table(deck="y2 y3 y4", options=None, **state):
    cards = {HANDS[0]: NORTH.split(), HANDS[1]: SOUTH.split(), DECK: deck.split()}
    return given(position("hanabi", ["North", "South"], cards=cards, state=state, options=options))


def facts(scenario, *names):
    return tuple(scenario.match.standings()["North"][name] for name in names)


def record(*lines):
    """These are the lines from 3 on."""
    return "\n".join(["game: hanabi", "players: North, South", *lines]).encode()


def dealt(*moves):
    match = Match.loads(record(f"North draws {NORTH}", f"South draws {SOUTH}"))
    for move in moves:
        match = match.play(match.turn, move)
    return match


def careful_game(seed, players):
    """A long game: a card is played only if it fits."""
    match, rng = random_game("hanabi", players, seed=seed, moves=0), random.Random(seed)
    while not match.over:
        tried = match.play(match.turn, rng.choice(match.legal_moves()))
        match = tried if tried.state.fuses == rules.FUSES else match
    return match


def without_draws(match):
    return re.sub(r"(?m)^.* draws .*\n", "", to_record(match))


def test_the_game_keeps_the_interface():
    assert check_game(hanabi.GAME, games=4, max_moves=8).unused == ()


def test_the_page_quotes_the_packages_own_code():
    rules = (ROOT / "docs/hanabi/hanabi/rules.py").read_text()
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```$", (ROOT / "docs/hanabi.md").read_text())
    quoted = [re.sub(r"(?m)^from .*\n", "", block).strip() for block in blocks]
    assert quoted
    assert [block for block in quoted if block not in rules] == []


@pytest.mark.parametrize(("players", "size"), [(2, 5), (3, 5), (4, 4), (5, 4)])
def test_a_hand_has_five_cards_or_four(players, size):
    match = Match.new("hanabi", [*"ABCDE"][:players], seed="deal")
    assert [len(each["hand"]) for each in match.standings().values()] == [size] * players
    assert match.state.cards.size(DECK) == 50 - size * players


def test_a_card_that_fits_scores_and_the_new_card_takes_the_last_place():
    played = table().when("North", "play 3", outcomes=["y4"])
    assert facts(played, "score", "fuses", "hand") == (1, 3, ["r1", "r2", "g5", "b3", "y4"])


@pytest.mark.parametrize(("fireworks", "place"), [((), 2), (("r1",), 1)])
def test_a_card_that_does_not_fit_burns_a_fuse(fireworks, place):
    assert facts(table(fireworks=fireworks).when("North", f"play {place}"), "score", "fuses") == (
        len(fireworks),
        2,
    )


@pytest.mark.parametrize(("built", "tokens", "after"), [(4, 3, 4), (4, 8, 8), (3, 3, 3)])
def test_only_a_five_that_fits_gives_back_a_token(built, tokens, after):
    fireworks = ("g1", "g2", "g3", "g4")[:built]
    assert facts(table(fireworks=fireworks, tokens=tokens).when("North", "play 4"), "tokens") == (after,)


def test_a_discard_gives_back_a_token_and_at_eight_needs_the_option():
    assert facts(table(tokens=2).when("North", "discard 1"), "tokens", "score") == (3, 0)
    table().when("North", "discard 1").then_refused("hanabi/discard")
    assert facts(table(options={"discard_at_eight": "allowed"}).when("North", "discard 1"), "tokens") == (8,)


@pytest.mark.parametrize("clue", ["r 2 5", "red 5 2", "1 1 2"])
def test_a_clue_costs_a_token(clue):
    assert facts(table().when("North", f"clue South {clue}"), "tokens") == (7,)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ("clue South r 2", "false-clue"),
        ("clue South r 1 2 5", "false-clue"),
        ("clue South r", "false-clue"),
        ("clue South g", "empty-clue"),
        ("clue South r 2 2 5", "clue"),
        ("clue South r 2 5 6", "clue"),
        ("clue North r 1 2", "clue"),
        ("play 6", "turn"),
    ],
)
def test_a_move_is_refused_by_its_rule(move, rule):
    table().when("North", move).then_refused(f"hanabi/{rule}")


def test_a_clue_needs_a_token_and_an_empty_one_the_option():
    table(tokens=0).when("North", "clue South r 2 5").then_refused("hanabi/clue")
    assert facts(table(options={"empty_clue": "allowed"}).when("North", "clue South g"), "tokens") == (7,)


def test_the_third_fuse_ends_the_game_without_a_draw_and_the_score_stands():
    match = table(fuses=1, fireworks=("w1",)).when("North", "play 2").match
    assert (match.scores, match.winners, match.state.cards.size(DECK)) == ({"North": 1, "South": 1}, (), 3)


def test_the_last_firework_ends_the_game():
    fireworks = tuple(sorted(set(rules.CARDS) - {"g5"}))
    assert table(fireworks=fireworks).when("North", "play 4").match.winners == ("North", "South")


def test_each_player_has_one_turn_after_the_last_card_is_drawn():
    last = table(deck="y2", tokens=0).when("North", "discard 1").when("South", "discard 1")
    assert not last.match.over
    assert last.when("North", "clue South b 2 3").match.over


def test_a_hand_is_seen_by_all_but_its_holder_and_spectators_see_none():
    match = random_game("hanabi", 3, moves=1)
    hidden = {
        viewer: [name for name, own in match.view(viewer).standings().items() if None in own["hand"]]
        for viewer in ("Red", "Green", None)
    }
    assert hidden == {"Red": ["Red"], "Green": ["Green"], None: ["Red", "Blue", "Green"]}
    assert explain(match, 0).consequences[0].seen_by == ("Blue", "Green")
    assert explain(match, 1).holdings[0].seen_by == ("Blue", "Green")


def test_a_draw_that_was_written_after_a_fault_stays_hidden_from_the_drawer():
    whole = validate(record("North play 9", "North draws r5")).whole
    assert [whole.view(name).entry(1).written.outcomes[0].value for name in ("North", "South", None)] == [
        None,
        "r5",
        None,
    ]


def test_clues_narrow_the_candidates_of_a_card_as_it_moves_up():
    def candidates(match, place):
        return match.view("South").state.cards.candidates(HANDS[1].at(place))

    match = dealt("clue South 1 1 2")
    assert candidates(match, 2) == ("b1", "g1", "r1", "w1", "y1")
    assert len(candidates(match, 3)) == 19
    later = dealt("clue South 1 1 2", "play 1", "clue South r 1 4")
    assert candidates(later, 1) == ("r1",)
    assert candidates(later, 4) == ("r2", "r3", "r4", "r5")
    assert "South: r1 ?? ?? r? ??" in later.view("South").picture()
    assert candidates(later.with_ruling("rewind", 2, by="Judge"), 1) == candidates(match, 2)


def test_a_learning_agent_observes_what_a_clue_has_told():
    env = GameEnv(hanabi.GAME, players=2)
    env.reset(seed=1)
    clue = next(move for move in env.match.legal_moves() if isinstance(move, rules.Clue))
    env.step(env.moves.index(clue))
    seen = dict(zip(env.feature_names, env.observe(env.agent_selection)["observation"], strict=True))
    may_have = [card for card in rules.CARDS if seen[f"+0 hand {clue.places[0]} may have {card}"]]
    assert may_have
    assert all(clue.hint in card for card in may_have)


def test_explain_tells_what_each_place_may_hold():
    south = explain(dealt("clue South 1 1 2", "play 1"), viewer="South").holdings[1]
    assert south.may_by_place[0] == ("b1", "g1", "r1", "w1", "y1")
    assert "r1" not in south.may_by_place[4]


def test_explain_offers_no_clue_that_an_earlier_one_rules_out():
    others = explain(dealt("clue South 1 1 2", "clue North 5 4"), move="play 1", viewer="South").alternatives
    assert [move for move in others if move.startswith("clue South 1")] == ["clue South 1 1 2"]


@pytest.mark.parametrize("players", [2, 5])
def test_an_honest_game_is_consistent_with_its_hands_hidden(players):
    report = validate(without_draws(careful_game("honest", players)).encode())
    assert (report.verdict, report.findings, "deduction" in report.checked) == ("consistent", (), True)


FALSE_CLUE = ("North clue South r 2 3", "South discard 1", "South reveals b1", "North clue South 5 4")


def test_a_false_clue_that_a_later_card_proves_is_blamed_at_its_line_and_judging_goes_on():
    report = validate(record(*FALSE_CLUE, "South play 2", "South reveals g1", "North clue North r 1"))
    clue, later = report.findings
    assert (clue.line, clue.rule, clue.player, clue.proved_at) == (3, "hanabi/false-clue", "North", 8)
    assert clue.message == (
        "That move needs place 3 of South's hand to hold a red card, "
        "but line 8 proves otherwise: South plays g1 from place 2."
    )
    assert (later.line, later.rule) == (9, "hanabi/clue")


def test_two_clues_that_clash_are_suspects_until_the_card_is_seen():
    lines = (*FALSE_CLUE, "South clue North 1 1", "North clue South g 2")
    (finding,) = validate(record(*lines)).findings
    assert (finding.line, finding.player, finding.suspects) == (8, None, (3, 8))
    (finding,) = validate(record(*lines, "South play 2", "South reveals r1")).findings
    assert (finding.line, finding.player, finding.proved_at, finding.suspects) == (8, "North", 10, ())


def test_a_false_clue_that_was_let_stand_narrows_nothing():
    match = Match.loads(record("North clue South 5 1", "ruling stand 1 by Judge"))
    assert len(match.state.cards.candidates(HANDS[1].at(1))) == 25
    assert len(match.at(1).state.cards.candidates(HANDS[1].at(1))) == 5


def test_after_a_misdraw_each_card_is_taken_as_written():
    lines = ("North play 1", "North reveals r1", "North draws g1 g2", "South play 3", "South reveals r2")
    report = validate(record(*lines, "check North score 2"))
    assert [(finding.line, finding.rule) for finding in report.findings] == [(5, "core/draw")]


@pytest.mark.parametrize("seed", range(3))
def test_the_search_bot_plays_a_card_that_clues_have_shown_to_fit(seed):
    view = dealt("clue South 1 1 2", "play 1", "clue South r 1 4").view("South")
    assert search_bot()(view, random.Random(seed)) == rules.Play(1)


def test_the_search_bot_clearly_beats_random_play():
    bot, rng, match = search_bot(playouts=15), random.Random(0), random_game("hanabi", 2, moves=0)
    while not match.over:
        match = match.play(match.turn, bot(match.view(match.turn), rng))
    at_random = [random_game("hanabi", 2, seed=f"random {n}").scores["Red"] for n in range(20)]
    assert match.scores["Red"] > max(at_random)


def test_nobody_wins_by_a_partners_resigning():
    with pytest.raises(IllegalMove, match="only a partner would be left"):
        dealt().resign("South")
    report = validate(record("North clue South r 2", "South resigns"))
    assert (report.verdict, report.findings[0].line, report.whole.winners) == ("unreadable", 4, ())


@pytest.mark.parametrize("eyes", [{}, {"public": True}, {"viewer": "South"}], ids=str)
def test_a_decision_cites_the_line_of_the_record_that_shows_the_card(eyes):
    lines = ["# North looks at the wrong card.", "North clue South r 2", "South play 2", "South reveals g1"]
    (explained,) = decision(record(*lines), **eyes).explanations
    assert [(each.line, each.proved_at) for each in explained.findings] == [(4, 6)]
    assert explained.findings[0].message.endswith("line 6 proves otherwise: South plays g1 from place 2.")
