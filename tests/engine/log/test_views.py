import hashlib
import json
import pickle
import random
import traceback

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from eventcore import EventcoreError, InvalidLog, Match, UsageError, explain, find_game, to_record, validate
from eventcore.game import Reducers
from eventcore.testing import registered
from tests.disputes import ALL_GAMES, OPEN_HANDS, played, steps, whole
from tests.games.small import sealed_bids
from tests.support import COLOURS, lines_of, random_game, reachable, rehashed

SEED = "a-seed-that-nobody-may-see"


def without_hashes(view):
    """A view's lines but for the hashes, of which the commitment is one."""
    return [{k: v for k, v in line.items() if k not in ("hash", "commitment")} for line in lines_of(view)]


def refusals(match):
    """What every move that the game has is answered with, for every player. Nothing is for one alone."""
    moves = match.game.all_moves(match.state) if match.game.all_moves else match.legal_moves()
    checked = (match.check(player, move) for player in match.players for move in moves)
    return [refusal and (refusal.rule, refusal.message, refusal.facts) for refusal in checked]


def experience(match, viewer):
    view = match.view(viewer)
    return {
        "lines": without_hashes(view),
        "standings": view.standings(),
        "narration": [view.narrate(n) for n in range(view.version + 1)],
        "picture": (view.picture(), view.drawing(), repr(view)),
        "moves": [view.legal_moves(player) for player in view.players],
        "refusals": refusals(view),
        "record": to_record(view),
        "explanation": msgspec.structs.replace(explain(match, viewer=viewer, public=not viewer), before=None),
    }


def twin(match, viewer, rng):
    """A seedless copy of the match, and one in which a secret that the viewer never saw is different."""
    text = to_record(match)
    lines, others = text.split("\n"), [name for name in match.players if name != viewer]
    cards = match.state.cards.kinds
    for _ in range(300):
        changed, index = list(lines), rng.randrange(len(lines))
        said = lines[index].split()
        if said[1:2] == ["draws"] and said[0] in others:
            said[rng.randrange(2, len(said))] = rng.choice(cards)
        elif (
            said[2:3] == ["bid"]
            and said[1] in others
            and match.state.bid[match.players.index(said[1])] is not None
        ):
            if len(match.to_move) == 0 or match.state.giver is not None or index < len(lines) - 2:
                continue
            said[3] = str(rng.randrange(3))
        else:
            continue
        changed[index] = " ".join(said)
        report = validate("\n".join(changed).encode())
        if report.verdict == "valid" and report.match.standings() != match.standings():
            return Match.loads(text), report.match
    return None


@pytest.mark.parametrize("game", ["peng", "talent-show", "sealed-bids"])
def test_matches_that_differ_only_in_what_a_viewer_cannot_see_look_the_same(game):
    pairs = []

    @settings(max_examples=25)
    @given(
        st.integers(0, 10**6), st.integers(2, 4), st.integers(0, 40), st.sampled_from(["Red", "Blue", None])
    )
    def check(seed, players, moves, viewer):
        # In its last move, Sealed Bids counts every hand aloud.
        moves %= 3 * (players + 1) if game == "sealed-bids" else 41
        match = played(game, str(seed), players=players, moves=moves)
        if pair := twin(match, viewer, random.Random(seed)):
            pairs.append(pair)
            assert pair[0].dumps() != pair[1].dumps()
            assert pair[0].view(viewer).dumps() == pair[1].view(viewer).dumps()
            assert experience(pair[0], viewer) == experience(pair[1], viewer)
            for ours, theirs in zip(*map(refusals, pair), strict=True):
                if ours and theirs and ours[0] == theirs[0]:
                    assert ours == theirs

    check()
    assert len(pairs) >= 15


@pytest.mark.parametrize("game", ALL_GAMES)
@pytest.mark.parametrize("viewer", ["Red", None])
def test_other_seeds_that_show_a_viewer_the_same_give_the_same_view_hashes_apart(game, viewer):
    def told(event):
        hidden = getattr(event, "seat", None) != (0 if viewer else None)
        return None if hidden and type(event).__name__ in ("Dealt", "Drew") else event

    alike, twins = {}, 0
    for seed in range(400):
        match = Match.new(game, COLOURS[:3], seed=str(seed))
        match = match.play("Red", match.legal_moves()[0])
        seen = tuple(told(event) for entry in match.entries() for event in entry.events)
        first = alike.setdefault(seen, match)
        if first is not match and twins < 5:
            twins += 1
            assert first.view(viewer).dumps() != match.view(viewer).dumps()
            assert experience(first, viewer) == experience(match, viewer)
    assert twins >= 1


