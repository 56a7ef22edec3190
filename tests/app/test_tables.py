"""The example server's routes for any client, with two processes on one PostgreSQL."""

import random
import re
import time
from contextlib import ExitStack, suppress

import pytest

from eventcore import Match, open_store, validate
from tests.app.serving import Person, httpx, seated, serving
from tests.postgres import PASSWORD, cluster

PLAYERS = ["Red", "Blue", "Green"]


@pytest.fixture(scope="module")
def database():
    return cluster().new_store()


@pytest.fixture(scope="module")
def with_rooms(database, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("rooms"), database) as server:
        yield server


@pytest.fixture(scope="module")
def servers(database, with_rooms, tmp_path_factory):
    """Two clients. The first one's server is asked only for tables, for which the store must be enough."""
    with serving(tmp_path_factory.mktemp("tables"), database) as server:
        yield server.client, with_rooms.client
    assert not (server.folder / "rooms.db").exists()


def new_table(client):
    """The table's path, and the headers of each seat."""
    made = client.post("/tables", json={"game": "peng", "players": PLAYERS})
    assert made.status_code == 201
    tokens = made.json()["tokens"]
    return f"/tables/{made.json()['table']}", {
        name: {"Authorization": f"Bearer {tokens[name]}"} for name in tokens
    }


def first_move(client, table, seats):
    move = client.get(table, headers=seats["Red"]).json()["legal_moves"][0]
    return {"move": move, "expected_version": 0, "request_id": "first"}


def events(response):
    """The data of each server-sent event."""
    data = []
    for line in response.iter_lines():
        if line.startswith("data: "):
            data.append(line.removeprefix("data: ") + "\n")
        elif not line and data:
            yield "".join(data)
            data = []


