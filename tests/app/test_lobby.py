"""The example app's lobby, bots and clock, over HTTP."""

import signal
import sqlite3
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from eventcore import Match, open_store, validate
from tests.app.serving import Person, seated, serving


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("lobby")) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def people(server):
    return [Person(server, name) for name in ("Red", "Blue", "Green")]


def stored(server, table):
    with open_store(server.address, read_only=True) as store:
        return store.load(table)


def lists(person):
    return {
        name: [game["id"] for game in games] for name, games in person.get("/lobby").json().items() if games
    }


def test_a_game_moves_through_the_lists_of_its_own_players(people):
    red, blue, green = people
    room = red.open_room().json()
    table = room["id"]
    assert (lists(red), lists(blue)) == ({"waiting": [table]}, {})
    blue.join(room, 1)
    assert (lists(red), lists(blue)) == ({"my_turn": [table]}, {"running": [table]})
    red.move(table)
    assert (lists(red), lists(blue)) == ({"running": [table]}, {"my_turn": [table]})
    red.resign(table)
    assert (lists(red), lists(blue), lists(green)) == ({"finished": [table]}, {"finished": [table]}, {})
    assert red.get("/lobby").json()["finished"][0]["winners"] == ["Blue"]


def test_the_log_has_keys_and_pseudonyms_but_no_name_or_token(server, people):
    red, blue, _ = people
    match = stored(server, seated(red, blue))
    assert match.keys == dict(zip(match.players, (red.me["key"], blue.me["key"]), strict=True))
    for secret in ("Red", "Blue", red.headers["Authorization"].split()[1]):
        assert secret not in match.dumps().decode()


def test_an_invitation_is_for_one_seat_and_only_the_host_sees_it(people):
    red, blue, green = people
    room = red.open_room(3).json()
    assert blue.join(room, 2, invitation="a guess \u00e9").status_code == 403
    assert [blue.join(room, seat).status_code for seat in (2, 2, 1)] == [200, 200, 200]
    assert green.join(room, 2).status_code == 409
    for person in (blue, green):
        seats = person.get(f"/rooms/{room['id']}").json()["seats"]
        assert [(seat["name"], seat["invitation"]) for seat in seats] == [
            ("Red", None),
            (None, None),
            ("Blue", None),
        ]


def test_only_the_host_adds_a_bot_or_closes_a_table_and_only_before_the_game(server, people):
    red, blue, _ = people
    room = red.open_room(3).json()
    path = f"/rooms/{room['id']}"
    blue.join(room, 1)
    assert blue.post(f"{path}/bots", seat=2).status_code == 403
    assert [red.post(f"{path}/bots", seat=seat).status_code for seat in (1, 3, -1)] == [409, 422, 422]
    assert [server.client.delete(path, headers=each.headers).status_code for each in (blue, red)] == [
        403,
        200,
    ]
    assert (red.get(path).status_code, lists(blue)) == (404, {})
    assert server.client.delete(f"/rooms/{seated(red, blue)}", headers=red.headers).status_code == 409


@pytest.mark.parametrize(
    "fault",
    [{"name": " "}, {"name": "RED"}, {"name": "Bot 3"}, {"name": "a\nb"}, {"key": "00" * 32}, {"key": ""}],
)
def test_a_guest_who_could_not_play_is_refused_and_the_seat_stays_free(people, fault):
    red, blue, _ = people
    room = red.open_room(3).json()
    assert blue.join(room, 1, **fault).status_code == 422
    assert blue.join(room, 1).json()["seats"][1]["mine"]


@pytest.mark.parametrize("fault", [{"game": "chess"}, {"seats": 9}, {"options": {"a": "b"}}, {"clock": 0}])
def test_a_room_that_could_not_start_is_never_opened(people, fault):
    assert people[0].open_room(**fault).status_code == 422
    assert lists(people[0]) == {}


def test_the_lobby_needs_a_long_token(server):
    for headers in ({}, {"Authorization": "Bearer short"}):
        assert server.client.get("/lobby", headers=headers).status_code == 401


def test_a_move_needs_a_signature_that_is_true_and_fresh(server, people):
    red, blue, green = people
    table = seated(red, blue, green)
    view, path = red.view(table), f"/tables/{table}/moves"
    move = view.to_json()["legal_moves"][0]["move"]
    body = red.signed(view, move)
    for signature in (None, "zz", blue.signed(view, move)["signature"]):
        assert red.post(path, **body | {"signature": signature}).status_code == 422
    green.resign(table)
    assert red.post(path, **body | {"expected_version": 1}).status_code == 409
    assert stored(server, table).version == 1


@pytest.mark.parametrize("move", ["{}", '{"type": "\\ud800"}', '{"type": "pop", "\\ud800": 1}', "[]", "null"])
def test_what_is_no_move_is_refused(server, people, move):
    red = people[0]
    body = f'{{"move": {move}, "expected_version": 0, "request_id": "a"}}'
    headers = red.headers | {"Content-Type": "application/json"}
    assert (
        server.client.post(f"/tables/{seated(red, None)}/moves", content=body, headers=headers).status_code
        == 422
    )


