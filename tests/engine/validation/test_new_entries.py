"""Positions, corrections, leavers, shared awards, gaps and misdraws survive every form of a game."""

import pickle

import jsonschema
import pytest

from eventcore import Match, diff, log_schema, open_store, to_csv, to_record
from tests.disputes import whole
from tests.stand_ins import explain, validate
from tests.support import lines_of, rehashed

PENG = "game: peng\nplayers: Red, Blue, Green\n"
SHOW = "game: talent-show\nplayers: Red, Blue, Green\n"
OLAF = "game: talent-show\nplayers: Red, Blue\n"
DEAL = "Red draws 3 4 pop\nBlue draws 1 2 5\nGreen draws 6 6 refill4\n"
RECORDS = {
    "position": (
        PENG + "position Red space 14\nposition Red balloon no\nRed draws 6 5 refill4\nRed 1\n",
        "consistent",
    ),
    "position with piles": (PENG + "position discard 1 pop\n" + DEAL + "Red 3\nRed draws 5\n", "valid"),
    "Olaf leads": (
        OLAF + "position Olaf meeple yes\nOlaf 7\nBlue 8\nRed 1+\nRed reveals none\n",
        "consistent",
    ),
    "no card": (SHOW + "position Red points 3\nBlue 5\nGreen 1+\n", "consistent"),
    "set": (PENG + DEAL + "Red 3\nRed draws 5\nruling set Red space 9 balloon no by Judge: so\n", "valid"),
    "leaving": (PENG + DEAL + "Blue leaves\nRed 3\nRed draws 5\nGreen resigns\n", "valid"),
    "leaving ends a round": (
        SHOW + "Red 5\nBlue 4\nGreen 2\nRed score\nBlue pass\nGreen leaves\nRed draws 1\n",
        "consistent",
    ),
    "leaving twice": (PENG + "Blue leaves\nRed 3\nBlue leaves\nGreen leaves\n", "illegal"),
    "shared award": (PENG + DEAL + "Red 3\nRed draws 5\nruling award Green and Red by Judge\n", "valid"),
    "gap": (PENG + "Red 3\nRed draws refill4\nBlue ?\nGreen 2\nRed 2 to 1\n", "consistent"),
    "gap with a reveal": (OLAF + "Red ?\nBlue 5\nBlue score\n", "consistent"),
    "gap that nothing fits": (
        SHOW + "Red 1\nBlue 2\nGreen 3\nGreen score\nRed remove ?\nBlue ?\n",
        "illegal",
    ),
    "passes": (OLAF + "passes: omitted\nRed 1\nOlaf 9\nBlue 1\nRed draws 5\nOlaf 8\nBlue 2\n", "consistent"),
    "card too many": (PENG + DEAL + "Red 3\nRed draws 5 refill3\nBlue 1\nBlue draws none\n", "illegal"),
    "card too few": (SHOW + "Red draws 1 2 none\nRed 5\nruling stand 0 by Judge\n", "consistent"),
    "misdraw at a gap": (PENG + "Red ?\nRed draws ? ?\nBlue 2\n", "illegal"),
    "pig": (
        "game: pig\nplayers: Red, Blue\nposition Red score 90\nRed roll\nRed reveals 4\n"
        "ruling set Blue score 7 by Judge\nBlue leaves\n",
        "valid",
    ),
    "sealed bids": (
        "game: sealed-bids\nplayers: Red, Blue\nposition Red coins 2\nRed bid ?\nBlue bid 1\n"
        "Red reveals 2\nRed give ? Blue\n",
        "consistent",
    ),
}
each_record = pytest.mark.parametrize(("record", "verdict"), RECORDS.values(), ids=RECORDS)


def outcome(source):
    report = validate(source.encode() if isinstance(source, str) else source)
    match = report.whole
    return (
        report.verdict,
        [(f.entry, f.rule, f.excused) for f in report.findings],
        match.winners,
        match.left,
        match.to_move,
    )


@each_record
def test_a_log_a_record_csv_and_a_pickle(record, verdict):
    match = whole(record)
    assert outcome(record)[0] == verdict
    for copy in (match.dumps(), to_record(match), to_csv(match)):
        assert outcome(copy) == outcome(record)
        assert whole(copy).dumps() == match.dumps()
    for copy in (pickle.loads(pickle.dumps(match)), Match.loads(match.dumps(), verify=False)):
        assert (copy.state, copy.left, copy.winners) == (match.state, match.left, match.winners)
    assert diff(match, record.encode(), with_secrets=True).same
    for line in lines_of(match):
        jsonschema.validate(line, log_schema(match.game))
    for n in range(match.version + 1):
        assert explain(match, n).text == match.narrate(n)
        assert match.at(n).state == Match.loads(match.at(n).dumps(), verify=False).state
        assert "<" not in match.at(n).picture()
        assert "1000" not in match.at(n).drawing() + match.at(n).picture()


