"""The manual's Avalon: its rules, what each role is told, the search bot, and the site's logs."""

import json
import subprocess
import sys
from random import Random

import pytest

from eventcore import Match, SetupError, explain, to_record, validate
from eventcore.bots import play_out, random_bot, search_bot
from eventcore.bots._worlds import worlds_of
from eventcore.testing import check_game, given, registered
from tests.games.small import avalon
from tests.support import ROOT, lines_of, run

NAMES = ["Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White", "Black", "Pink", "Brown"]
FIVE = "merlin percival servant morgana assassin"
SEVEN = "merlin servant servant servant assassin minion minion"
EVIL = {"assassin", "minion", "mordred", "morgana", "oberon"}
SPIES = EVIL - {"oberon"}
# Whom each role is shown.
SHOWN = {"merlin": EVIL - {"mordred"}, "percival": {"merlin", "morgana"}} | dict.fromkeys(SPIES, SPIES)


@pytest.fixture(autouse=True)
def known():
    with registered(avalon.GAME):
        yield


def record(roles, *lines, dealt=True):
    roles = dict(zip(NAMES, roles.split(), strict=False))
    options = [f"{role}={'yes' if role in roles.values() else 'no'}" for role in avalon.rules.OPTIONAL]
    header = ["game: avalon", f"players: {', '.join(roles)}", f"options: {', '.join(options)}"]
    return "\n".join([*header, *(f"{n} draws {role}" for n, role in roles.items() if dealt), *lines]).encode()


def voted(match, team, in_favour):
    match = match.play(match.turn, avalon.events.Propose(tuple(team)))
    for seat, name in enumerate(match.players):
        match = match.play(name, "vote approve" if seat < in_favour else "vote reject")
    return match


def after_quests(match, *fails):
    """Each quest has that many fails. They come from the last seats, which are always on the team."""
    for count in fails:
        match = voted(match, range(len(match.players))[-avalon.rules.team_size(match.state) :], in_favour=99)
        for place, name in enumerate(reversed(match.to_move)):
            match = match.play(name, "quest fail" if place < count else "quest success")
    return match


def any_deal(seed, **options):
    rng = Random(seed)
    players = NAMES[: rng.randint(5, 10)]
    evil = rng.sample(["mordred", "morgana", "oberon"], rng.randint(0, 2 if len(players) < 7 else 3))
    chosen = {role: rng.choice(["yes", "yes", "no"]) for role in ("merlin", "percival")}
    return Match.new("avalon", players, seed=str(seed), options=chosen | dict.fromkeys(evil, "yes") | options)


def roles_of(state):
    return [state.cards[pile][0] for pile in avalon.rules.ROLE[: len(state.seats)]]


def shown_to(seat, roles):
    return [each for each, role in enumerate(roles) if role in SHOWN.get(roles[seat], ())]


def told_in(match):
    return [(each["to"], each["seats"]) for each in lines_of(match)[1]["events"] if each.get("to")]


def test_the_game_keeps_the_interface():
    assert check_game("avalon", games=6).unused == ()


def test_five_players_have_no_room_for_three_evil_roles():
    with pytest.raises(SetupError, match="only 2 are evil"):
        Match.new("avalon", NAMES[:5], options=dict.fromkeys(["mordred", "morgana", "oberon"], "yes"))


@pytest.mark.parametrize("team", ["Red", "Red Red", "Red Blue Green"])
def test_a_team_has_as_many_different_players_as_the_quest_needs(team):
    given(Match.loads(record(FIVE))).when("Red", f"propose {team}").then_refused("avalon/team", size=2)


def test_a_tie_rejects_and_five_rejections_win_for_evil():
    match = Match.loads(record(f"{FIVE} servant"))
    for leader in NAMES[:5]:
        assert match.to_move == (leader,)
        match = voted(match, [0, 1], in_favour=3)
    assert match.winners == ("Yellow", "Purple")


def test_a_good_player_cannot_fail():
    match = voted(Match.loads(record(FIVE)), [0, 4], in_favour=3)
    given(match).when("Red", "quest fail").then_refused("avalon/loyalty").when("Purple", "quest fail").then(
        ...
    )


@pytest.mark.parametrize(
    ("roles", "fails", "is_over"), [(FIVE, 1, True), (SEVEN, 1, False), (SEVEN, 2, True)]
)
def test_the_fourth_quest_takes_two_fails_with_seven_players(roles, fails, is_over):
    assert after_quests(Match.loads(record(roles)), 1, 1, 0, fails).over == is_over


@pytest.mark.parametrize(("target", "winners"), [("Red", NAMES[3:5]), ("Blue", NAMES[:3])])
@pytest.mark.parametrize("evil", ["morgana assassin", "morgana mordred", "oberon morgana"])
def test_after_three_successes_the_assassin_decides_the_game(evil, target, winners):
    match = after_quests(Match.loads(record(f"merlin percival servant {evil}")), 0, 0, 0)
    assert match.view(None).to_move == ("Purple",)
    assert list(match.play("Purple", f"assassinate {target}").winners) == winners


def test_without_merlin_three_successes_win_at_once():
    match = after_quests(Match.loads(record("servant servant servant minion minion")), 0, 0, 0)
    assert list(match.winners) == NAMES[:3]