def test_nobody_else_hears_of_a_refused_move(server, people):
    red, blue, stranger = people
    path = f"/tables/{(table := seated(red, blue))}"
    before = [each.get(f"{path}/screen").json() for each in (blue, stranger)]
    refusal = red.post(f"{path}/moves", **red.signed(red.view(table), "1 to finish")).json()
    assert refusal["rule"] in ("peng/hand", "peng/distance")
    assert [each.get(f"{path}/screen").json() for each in (blue, stranger)] == before
    assert refusal["detail"] not in server.log.read_text()


def test_whoever_has_no_seat_only_watches(server, people):
    red, _, stranger = people
    table = seated(red, None)
    assert stranger.view(table) == stored(server, table).view(None)
    assert (
        stranger.post(f"/tables/{table}/resignations", **red.signed(red.view(table), None)).status_code == 401
    )
    assert stranger.get(f"/tables/{table}/replay").status_code == 409


def test_a_table_that_no_lobby_opened_has_no_spectators(server):
    table = server.client.post("/tables", json={"game": "peng", "players": ["Red", "Blue"]}).json()["table"]
    assert [server.client.get(f"/tables/{table}/{page}").status_code for page in ("screen", "replay")] == [
        404
    ] * 2


@pytest.mark.slow
def test_the_clock_moves_twice_for_an_absent_player_and_then_resigns(server, people):
    red = people[0]
    red.wait_for(table := seated(red, None, clock=1), lambda position: position["over"])
    match = stored(server, table)
    mine = [(entry.by, entry.leaves) for entry in match.entries() if entry.seat == 0]
    assert mine == [("the clock", False), ("the clock", False), ("the clock", True)]
    assert (validate(match).verdict, match.winners) == ("valid", ("Bot 2",))


def test_a_screen_offers_resigning_only_to_a_player_who_is_still_there(people):
    red, blue, stranger = people
    table = seated(red, blue, None)
    blue.resign(table)
    offers = [each.get(f"/tables/{table}/screen").json()["may_resign"] for each in (red, blue, stranger)]
    assert offers == [True, False, False]


def test_nobody_resigns_at_bridge_so_the_clock_plays_on(server, people):
    red = people[0]
    table = seated(*people, Person(server, "Yellow"), game="bridge", clock=600)
    assert not red.get(f"/tables/{table}/screen").json()["may_resign"]
    refusal = red.resign(table)
    assert (refusal.status_code, refusal.json()["rule"]) == (422, "core/leaving")

    # The same table with a short clock, which has called twice for everybody.
    match = stored(server, table)
    match = Match.new("bridge", match.players, meta={**match.meta, "clock": 1})
    for call in ("1C", "1D", "1H", "1S", "2C", "2D", "2H", "2S"):
        match = match.play(match.turn, call, by="the clock")
    with open_store(server.address) as store:
        store.restore(table, match.dumps(), expected_version=0)
        third = next(store.follow(table, after=8, timeout=60, with_secrets=True))
        store.append_ruling(table, "abandon", by="Judge")
    assert (third.seat, third.by, third.leaves) == (0, "the clock", False)


def test_a_restart_is_quiet_wakes_the_bots_and_costs_nobody_time(tmp_path):
    with serving(tmp_path, EVENTCORE_BOT_PAUSE="600") as server:
        red = Person(server, "Red")
        with_bot, with_clock = seated(red, None), seated(red, None, clock=600)
        red.move(with_bot)
        with closing(HTTPConnection("127.0.0.1", server.port)) as waiting:
            waiting.request("GET", f"/tables/{with_clock}/screen?wait=true")
            # Once a later request is answered, the server has taken this one.
            red.get(f"/tables/{with_clock}/screen")
            time.sleep(1.5)  # The clock must have run, for the restart to give that time back.
            server.process.send_signal(signal.SIGINT)
            assert (waiting.getresponse().status, server.process.wait()) == (200, 0)
        assert "Traceback" not in server.log.read_text()
        killed, server.env["EVENTCORE_BOT_PAUSE"] = time.time(), "0"
        server.start()
        assert red.get(f"/tables/{with_clock}/screen").json()["seconds_left"] >= 600 - (time.time() - killed)
        assert red.wait_for(with_bot, lambda position: position["version"] == 2)["legal_moves"]


def test_a_room_that_filled_while_the_store_was_locked_begins_afterwards(server, people):
    red, blue, _ = people
    room = red.open_room().json()
    with closing(sqlite3.connect(server.folder / "games.db")) as database:
        database.execute("BEGIN IMMEDIATE")
        assert blue.join(room, 1).status_code == 503
    assert lists(red) == {"my_turn": [room["id"]]}
