"""Checks that each everyday wording which a game lists is read as the move that it stands for."""

from collections.abc import Iterator
from itertools import islice, product

from eventcore._base import limits
from eventcore._base.text import quote, words
from eventcore._match.match import Match, log_of
from eventcore._records.lines import LineParser
from eventcore._records.parsed import Played
from eventcore._records.wordings import PART, SLOT, Wording, listed_wordings
from eventcore.testing._faults import Fault, blaming

_FILLINGS = 20_000
_EXAMPLES = 20


def check_verbs(match: Match) -> None:
    with blaming("verbs", "reading `verbs`"):
        wordings = list(listed_wordings(match.game.verbs))
    parser, values = LineParser(log_of(match).context), _values(match) if wordings else []
    for wording in wordings:
        examples = list(islice(_examples(wording, values, parser), _EXAMPLES))
        if not examples:
            raise Fault("verbs", f"no move is written like {quote(wording.notation)}.")
        if not any(_read(parser, said) == [meant] for said, meant in examples):
            said, meant = examples[0]
            raise Fault(
                "verbs", f"{quote(said)} is not read as {quote(meant)}. Another wording takes it first."
            )


def _values(match: Match) -> list[str]:
    """What may stand in a slot: names, numbers, and the words of the game's moves."""
    variant, every = log_of(match).context.variant, match.game.all_moves
    moves = islice(every(variant.initial), limits.LISTED_MOVES) if every else match.legal_moves()
    texts = [
        *match.names[1:],
        *map(match.format_move, moves),
        *(n for kind in variant.names.values() for n in kind),
    ]
    return list(dict.fromkeys((*(word for text in texts for word in words(text)), *"0123456789")))


def _examples(wording: Wording, values: list[str], parser: LineParser) -> Iterator[tuple[str, str]]:
    """The wording with all its parts, in their first spellings, and the notation that it stands for."""
    spelt = " ".join(part.partition("|")[0] for part in PART.findall(wording.text) if part not in "[]")
    for filling in islice(product(values, repeat=len(wording.slots)), _FILLINGS):
        slots = dict(zip(wording.slots, filling, strict=True))
        if parser.statements.is_move(0, words(meant := _filled(wording.notation, slots))):
            yield _filled(spelt, slots), meant


def _filled(text: str, slots: dict[str, str]) -> str:
    return " ".join(words(SLOT.sub(lambda slot: slots.get(slot[1], "1"), text)))


def _read(parser: LineParser, said: str) -> list[object]:
    return [isinstance(each.what, Played) and each.what.text for each in parser.parse(f"@1 {said}")]