@pytest.mark.parametrize("seed", range(30))
def test_a_view_holds_exactly_what_its_role_is_told(seed):
    match = any_deal(seed)
    roles = roles_of(match.state)
    for seat, name in [*enumerate(match.players), (None, None)]:
        view = match.view(name)
        events = lines_of(view)[1]["events"]
        own = [role if each == seat else None for each, role in enumerate(roles)]
        assert [event["role"] for event in events[: len(roles)]] == roles_of(view.state) == own
        told = [([seat], shown_to(seat, roles))] if name and roles[seat] in SHOWN else []
        assert [
            (e["to"], e["seats"]) for e in events[len(roles) :] if e["to"] or e["seats"] is not None
        ] == told
        assert Match.loads(view.dumps()).state == view.state
        assert told_in(Match.loads(to_record(view))) == told


def test_a_servant_cannot_tell_two_deals_apart():
    first, second = (
        after_quests(Match.loads(record(roles)), 0, 1).view("Green")
        for roles in (FIVE, "percival assassin servant merlin morgana")
    )
    assert first.dumps() == second.dumps()
    assert explain(first, 0).consequences[-1].seen_by == ("a secret group",)


def test_a_deal_that_could_not_be_played_does_not_show_who_was_told():
    halted = validate(record(FIVE.replace("servant", "merlin"), "Red sees Yellow Purple")).whole
    assert b"peek" in halted.view("Red").dumps()
    assert b"peek" not in halted.view("Green").dumps()


def test_what_a_record_says_that_merlin_sees_is_judged():
    assert validate(record(FIVE, "Red sees Yellow Purple")).ok
    assert [each.line for each in validate(record(FIVE, "Red sees Blue Purple")).findings] == [9]


def test_players_may_be_named_after_roles():
    players = ["Merlin", "Morgana", "Approve", "None", "Dark Red"]
    match = play_out(
        Match.new("avalon", players, seed="names"), [random_bot] * 5, seed="names", max_moves=400
    )
    for view in map(match.view, players):
        assert Match.loads(to_record(view)).state == view.state


@pytest.mark.parametrize("seed", range(8))
def test_a_bots_guesses_keep_to_what_its_role_was_told(seed):
    match = any_deal(seed)
    roles = roles_of(match.state)
    for seat, name in enumerate(match.players):
        another = worlds_of(match.view(name), Random(seed))
        for guessed in (roles_of(another()) for _ in range(2)):
            assert (guessed[seat], shown_to(seat, guessed)) == (roles[seat], shown_to(seat, roles))


def test_a_bots_guesses_put_an_evil_player_on_a_quest_that_failed():
    another = worlds_of(after_quests(Match.loads(record(FIVE)), 1).view("Green"), Random(0))
    assert all(EVIL & {*roles_of(another())[3:]} for _ in range(30))


@pytest.mark.parametrize("seed", range(20))
def test_the_search_bot_as_assassin_never_names_a_player_it_knows_to_be_evil(seed):
    match = after_quests(any_deal(seed, merlin="yes"), 0, 0, 0)
    move = search_bot(playouts=10)(match.view(match.turn), Random(seed))
    assert roles_of(match.state)[move.target] not in SPIES


def site_log(green_succeeds=True, state="EVIL_WIN", proposer="Green"):
    """Green leads first. Three quests succeed, and Mordred finds Merlin."""
    roles = ["MERLIN", "LOYAL FOLLOWER", "PERCIVAL", "MORGANA", "MORDRED"]
    teams = [["Green", "Red"], ["Red", "Blue", "Yellow"], ["Blue", "Red"]]
    missions = [
        {
            "state": "SUCCESS",
            "numFails": 0,
            "proposals": [{"proposer": leader, "team": team, "votes": NAMES[:3], "state": "APPROVED"}],
        }
        for leader, team in zip([proposer, "Yellow", "Purple"], teams, strict=True)
    ]
    outcome = {
        "state": state,
        "roles": [
            {"name": n, "role": r, "assassin": r == "MORDRED"} for n, r in zip(NAMES, roles, strict=False)
        ],
        "votes": [{name: name != "Green" or green_succeeds for name in team} for team in teams],
        "assassinated": "Red",
    }
    return json.dumps({"players": [{"name": n} for n in NAMES[:5]], "missions": missions, "outcome": outcome})


def test_once_the_package_is_installed_the_command_judges_the_sites_logs(tmp_path):
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", tmp_path / "site"]
    subprocess.run([*install, ROOT / "docs/avalon"], check=True)
    games = [
        site_log(),
        site_log(False),
        site_log(state="GOOD_WIN"),
        site_log(proposer="Grey"),
        "{}",
        site_log()[:50],
    ]
    (tmp_path / "games.avalon").write_text("\n".join(games), encoding="utf-8-sig")
    done = run("validate", "--json", tmp_path / "games.avalon", env={"PYTHONPATH": str(tmp_path / "site")})
    valid, *others = map(json.loads, done.stdout.splitlines())
    assert (valid["verdict"], valid["winners"]) == ("valid", ["Yellow", "Purple"])
    findings = [report["findings"][0] for report in others]
    assert [(each["line"], each["rule"], each.get("player")) for each in findings] == [
        (2, "avalon/loyalty", "Green"),
        (3, "core/result", None),
        *((line, "file/unreadable", None) for line in (4, 5, 6)),
    ]
