"""The example app in Chromium. Every test also fails on a script's error, a dialog or a request elsewhere."""

import json
import random
import time
from collections import Counter

import pytest
from playwright.sync_api import expect

from eventcore import Match, open_store, register, validate
from eventcore.bots import random_bot, search_bot
from eventcore.pages import moves
from tests.app.browsing import AXE, PHONE, Visitor
from tests.app.serving import serving
from tests.chromium import chromium
from tests.games.sealed_bids import GAME
from tests.support import GAMES, ROOT

pytestmark = pytest.mark.slow

MARKUP = ["</title><img src=x onerror=alert(1)>", "\"'><u id=u>$& ${x} &amp;"]
SCREEN = {"title", "position", "lines", "told", "prompt", "drawing", "picture", "moves", "seats"}
ON_A_PHONE = {"viewport": PHONE, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Besides our games, it has one installed that the app has never heard of."""
    folder = tmp_path_factory.mktemp("app")
    (listed := folder / "bids-1.dist-info").mkdir()
    (listed / "METADATA").write_text("Metadata-Version: 2.1\nName: bids\nVersion: 1\n")
    (listed / "entry_points.txt").write_text(f"[eventcore.games]\n{GAME.id} = tests.games.sealed_bids:GAME\n")
    with serving(folder, PYTHONPATH=f"{folder}:{ROOT}") as server:
        yield server


@pytest.fixture
def store(server):
    with open_store(server.address) as store:
        yield store


@pytest.fixture
def visitor(browser, server):
    visitors = []

    def arrive(name, **device):
        visitors.append(Visitor(browser, server.url, name, **device))
        return visitors[-1]

    yield arrive
    for each in visitors:
        each.context.close()
    assert [trouble for each in visitors for trouble in each.trouble] == []


def against_a_bot(red, **settings):
    red.open_table(**settings)
    red.button("Add a bot").click()
    expect(red.slot("status")).to_have_text("Your turn")
    return red.table


def view_of(host, store):
    return (match := store.load(host.table)).view(match.players[0])


def after_the_bots(store, table):
    deadline = time.monotonic() + 30
    while (match := store.load(table)).turn in match.meta["bots"]:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return match


def assert_heard_only_its_view(visitor, match, player, names):
    """Each answer has no seed, and all that it says of cards is what the view of that version says."""
    seed, view = json.loads(match.dumps().splitlines()[0])["seed"], match.view(player)
    lines, versions = set(view.dumps().decode().splitlines()), set()
    for path, text in visitor.heard:
        assert seed not in text
        if (
            not path.startswith("/tables/")
            or not text.startswith("{")
            or "detail" in (answer := json.loads(text))
        ):
            continue
        then = view.at(answer.get("position", answer)["version"])
        if "position" not in answer:
            assert answer["standings"] == then.to_json()["standings"]
            continue
        versions.add(then.version)
        assert answer.keys() == {*SCREEN, "seconds_left", "may_resign"}
        assert (answer["prompt"], answer["picture"]) == (then.prompt(names=names), "")
        assert answer["position"] == then.to_json()
        assert answer["moves"] == json.loads(json.dumps(moves.legal(then, player)))
        assert answer["drawing"] == then.drawing(names=names, last_move=True)
        assert set(answer["lines"].splitlines()) <= lines
        assert all(told["text"] == view.narrate(told["n"], names=names) for told in answer["told"])
        for seat in answer["seats"]:
            assert seat["player"] == player or set(seat["facts"]["hand"].split()) <= {"?", "none"}
    assert match.version in versions
    assert len(versions) > 5


@pytest.mark.parametrize("game", GAMES)
def test_two_players_and_a_bot_finish_a_game_by_clicks_across_a_reload_and_a_restart(
    visitor, server, store, game
):
    red, blue, rng = visitor("Red"), visitor("Blue", **ON_A_PHONE), random.Random(0)
    red.listen()
    blue.listen()
    blue.join(red.open_table(game, seats=3)[0])
    expect(red.slot("chairs")).to_contain_text("Blue")
    red.button("Add a bot").click()
    red.wait_for(0)
    table, made = red.table, Counter()
    while not (match := after_the_bots(store, table)).over:
        if game == "talent-show" and made.total() == 12:
            # A judge spares the test the long middle of the game, and the pages must follow that too.
            for player in match.players:
                match = store.append_ruling(table, "set", player, facts={"points": 42}, by="Judge")
        mover, bot = [(red, search_bot(playouts=20)), (blue, random_bot)][match.players.index(match.turn)]
        move = bot(view := match.view(match.turn), rng)
        if made.total() == 3:
            mover.page.reload()
        mover.wait_for(match.version)
        if restart := made.total() == 5:
            server.kill()
        made[mover.move(view, move)] += 1
        if restart:
            expect(mover.page.locator("#connection")).to_have_text("Reconnecting\u2026")
            server.start()
        mover.wait_for(match.version + 1)
        assert store.load(table).entry(match.version + 1).move == move
    assert made.total() > 5
    assert made["drawing"] >= 3

    report = validate(store.dumps(table))
    signed = [entry.n for entry in match.entries() if entry.signature]
    assert (report.verdict, len(report.keys), len(signed)) == ("valid", 2, made.total())
    assert signed == [entry.n for entry in match.entries() if entry.seat in (0, 1)]
    names = dict(zip(match.players, ("Red", "Blue", "Bot 3"), strict=True))
    for player, each in zip(match.players, (red, blue), strict=False):
        expect(each.slot("status")).to_contain_text("You won" if player in match.winners else " won")
        expect(each.page.locator("#connection")).to_be_empty()
        assert each.receipt() == match.view(player).dumps()
        assert_heard_only_its_view(each, match, player, names)


def test_a_log_that_a_browser_signed_is_caught_once_a_signature_is_swapped(visitor, store):
    red = visitor("Red")
    table = against_a_bot(red)
    red.move(view_of(red, store))
    red.wait_for(2)
    red.button("Resign").click()
    red.button("Yes, resign").click()
    expect(red.slot("status")).to_have_text("Bot 2 won")
    match, receipt = store.load(table), red.receipt()
    assert validate(match.dumps(), against=Match.loads(receipt)).verdict == "valid"
    move, resignation = (match.entry(n).signature.encode() for n in (1, 3))
    [finding] = validate(receipt.replace(move, resignation)).findings
    assert (finding.rule, finding.entry) == ("log/signature", 1)


def test_a_game_is_opened_played_and_resigned_by_keyboard(visitor, store):
    red = visitor("Red")
    keys, focused = red.page.keyboard, red.page.locator(":focus")

    def press(target):
        target.wait_for()
        for _ in range(40):
            keys.press("Tab")
            if target.and_(focused).count():
                return keys.press("Enter")
        pytest.fail(f"Tab never reaches {target}.")

    red.page.goto(red.url)
    red.page.get_by_label("Your name").wait_for()
    for key in ("Tab", "Tab", *"Red", "Enter"):
        keys.press(key)
    press(red.button("Add a bot"))
    press(red.page.locator(".move").first)
    red.wait_for(2)
    keys.press("Tab")
    expect(red.page.locator(".move").first).to_be_focused()
    press(red.button("Resign"))
    press(red.button("Yes, resign"))
    expect(red.slot("status")).to_have_text("Bot 2 won")
    press(red.page.get_by_role("link", name="Lobby"))
    expect(red.slot("finished")).to_contain_text("Bot 2 won")


def test_one_tap_alone_makes_no_move(visitor, store):
    red = visitor("Red", **ON_A_PHONE)
    table = against_a_bot(red, game="talent-show")
    red.page.locator(".open").first.tap()
    expect(red.page.locator(".move")).to_have_count(1)
    card = red.page.locator(".picked").get_attribute("data-card")
    assert store.load(table).version == 0
    red.page.locator(".picked").tap()
    red.wait_for(1)
    assert store.load(table).entry(1).move.card == card


def test_the_second_click_of_a_double_click_makes_no_move_and_the_table_links_to_the_rules(visitor, store):
    red = visitor("Red")
    table = against_a_bot(red, game="talent-show")
    for target in (".move", ".open"):
        red.page.locator(target).first.dispatch_event("click", {"detail": 2})
    red.button("Resign").click()
    red.button("Yes, resign").click()
    expect(red.slot("status")).to_have_text("Bot 2 won")
    assert store.load(table).entry(1).leaves
    with red.context.expect_page() as rules:
        red.page.get_by_role("link", name="Rules").click()
    expect(rules.value.locator("h1")).to_have_text("The rules of Peanuts Talent Show!")


@pytest.mark.parametrize("swap", ["key", "past"])
def test_nothing_is_signed_in_a_game_that_the_host_has_changed(visitor, store, swap):
    red = visitor("Red")
    match = store.load(table := against_a_bot(red))
    if swap == "key":
        red.page.goto(red.url)
        red.page.evaluate(
            "table => import('/static/storage.js').then(s => s.keep(`receipt ${table}`, []))", table
        )
        kept = match = Match.new(
            "peng", match.players, meta=match.meta, keys={match.players[0]: "5866" + "66" * 30}
        )
        store.restore(table, match.dumps(), expected_version=0)
        red.slot("myTurn").get_by_role("link").click()
    else:
        red.move(view_of(red, store))
        red.wait_for(2)
        kept = store.load(table)
        store.restore(table, match.dumps(), expected_version=2)
    expect(red.slot("problem")).to_contain_text(
        "your key" if swap == "key" else "differently from your receipt"
    )
    expect(red.page.locator(".move, .open")).to_have_count(0)
    expect(red.button("Resign")).to_be_hidden()
    assert red.receipt() == kept.view(match.players[0]).dumps()


def test_a_stale_move_is_not_made_but_a_stale_resignation_is_signed_again(visitor, store):
    red = visitor("Red")
    table = against_a_bot(red)

    def overtake(route):
        store.append_ruling(table, "note", 0, by="Judge", reason="Comes first")
        route.continue_()

    for path in ("**/moves", "**/resignations"):
        red.page.route(path, overtake, times=1)
    red.page.locator(".move").first.click()
    expect(red.slot("problem")).to_contain_text("was not made")
    red.button("Resign").click()
    red.button("Yes, resign").click()
    expect(red.slot("status")).to_have_text("Bot 2 won")
    assert [entry.leaves for entry in store.load(table).entries() if entry.seat == 0] == [True]


def test_resigning_is_not_offered_at_bridge(visitor):
    red = visitor("Red")
    red.open_table("bridge", seats=4)
    for left in (2, 1, 0):
        red.button("Add a bot").first.click()
        expect(red.button("Add a bot")).to_have_count(left)
    expect(red.slot("status")).to_have_text("Your turn")
    expect(red.button("Resign")).to_be_hidden()


def test_the_receipt_outlives_a_game_that_the_host_deletes(visitor, store):
    red = visitor("Red")
    against_a_bot(red)
    view = view_of(red, store)
    store.delete(red.table)
    expect(red.slot("why")).to_have_text("There is no such table.")
    assert red.receipt() == view.dumps()


@pytest.mark.skipif(
    not AXE.exists(), reason="axe-core is missing: npm install --prefix tests --no-package-lock"
)
def test_each_page_is_accessible_fits_and_shows_markup_as_text(visitor, store):
    red, blue = visitor(MARKUP[0]), visitor(MARKUP[1], **ON_A_PHONE)

    def check(each, text):
        expect(each.page.locator("main")).to_contain_text(text)
        expect(each.page.locator("main img, u")).to_have_count(0)
        assert each.page.evaluate("document.documentElement.scrollWidth") == each.page.viewport_size["width"]
        assert each.violations() == []

    [link] = red.open_table(clock=300)
    check(red, MARKUP[0])
    blue.page.goto(link)
    check(blue, f"{MARKUP[0]} invites you")
    blue.join(link)
    check(red, "Your turn")
    expect(red.slot("clock")).to_contain_text(":")
    red.move(view_of(red, store))
    check(blue, "Your turn")
    for part in ("board", "moves"):
        expect(blue.slot(part)).to_be_in_viewport(ratio=1)
    blue.page.get_by_role("link", name="Game room").click()
    check(blue, f"My turnPeng!{MARKUP[0]} and {MARKUP[1]}")

    red.context.grant_permissions(["clipboard-read", "clipboard-write"])
    red.button("Spectator's link").click()
    blue.page.goto(red.page.evaluate("navigator.clipboard.readText()"))
    expect(blue.slot("whose")).to_have_text("You are watching")
    expect(blue.page.locator("[data-pile=hand], .move")).to_have_count(0)
    red.button("Resign").click()
    check(red, "Resign this game?")
    red.button("Yes, resign").click()
    check(blue, f"{MARKUP[1]} won")

    with blue.page.expect_response("**/replay") as replay:
        blue.page.get_by_role("link", name="Watch the replay").click()
    match = store.load(red.table)
    assert json.loads(match.dumps().splitlines()[0])["seed"] not in replay.value.text()
    expect(blue.page.locator("#moves li").first).to_be_attached()
    blue.page.keyboard.press("End")
    expect(blue.page.locator("main")).to_contain_text(f"{MARKUP[0]} leaves the game")
    expect(blue.page.locator("[data-pile=hand], main img, u")).to_have_count(0)


def test_a_game_that_the_app_has_never_heard_of_is_played_with_buttons(visitor, store):
    register(GAME)
    red = visitor("Red")
    table = against_a_bot(red, game=GAME.id)
    while not (match := after_the_bots(store, table)).over:
        assert red.move(match.view(match.players[0])) == "button"
        red.wait_for(match.version + 1)
    expect(red.slot("standings")).to_be_visible()
    assert validate(match, against=Match.loads(red.receipt())).verdict == "valid"