@pytest.mark.parametrize("game", ALL_GAMES)
def test_no_view_repr_or_error_holds_the_seed(game):
    match = played(game, SEED, moves=5)
    report, explanation = validate(match.dumps()), explain(match)
    # A traceback that lists local variables may show any of the engine's own objects.
    inside = [each for each in reachable(match) if type(each).__module__.startswith("eventcore.")]
    shown = [*map(repr, (*inside, report, explanation)), match._repr_html_(), to_record(match)]
    for viewer in (*match.players, None):
        view = match.view(viewer)
        assert not view.seeded
        shown += [view.dumps().decode(), str(pickle.dumps(view)), repr(view)]
    log = match.dumps()
    for attempt in (
        lambda: match.play("Nobody", "1"),
        lambda: match.play(match.turn, "nonsense"),
        lambda: match.play(next(p for p in match.players if p not in match.to_move), match.legal_moves()[0]),
        lambda: match.with_entropy(["a", "b", "c"]),
        lambda: match.with_ruling("stand", 1, by="Judge"),
        lambda: Match.new(game, ["Red"], seed=SEED),
        lambda: Match.loads(log.replace(b'"Red"', b'"Rod"')),
        lambda: Match.loads(log.replace(b'"seed":"', b'"seed":["').replace(b'see"', b'see"]')),
        lambda: Match.loads(log[: log.index(SEED.encode()) + len(SEED)]),
        lambda: Match.loads(log[1:]),
        lambda: Match.loads(log + log),
    ):
        with pytest.raises(EventcoreError) as caught:
            attempt()
        shown += [repr(caught.value), *traceback.format_exception(caught.value)]
    key = hashlib.sha256(f"eventcore/1 key {SEED}".encode()).hexdigest()
    assert [text for text in shown if SEED in text or key in text] == []


@pytest.mark.parametrize("game", ALL_GAMES)
@pytest.mark.parametrize("viewer", ["Blue", None])
def test_a_view_saves_loads_and_validates_like_any_log(game, viewer, tmp_path):
    match = played(game, moves=300)
    view = match.view(viewer)
    view.save(tmp_path / "view.jsonl.gz")
    for verify in (True, False):
        loaded = Match.load(tmp_path / "view.jsonl.gz", verify=verify)
        assert (loaded, loaded.standings(), loaded.viewer) == (view, view.standings(), viewer)
    assert validate(tmp_path / "view.jsonl.gz").verdict == "consistent"
    assert [line["hash"] for line in lines_of(view)] == [line["hash"] for line in lines_of(match)]
    assert (view.winners, view.commitment) == (match.winners, match.commitment)


def test_a_viewer_sees_their_own_hand_and_only_the_size_of_another():
    hands = {name: facts["hand"] for name, facts in whole(OPEN_HANDS).view("Blue").standings().items()}
    assert hands == {"Red": [None] * 3, "Blue": ["1", "2", "3"]}


def test_a_secret_that_two_share_is_in_their_views_alone():
    match = played("sealed-bids", moves=4)
    gift = match.entry(4)
    assert isinstance(gift.move, sealed_bids.Give)
    for seat, player in enumerate(match.players):
        seen = match.view(player).entry(4)
        card = gift.move.card if seat in (gift.seat, gift.move.to) else None
        assert (seen.move.card, seen.events[0].card) == (card, card)


def test_a_request_id_is_left_out_of_views():
    match = Match.new("peng", COLOURS[:2], seed="ids")
    match = match.play("Red", match.legal_moves()[0], request_id="private-token")
    assert b"private-token" not in match.view("Red").dumps()


def test_a_view_of_a_seedless_log_is_hashed_afresh():
    match = whole(OPEN_HANDS)
    assert {e.hash for e in match.entries()}.isdisjoint(e.hash for e in match.view("Blue").entries())
    assert "hashes" in validate(match.view("Blue").dumps()).checked


def test_a_view_cannot_be_played_on_or_show_more():
    view = played("peng", moves=3).view("Red")
    with pytest.raises(UsageError, match="cannot be played on"):
        view.play("Red", view.legal_moves()[0])
    with pytest.raises(UsageError, match="does not hold what Blue knows"):
        view.view("Blue")
    assert view.view(None).dumps() == played("peng", moves=3).view(None).dumps()