def test_two_servers_play_a_whole_game_and_tell_each_seat_only_its_view(servers, database):
    rng, (table, seats), answers = random.Random(0), new_table(servers[0]), []
    with ExitStack() as open_streams:
        streams = {
            name: events(
                open_streams.enter_context(
                    servers[seat % 2].stream("GET", f"{table}/stream", headers=seats[name])
                )
            )
            for seat, name in enumerate(PLAYERS)
        }
        streamed = {name: next(stream) for name, stream in streams.items()}
        view = Match.loads(streamed["Red"])
        while not view.over:
            headers = seats[view.turn]
            answers.append(rng.choice(servers).get(table, headers=headers))
            move = rng.choice(answers[-1].json()["legal_moves"])
            body = {"move": move, "expected_version": view.version, "request_id": f"request-{view.version}"}
            # Every move is sent to both servers, as by a client that heard nothing from the first.
            answers += [
                each.post(f"{table}/moves", headers=headers, json=body) for each in rng.sample(servers, 2)
            ]
            assert (answers[-1].status_code, answers[-1].json()) == (200, answers[-2].json())
            entries = {name: next(stream) for name, stream in streams.items()}
            streamed = {name: streamed[name] + entries[name] for name in PLAYERS}
            view = view.extend(entries["Red"])

    with open_store(database) as store:
        match = store.load(table.removeprefix("/tables/"))
    assert (validate(match.dumps()).verdict, match.over, match.version) == ("valid", True, len(answers) // 3)
    assert streamed == {name: match.view(name).dumps().decode() for name in PLAYERS}
    for answer in map(httpx.Response.json, answers):
        for name, facts in answer["standings"].items():
            hand = match.at(answer["version"]).standings()[name]["hand"]
            assert facts["hand"] == (list(hand) if name == answer["player"] else [None] * len(hand))
    seed = re.search(r'"seed":"(\w+)"', match.dumps().decode())[1]
    for text in [*streamed.values(), *(answer.text for answer in answers)]:
        assert seed not in text
        assert "request-" not in text


def test_a_wrong_token_gets_nothing_and_changes_nothing(servers):
    client = servers[0]
    (table, seats), (_, elsewhere) = new_table(client), new_table(client)
    with client.stream("GET", f"{table}/stream", headers=seats["Blue"]) as stream:
        digest = Match.loads(next(events(stream))).meta["token_digests"][0]
    wrong = [{}, elsewhere["Red"], *({"Authorization": f"Bearer {token}"} for token in ("guess", digest))]
    tries = [
        *((table, headers) for headers in wrong),
        *((f"/tables/{id}", seats["Red"]) for id in ("none", "x" * 99)),
    ]
    move = first_move(client, table, seats)
    for path, headers in tries:
        for answer in (
            client.get(path, headers=headers),
            client.get(f"{path}/stream", headers=headers),
            client.post(f"{path}/moves", headers=headers, json=move),
        ):
            assert (answer.status_code, answer.json()) == (
                401,
                {"detail": "That token has no seat at that table."},
            )
    assert client.get(table, headers=seats["Red"]).json()["version"] == 0


@pytest.mark.parametrize("scheme", ["bearer ", "BEARER ", "Bearer  ", ""])
def test_the_scheme_is_taken_in_any_case(servers, scheme):
    table, seats = new_table(servers[0])
    headers = {"Authorization": seats["Blue"]["Authorization"].replace("Bearer ", scheme)}
    assert servers[0].get(table, headers=headers).json()["player"] == "Blue"


def test_a_refusal_says_why(servers):
    client = servers[0]
    table, seats = new_table(client)
    move = first_move(client, table, seats)
    early = client.post(f"{table}/moves", headers=seats["Blue"], json=move)
    assert (early.status_code, early.json()["rule"], early.json()["allowed"]) == (422, "core/turn-order", [])
    for change, status in [({"expected_version": 4}, 409), ({"move": "dance"}, 422), ({"move": 7}, 422)]:
        assert client.post(f"{table}/moves", headers=seats["Red"], json=move | change).status_code == status
    for body in ['{"game":"chess","players":["Red"]}', '{"game":"peng","players":["Red","\\ud800"]}', "{"]:
        assert (
            client.post("/tables", content=body, headers={"Content-Type": "application/json"}).status_code
            == 422
        )


def test_a_stream_resumes_on_the_other_server(servers):
    table, seats = new_table(servers[0])
    with servers[0].stream("GET", f"{table}/stream", headers=seats["Blue"]) as stream:
        view = Match.loads(next(events(stream)))
    servers[0].post(f"{table}/moves", headers=seats["Red"], json=first_move(servers[0], table, seats))
    with servers[1].stream(
        "GET", f"{table}/stream", headers=seats["Blue"] | {"Last-Event-ID": "0"}
    ) as stream:
        assert view.extend(next(events(stream))).version == 1


def test_the_size_of_a_request_is_limited(servers):
    assert servers[0].post("/tables", json={"game": "x" * 5000, "players": PLAYERS}).status_code == 413
    assert servers[0].post("/tables", content=iter([b"{}"])).status_code == 411


def test_an_outage_is_a_503_and_the_same_request_works_afterwards(servers):
    table, seats = new_table(servers[0])
    request = {"headers": seats["Red"], "json": first_move(servers[0], table, seats)}
    cluster().crash()
    try:
        answer = servers[0].post(f"{table}/moves", **request)
    finally:
        cluster().start()
    assert answer.status_code == 503
    assert PASSWORD not in answer.text
    assert servers[0].post(f"{table}/moves", **request).json()["version"] == 1


def test_a_store_that_stalls_is_a_503_before_the_client_gives_up(servers):
    table, seats = new_table(servers[0])

    def answer_within_9_seconds():
        with suppress(httpx.TimeoutException):
            return servers[0].get(table, headers=seats["Red"], timeout=9).status_code

    # A busy machine may miss a try. A server that waits for a store's usual 10 seconds misses them all.
    with cluster().stalled():
        assert 503 in (answer_within_9_seconds() for _ in range(6))
    assert servers[0].get(table, headers=seats["Red"]).status_code == 200


@pytest.mark.slow
def test_nobody_loses_time_on_the_clock_while_the_store_is_down(with_rooms):
    red = Person(with_rooms, "Red")
    screen = f"/tables/{seated(red, None, clock=600)}/screen"

    def gets_back_time_after(outage):
        with cluster().down():
            down = time.time()
            assert red.get(screen).status_code == 503
            time.sleep(outage)
        asked = time.time()
        return red.get(screen).json()["seconds_left"] > 600 - (asked - down) + 1.1

    # A busy machine may need a longer outage to notice one. A clock that runs on fails at every length.
    assert any(map(gets_back_time_after, (4, 16, 64)))
