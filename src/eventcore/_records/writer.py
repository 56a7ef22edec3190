"""Writes a log as a typed record, or as a spreadsheet's rows that read back as one."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from unicodedata import combining, normalize

from eventcore._base.errors import SetupError
from eventcore._base.json import canonical
from eventcore._base.text import (
    COLONS,
    DIRECTION_MARKS,
    DOUBLE_QUOTES,
    INVISIBLE,
    SEPARATORS,
    SINGLE_QUOTES,
    Words,
    spell,
    visible,
    words,
)
from eventcore._engine.drafts import Draft, Placed
from eventcore._engine.narration import outcome_lines
from eventcore._engine.notation import write_move
from eventcore._engine.noted import from_notes
from eventcore._engine.outcomes import outcome_words, outcomes_of, without_unseen_draws
from eventcore._log.components import STAND_IN, own_components
from eventcore._log.entries import Claim, Entry, Outcome, Ruling, Shows
from eventcore._log.header import COMPONENTS
from eventcore._log.history import Log
from eventcore._log.views import hides_move
from eventcore._records import fields
from eventcore._records.lines import line_parser_for
from eventcore._records.parsed import Caveat, Played
from eventcore._records.sheets import TITLES
from eventcore._records.statements import CONNECTIVES, KEYWORDS
from eventcore._records.text import KEYS, PADDING, TIME, TITLE_LINES, content, field_of, free_text, holds

Remarks = Mapping[int, Sequence[str]]

# What a spreadsheet would save in another spelling: `1+`, `007`, `1e3`, `3/4`, `7 pm`, `2 mar`.
_LIKE_A_NUMBER = re.compile(
    r"(?i)(?!(?:0|[1-9]\d{0,10})$)(?=.*\d)"
    r"(?:[\d\W]|e|[ap]m?\b|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)++"
)


def as_record(log: Log, remarks: Remarks) -> str:
    """The log as a typed record."""
    writer = _Writer(log, remarks)
    lines = [*writer.header(), ""]
    for entry in log.entries():
        told = " ".join(writer.who_and_what(entry))
        lines += [f"{entry.n}. {_in_brackets(entry)}{told}"] if told else []
        lines += [f"    {line}" for line in (*writer.outcomes(entry), *map(" ".join, writer.claims(entry)))]
        lines += [f"    {remark}" for remark in writer.remarks(entry)]
    return "\n".join(lines) + "\n"


def as_csv(log: Log, remarks: Remarks) -> str:
    """The log as CSV: the header, a row of titles, then a row a move with its draws beside it."""
    writer = _Writer(log, remarks)
    stamps = [
        title for title in ("Time", "By") if any(getattr(entry, title.lower()) for entry in log.entries())
    ]
    rows = [*([line] for line in writer.header()), [*TITLES, *stamps]]
    for entry in log.entries():
        outcomes = writer.outcomes(entry)
        if writer.who_and_what(entry) or outcomes:
            who, what = writer.who_and_what(entry) or ("", "")
            more = [escape(getattr(entry, title.lower()) or "", also=SINGLE_QUOTES) for title in stamps]
            rows.append([str(entry.n), who, writer.unlike_a_number(entry, what), ", ".join(outcomes), *more])
        rows += [["", *claim, ""] for claim in writer.claims(entry)]
        rows += [["", "", remark, ""] for remark in writer.remarks(entry)]
    text = io.StringIO()
    csv.writer(text).writerows(map(_no_formula, row) for row in rows)
    return text.getvalue()


def seat_labels(log: Log) -> list[str]:
    """What each seat's lines begin with."""
    return _Writer(log, {})._labels


def escape(text: str, also: str = "") -> str:
    """Text that `free_text` reads back unchanged. `also` has further characters to spell as escapes."""
    also += DIRECTION_MARKS
    if free_text(content(text)) == text == visible(text) and not holds(text, also):
        return text
    unsafe, composed = f"#\\`{INVISIBLE}{DOUBLE_QUOTES}{also}", normalize("NFC", text) == text

    def is_plain(index: int, c: str) -> bool:
        at_edge = index in (0, len(text) - 1) or text[index - 1] == c == " "
        if c in unsafe or (at_edge and c in PADDING + SINGLE_QUOTES):
            return False
        # An accent would join the last letter of an escape before it.
        return c.isprintable() and (c.isascii() or (composed and not combining(c)))

    return "".join(c if is_plain(index, c) else _spelt(c) for index, c in enumerate(text))