@each_record
def test_a_view_has_the_same_faults_and_no_card_that_its_viewer_did_not_see(record, verdict):
    match = whole(record)
    for viewer in (None, *match.players):
        view = match.view(viewer)
        assert outcome(view.dumps())[1:] == outcome(record)[1:]
        assert outcome(to_record(view))[1:] == outcome(record)[1:] or match.game.id == "sealed-bids"
        for line in lines_of(view)[1:]:
            secrets = [e for e in line["events"] if e["type"] in ("dealt", "drew") and e["card"]]
            secrets += [o for o in line.get("as_noted", {}).get("outcomes", ()) if o["secret"] and o["value"]]
            assert {match.names[each["seat"]] for each in secrets} <= {viewer}


@each_record
@pytest.mark.parametrize("address", ["sqlite:///{}/games.db", "{}/games"])
def test_a_store(record, verdict, address, tmp_path):
    with open_store(address.format(tmp_path)) as store:
        store.create("t", whole(record))
    with open_store(address.format(tmp_path)) as store:
        assert outcome(store.dumps("t")) == outcome(record)
        assert store.load("t") == whole(record)


@each_record
def test_a_rewind_takes_it_all_back(record, verdict):
    match = whole(record)
    back = match.with_ruling("rewind", 0, by="Judge")
    for copy in (back, whole(back.dumps()), whole(to_record(back))):
        assert (copy.state, copy.left, copy.over) == (match.at(0).state, (), False)
    assert validate(back).ok


def forged(name, n, **members):
    lines = lines_of(whole(RECORDS[name][0]))
    lines[n + 1] = {key: value for key, value in (lines[n + 1] | members).items() if value is not None}
    return [(finding.entry, finding.rule) for finding in validate(rehashed(lines)).findings][:1]


def test_a_log_cannot_hide_a_misdraw_or_make_one_up():
    noted = lines_of(whole(RECORDS["card too many"][0]))[2]["as_noted"]
    assert forged("card too many", 1, as_noted={"move": None, "outcomes": noted["outcomes"]}) == [
        (1, "core/events")
    ]
    assert forged("set", 1, as_noted=noted | {"outcomes": noted["outcomes"][:1]}) == [(1, "core/events")]


def test_a_log_cannot_have_other_cards_than_it_says_were_noted():
    noted = lines_of(whole(RECORDS["card too many"][0]))[2]["as_noted"]
    assert forged("card too many", 1, as_noted=noted | {"outcomes": noted["outcomes"][::-1]}) == [
        (1, "core/events")
    ]
    lines = lines_of(whole(PENG + "Red 3\nRed draws none\n"))
    lines[2]["events"].append({"type": "drew", "seat": 0, "card": "1"})
    assert [finding.rule for finding in validate(rehashed(lines)).findings] == ["core/events"]


def test_without_the_cards_a_draw_is_left_out_only_where_that_was_noted():
    events = lines_of(whole(RECORDS["position"][0]))[2]["events"]
    assert forged("position", 1, events=events[:-1]) == [(1, "core/events")]


def test_a_log_with_a_leaving_after_the_end_is_illegal():
    lines = lines_of(whole(PENG + "Blue leaves\nGreen leaves\n"))
    again = {"n": 3, "seat": 0, "leaves": True, "events": []}
    assert [(each.line, each.rule) for each in validate(rehashed([*lines, again])).findings] == [
        (5, "core/game-over")
    ]


@pytest.mark.parametrize(
    "ruling",
    [
        {"type": "set", "seat": 0, "facts": {"space": 9}},
        {"type": "set", "seat": 7, "facts": {"space": "9"}},
        {"type": "set", "seat": 0, "facts": {"hand": "1"}},
        {"type": "award", "winners": [0]},
        {"type": "award", "winners": [0, 0]},
        {"type": "award", "winner": 2, "winners": [0, 1]},
        {"type": "abandon", "seat": 0},
        {"type": "abandon", "facts": {"space": "9"}},
        {"type": "set", "facts": {"space": "9"}},
    ],
)
def test_a_ruling_that_is_not_as_we_write_it_is_unreadable(ruling):
    assert forged("set", 2, ruling=ruling | {"by": "Judge", "reason": ""}) == [(2, "file/unreadable")]


def test_a_seeded_log_holds_nothing_assumed():
    match = Match.new("peng", ["Red", "Blue"], seed="s")
    lines = lines_of(match.play("Red", match.legal_moves()[0]))
    lines[2]["as_noted"] = {"move": "?", "outcomes": [], "assumed": True}
    assert validate(rehashed(lines)).verdict == "unreadable"


def test_following_without_verifying_passes_a_false_shows_that_is_taken_back():
    match = whole(PENG + DEAL + "Red 3\nRed draws 5\nRed shows 6\nruling rewind 0 by Judge\nRed 4\n")
    follower = match.at(0)
    for entry in match.entries(after=0):
        follower = follower.extend(entry, verify=False)
    assert (follower, follower.state) == (match, match.state)
