"""Writes a match as a typed record, or as a spreadsheet's rows that read back as one."""

import csv
import io
from collections.abc import Iterator
from itertools import groupby

import msgspec

from eventcore._components import own_components
from eventcore._judging import write_move
from eventcore._log.entries import AnyEntry, Claim, Outcome, Ruling, Shows
from eventcore._log.header import Frame
from eventcore._match import Match
from eventcore._records.cells import escape
from eventcore._records.heading import KEYS, field_of, misspelt_key
from eventcore._records.statements import KEYWORDS
from eventcore._text import SEPARATORS, spell, visible, words
from eventcore.game import Chance
from eventcore.game._messages import is_secret, outcome_of


def to_record(match: Match) -> str:
    """The match as a typed record, with every draw that it holds. A record has no seed and no hashes."""
    writer = _Writer(match._log.frame)
    lines = [*writer.title(), *(f"{key}: {', '.join(values)}" for key, values in writer.fields()), ""]
    for entry in match.entries():
        head = " ".join(writer.head(entry))
        lines += [f"{entry.n}. {head}"] if head else []
        lines += [f"    {line}" for line in (*writer.outcomes(entry), *writer.claims(entry))]
    return "\n".join(lines) + "\n"


def to_csv(match: Match) -> str:
    """The match as CSV: the header, a row of titles, then a row a move with its draws beside it."""
    writer = _Writer(match._log.frame)
    rows = [[line] for line in writer.title()] + [[f"{key}:", *values] for key, values in writer.fields()]
    rows.append(["No.", "Player", "Move", "Chance"])
    for entry in match.entries():
        outcomes = writer.outcomes(entry)
        if entry.n or outcomes:
            rows.append([str(entry.n), *(writer.head(entry) or ("", "")), *outcomes])
        rows += [["", claim] for claim in writer.claims(entry)]
    text = io.StringIO()
    # The apostrophe keeps a spreadsheet from taking text for a formula.
    csv.writer(text).writerows(
        [f"'{cell}" if cell[:1] in tuple("=+-@") else cell for cell in row] for row in rows
    )
    return text.getvalue()


def outcomes_of(entry: AnyEntry) -> list[Outcome]:
    """The outcomes of chance in an entry, as a record would have them."""
    if entry.written:
        return list(entry.written.outcomes)
    return [
        Outcome(
            event.seat, is_secret(type(event)), None if (value := outcome_of(event)) is None else str(value)
        )
        for event in entry.events
        if isinstance(event, Chance)
    ]


class _Writer:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._labels = [self._label(seat) for seat in range(len(frame.names))]

    def title(self) -> Iterator[str]:
        title = self._frame.header.meta.get("title")
        for line in title.split("\n")[:100] if isinstance(title, str) else ():
            like_a_header = field_of(line) or misspelt_key(line) or line.lower().startswith("sep=")
            yield escape(line, also="{" + (f":\uff1a={SEPARATORS}" if like_a_header else ""))

    def fields(self) -> Iterator[tuple[str, list[str]]]:
        frame = self._frame
        yield "game", [frame.game.id]
        yield "revision", [str(frame.game.revision)]
        yield "players", [escape(name, also=SEPARATORS) for name in frame.header.players]
        if frame.rulebook.options:
            yield "options", [f"{name}={value}" for name, value in sorted(frame.rulebook.options.items())]
        if frame.header.components != own_components(frame.game):
            inline = msgspec.json.encode(frame.header.components, order="sorted").decode()
            # With a space after each comma and colon, no string looks like a quoted cell.
            inline = msgspec.json.format(inline.replace("#", "\\u0023"), indent=0)
            yield "components", [inline]

    def head(self, entry: AnyEntry) -> tuple[str, ...]:
        """Who did what; nothing for the set-up."""
        if entry.ruling:
            return "ruling", self._ruling(entry.ruling)
        if entry.seat is None:
            return ()
        text = (
            write_move(self._frame, entry.move)
            if entry.move is not None
            else entry.written and entry.written.move
        )
        return self._labels[entry.seat], visible(text or "?")

    def outcomes(self, entry: AnyEntry) -> list[str]:
        return [
            f"{self._labels[seat]} {'draws' if secret else 'reveals'} {spell([o.value for o in group])}"
            for (seat, secret), group in groupby(outcomes_of(entry), key=lambda o: (o.seat, o.secret))
        ]

    def claims(self, entry: AnyEntry) -> list[str]:
        return [self._claim(claim) for claim in entry.claims]

    def _claim(self, claim: Claim) -> str:
        name = self._labels[claim.seat]
        if isinstance(claim, Shows):
            return f"{name} shows {spell(claim.cards)}"
        return f"check {name} {claim.fact} {spell(claim.value)}"

    def _ruling(self, ruling: Ruling) -> str:
        about = ruling.entry if ruling.winner is None else self._labels[ruling.winner]
        decision = ruling.kind if about is None else f"{ruling.kind} {about}"
        return f"{decision} by {escape(ruling.by, also=':')}: {escape(ruling.reason)}".rstrip()

    def _label(self, seat: int) -> str:
        """The seat's name, or its number where a line that began with the name could be misread."""
        name = self._frame.terms.label(seat)
        own = words(name)
        others = [words(other) for other in self._frame.names if other != name]
        risky = (
            any(other[:1] == own[:1] for other in others)
            or own[0].lstrip("(")[:1].isdigit()
            or not {*KEYWORDS, *KEYS, "by"}.isdisjoint(own)
            or any(c in name for c in SEPARATORS + '"')
        )
        return f"@{seat + 1}" if risky else name
