"""Changes a valid log as a forger would: the result is good JSON, and its hashes and commitment hold."""

import copy

from tests.support import as_bytes, lines_of, rehashed

VALUES = [
    *(None, True, False, -1, 0, 1, 2, 3, 4, 16, 50, 101, 1000, 2**53, [], {}, [None], ["1", "1", "1", "1"]),
    *("", "1", "20", "1+", "pop", "finish", "start", "public", "hand", "Olaf", "\x1b[2J", "{0}", "a\nb #"),
]
PARTS = [
    {"claims": [{"type": "shows", "seat": 1, "cards": ["1", "2"]}]},
    {"claims": [{"type": "check", "seat": 0, "fact": "hand", "value": [None, None, "3"]}]},
    {"claims": [{"type": "check", "seat": 2, "fact": "coins", "value": 3}]},
    {"written": {"move": "pop", "outcomes": [{"seat": 0, "secret": True, "value": "1"}]}, "events": []},
    {"written": {"move": None, "outcomes": []}, "events": []},
    {"time": "noon", "request_id": "a1"},
    {"viewer": 1, "seed": None},
    {"seed": None, "commitment": None},
]


def mutated(match, rng):
    lines = lines_of(match)
    for _ in range(rng.choice((1, 1, 2, 3))):
        rng.choice(_CHANGES)(lines, rng)
    if rng.random() < 0.9:
        for n, entry in enumerate(lines[1:]):
            entry["n"] = n
    try:
        return rehashed(lines)
    except (KeyError, TypeError):
        return as_bytes(lines)


def _places(value):
    """Each container inside the value, with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def _place(lines, rng):
    return rng.choice(list(_places(rng.choice(lines))) or [({"": 0}, "")])


def _set_a_value(lines, rng):
    holder, key = _place(lines, rng)
    holder[key] = copy.deepcopy(rng.choice(VALUES))


def _borrow_a_value(lines, rng):
    """From a place with the same key, so that the type is likely to be right."""
    holder, key = _place(lines, rng)
    alike = [other[key] for other, name in _places(lines) if name == key and type(other) is type(holder)]
    holder[key] = copy.deepcopy(rng.choice(alike or VALUES))


def _drop_a_value(lines, rng):
    holder, key = _place(lines, rng)
    del holder[key]


def _add_a_part(lines, rng):
    part = copy.deepcopy(rng.choice(PARTS))
    line = lines[0] if "seed" in part else rng.choice(lines)
    line.update(part)
    if "written" in part:
        line.pop("move", None)


def _add_a_ruling(lines, rng):
    kind = rng.choice(("note", "stand", "rewind", "award", "abandon"))
    about = {"award": {"winner": rng.randrange(4)}, "abandon": {}}.get(kind, {"entry": rng.randrange(8)})
    ruling = {"type": kind, **about, "by": "Judge", "reason": ""}
    lines.insert(rng.randint(1, len(lines)), {"n": 0, "ruling": ruling, "events": []})


def _move_an_item(lines, rng):
    """Drops, repeats or moves an entry, or an event from one entry to another."""
    events = [line["events"] for line in lines if isinstance(line.get("events"), list) and line["events"]]
    if events and rng.random() < 0.6:
        source, target, first = rng.choice(events), rng.choice(events), 0
    elif len(lines) > 2:
        source, target, first = lines, lines, 1
    else:
        return
    index, how = rng.randrange(first, len(source)), rng.choice(("drop", "repeat", "move"))
    item = copy.deepcopy(source[index]) if how == "repeat" else source.pop(index)
    if how != "drop":
        target.insert(rng.randint(first, len(target)), item)


_CHANGES = [
    *(_set_a_value, _borrow_a_value, _move_an_item) * 2,
    *(_drop_a_value, _add_a_part, _add_a_ruling),
]