def test_branches_of_one_game_get_their_own_views():
    match = played("peng", moves=70)
    match.view("Red")
    trunk = match.at(min(match.version - 1, 20))
    for move in trunk.legal_moves():
        branch = trunk.play(trunk.turn, move)
        assert branch.view("Red").dumps() == Match.loads(branch.dumps()).view("Red").dumps()


@pytest.mark.parametrize("game", ALL_GAMES)
@pytest.mark.parametrize("verify", [True, False])
def test_a_client_extends_its_view_entry_by_entry(game, verify):
    matches = steps(game, "extend", moves=80)
    match = next(matches)
    client = Match.loads(match.view("Blue").dumps())
    for match in matches:
        client = client.extend(match.view("Blue").dumps(after=client.version), verify=verify)
        assert client.standings() == match.view("Blue").standings()
    match = match.with_ruling("rewind", 2, by="Judge")
    client = client.extend(match.view("Blue").entry(match.version), verify=verify)
    assert client.dumps() == match.view("Blue").dumps()
    assert client.standings() == match.at(2).view("Blue").standings()


@pytest.mark.parametrize("n", [3, 5])
def test_extend_refuses_a_repeat_or_a_gap(n):
    view = played("peng", moves=6).view("Red")
    with pytest.raises(InvalidLog, match="log/number"):
        view.at(3).extend(view.entry(n))


def test_extend_refuses_an_illegal_move():
    view = played("peng", moves=1).view(None)
    line = json.loads(view.entry(1).dumps()) | {"move": {"type": "walk", "card": "1", "to": "finish"}}
    with pytest.raises(InvalidLog, match="peng/distance"):
        view.at(0).extend(json.dumps(line))


def test_extending_a_long_view_folds_only_the_new_events():
    folded, pig = [], find_game("pig")
    counting = {
        kind: lambda state, event, reducer=reducer: folded.append(event) or reducer(state, event)
        for kind, reducer in pig.evolve.table.items()
    }
    match = Match.new(replace(pig, evolve=Reducers(counting)), COLOURS[:2], seed="long")
    for _ in range(700):
        match = (
            match.play(match.turn, "roll")
            if not match.state.pot
            else match.with_ruling("rewind", 0, by="Judge")
        )
    match = match.with_ruling("rewind", 0, by="Judge")
    match.view("Red")
    with registered(match.game):
        client = Match.loads(match.view("Red").dumps())
    folded.clear()
    match = match.play(match.turn, "roll")
    client = client.extend(match.view("Red").dumps(after=client.version))
    assert client.version == 702
    assert 0 < len(folded) <= 3 * len(match.entry(702).events)


def test_entropy_changes_the_deal_and_not_the_commitment():
    host = Match.new("peng", COLOURS, seed="fair")
    deals = [host.with_entropy([word, "b", "c", "d"]) for word in ("one", "two")]
    assert {match.commitment for match in deals} == {host.commitment}
    assert len({match.entry(0).events for match in (host, *deals)}) == 3
    assert deals[0] == Match.new("peng", COLOURS, seed="fair", entropy=["one", "b", "c", "d"])
    assert validate(deals[0].dumps()).verdict == "valid"


def test_no_player_can_cancel_anothers_entropy_by_where_the_strings_are_cut():
    deals = (
        Match.new("peng", COLOURS[:2], seed="fair", entropy=e).entry(0).events
        for e in (["ab", "c"], ["a", "bc"])
    )
    assert len(set(deals)) == 2


def test_entropy_is_one_string_a_player_given_once_before_play():
    host = Match.new("peng", COLOURS[:2], seed="fair")
    for match, entropy in (
        (host, ["only one"]),
        (host, "ab"),
        (host.with_entropy(["a", "b"]), ["c", "d"]),
        (host.play("Red", host.legal_moves()[0]), ["a", "b"]),
        (host.view("Red"), ["a", "b"]),
    ):
        with pytest.raises(EventcoreError, match=r"[Ee]ntropy"):
            match.with_entropy(entropy)


def test_a_view_halts_at_a_correction_that_only_fits_the_halted_log():
    match = random_game(players=2)
    *lines, correction = lines_of(
        match.at(match.version - 1).with_ruling("set", "Red", facts={"space": "1"}, by="J")
    )
    winning, held = lines_of(match)[-1], match.at(match.version - 1).standings()[match.winners[0]]["hand"]
    correction["n"] += 1
    winning["move"]["card"] = next(card for card in "123456" if card not in held)
    whole = validate(rehashed([*lines, winning, correction])).whole
    assert whole.view(None).version == whole.version == match.version + 1