def _spelt(character: str) -> str:
    """A character as JSON escapes it."""
    return "".join(f"\\u{unit}" for unit in character.encode("utf-16-be").hex(" ", 2).split())


def _in_brackets(entry: Entry) -> str:
    """The entry's time, and who made it for the player, as they stand before its name."""
    stamps = {key: text for key, text in (("time", entry.time), ("by", entry.by)) if text}
    return "".join(
        f"[{text}] "
        if key == "time" and TIME.fullmatch(text) and text.isascii() and text.isprintable()
        else f"[{key}: {escape(text, also='[]{')}] "
        for key, text in stamps.items()
    )


def _one_cell(text: str) -> str:
    """The same words, with nothing between them that would part cells."""
    return visible(re.sub(f"[{SEPARATORS}]", " ", text))


def _no_formula(cell: str) -> str:
    """The cell as a spreadsheet keeps it for text, even one that parts cells at semicolons."""
    cell = re.sub(r';(?=[ "]*+[=+\-@])', lambda found: _spelt(found[0]), cell)
    return f"'{cell}" if cell.startswith(tuple("=+-@")) else cell


class _Writer:
    def __init__(self, log: Log, remarks: Remarks) -> None:
        self._log = log
        self._context = context = log.context.first
        self._outcomes_of = without_unseen_draws if log.rests_on_assumptions else outcomes_of
        self._remarks = {} if context.is_view else remarks
        self._labels = [self._label(seat) for seat in range(len(context.names))]

    def header(self) -> Iterator[str]:
        context = self._context
        yield from self._title()
        yield f"game: {context.game.id}"
        yield f"revision: {context.game.revision}"
        yield f"players: {', '.join(escape(name, also=SEPARATORS + '{') for name in context.header.players)}"
        if options := sorted(
            each for each in context.variant.options.items() if each[0] not in context.assumed
        ):
            yield f"options: {', '.join(f'{name}={value}' for name, value in options)}"
        if context.passes_omitted:
            yield "passes: omitted"
        if context.header.components != own_components(context.game):
            yield f"components: {canonical(context.header.components).decode().replace('#', _spelt('#'))}"
        elif context.variant.stand_in and COMPONENTS not in context.assumed:
            yield f"components: {STAND_IN}"
        yield from self._meta()
        for each in context.header.position or ():
            whose = "" if each.seat is None else f"{self._labels[each.seat]} "
            yield f"position {whose}{each.fact} {_one_cell(spell(each.value))}"

    def who_and_what(self, entry: Entry) -> tuple[str, ...]:
        """Who did what; nothing for the set-up, or for a pass that was left out."""
        if entry.ruling:
            return "ruling", self._ruling(entry.ruling)
        context = self._log.context.of_entry(entry.n)
        if entry.seat is None or context.is_omitted_pass(entry):
            return ()
        if entry.leaves:
            return self._labels[entry.seat], "leaves"
        if entry.as_noted and entry.assumed:
            return self._labels[entry.seat], _one_cell(entry.as_noted.move or "?")
        text = entry.typed or (
            write_move(context, entry.move)
            if entry.move is not None
            else entry.written and entry.written.move
        )
        return self._labels[entry.seat], _one_cell(text or "?")

    def unlike_a_number(self, entry: Entry, move: str) -> str:
        """The move in words that a spreadsheet keeps as they are: `plays 1+`, as it would save `1+` as 1."""
        if entry.seat is None or not _LIKE_A_NUMBER.fullmatch(move):
            return move
        parsed = line_parser_for(self._context).parse_cell(f"plays {move}", entry.seat)
        reads_back = [isinstance(each.what, Played) and each.what.text for each in parsed] == [
            " ".join(words(move))
        ]
        return f"plays {move}" if reads_back else f"'{move}"

    def outcomes(self, entry: Entry) -> list[str]:
        outcomes = self._outcomes_of(entry)
        others = [each for each in outcomes if not each.peek]
        return outcome_lines(
            self._labels, others if others != outcomes and self._suffice(others, entry) else outcomes
        )

    def _suffice(self, outcomes: Sequence[Outcome], entry: Entry) -> bool:
        """Whether a secret move's events follow without its `sees` lines, as when they only repeat a bid."""
        if not hides_move(entry, "public") or entry.as_noted:
            return False
        draft = Draft(seat=entry.seat, outcomes=[Placed(each, 0) for each in outcomes])
        before = self._log.at(entry.n - 1)
        return from_notes(before.context, before.position, draft, entry.move).events == entry.events

    def claims(self, entry: Entry) -> list[tuple[str, str]]:
        return [self._claim(claim) for claim in entry.claims]

    def remarks(self, entry: Entry) -> list[str]:
        return [f"# {escape(remark)}" for remark in self._remarks.get(entry.n, ())]

    def _meta(self) -> Iterator[str]:
        """The members of `meta` that a `word: value` line can hold. A record's keys are in lower case."""
        meta = {key.lower(): value for key, value in self._context.header.meta.items()}
        for key, value in islice(meta.items(), TITLE_LINES // 4):
            if isinstance(value, str) and value and key != "title":
                line = f"{key}: {escape(value, also='{')}"
                field = fields.meta_in(line_parser_for(self._context), line, may_be_a_move=True)
                if field and (field.key, free_text(field.value)) == (key, value) and self._sets_nothing(line):
                    yield line

    def _sets_nothing(self, line: str) -> bool:
        """Whether a line is none of the header's own keys, even misspelt, and no option, result or move."""
        parser, field = line_parser_for(self._context), field_of(line)
        if (field and field.key in KEYS) or fields.misspelt_key(line, KEYS) or line.lower() == "sep=":
            return False
        with suppress(SetupError):
            is_an_option = fields.option_in(parser, line, may_be_a_title=False)
            is_a_move = fields.caveat_on(parser, line) is Caveat.MOVE_ABOVE
            return fields.is_a_title(parser, line) and not (is_an_option or is_a_move)
        return False

    def _title(self) -> Iterator[str]:
        title = self._context.header.meta.get("title")
        if not (title and isinstance(title, str)):
            return
        lines = title.split("\n")
        for line in lines if all(lines) and len(lines) < TITLE_LINES // 2 else [title]:
            # A spreadsheet adds or drops an apostrophe in front, which must not pair with the title's own.
            text = escape(line, also=SINGLE_QUOTES if line[0] in "'=+-@" else "")
            # An escape in front keeps a line from being taken for a log, or for a part of the header.
            plain = line[0] not in "{[" and self._sets_nothing(text)
            yield text if plain else escape(line, also=line[0] + SINGLE_QUOTES)

    def _claim(self, claim: Claim) -> tuple[str, str]:
        name = self._labels[claim.seat]
        if isinstance(claim, Shows):
            return name, f"shows {spell(claim.cards)}"
        return "check", f"{name} {claim.fact} {_one_cell(spell(claim.value))}"

    def _ruling(self, ruling: Ruling) -> str:
        seats = ruling.awarded if ruling.seat is None else (ruling.seat,)
        facts = [f"{fact} {_one_cell(spell(value))}" for fact, value in (ruling.facts or {}).items()]
        number = [str(each) for each in (ruling.entry, ruling.revision) if each is not None]
        decision = " ".join((ruling.kind, *number, *(self._labels[seat] for seat in seats), *facts))
        return f"{decision} by {escape(ruling.by, also=COLONS)}: {escape(ruling.reason)}".rstrip()

    def _is_mistaken_as_an_outcome(self, seat: int, name: Words) -> bool:
        """Whether a seat may follow `sees` or `reveals`, and this name would be misread there."""
        told, number = outcome_words(self._context), f"@{seat + 1}"
        return (number,) in told and bool(
            told.get(name) != number or self._context.terms.find("card", name[:1])
        )

    def _label(self, seat: int) -> str:
        """The seat's name, or its number where a line that began with the name could be misread."""
        name = self._context.terms.label(seat)
        own = words(name)
        others = [words(other) for other in self._context.names if other != name]
        risky = (
            any(other[:1] == own[:1] for other in others)
            or own[0].lstrip("(")[:1].isdigit()
            or not {*KEYWORDS, *KEYS, *CONNECTIVES, "by", "sees"}.isdisjoint(
                [*own, *re.findall(r"\w+", name.lower())]
            )
            or self._is_mistaken_as_an_outcome(seat, own)
            or name != name.strip()
            or any(c in name for c in SEPARATORS + DIRECTION_MARKS + '"{|>')
        )
        return f"@{seat + 1}" if risky else name
