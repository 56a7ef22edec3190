"""The names on the `players:` line."""

import re
from itertools import islice

from eventcore._base.text import SEPARATORS, caseless, words
from eventcore._records.text.cells import cells, content, content_and_comment, free_text, row_of
from eventcore._records.text.keys import TITLE_LINES, field_of

_NAME_WITH_HASH = re.compile(f'[^{SEPARATORS}:#"]*+#[^{SEPARATORS}#"]*+')
_LONGEST = 5_000
_AND = re.compile(r"(?i)\s(?:and|&|vs?\.?|versus|/)\s|^\s*and\s")


def read_players(line: str, below: list[str]) -> list[str]:
    """The names. Where the line could be read in two ways, the moves `below` decide.

    `Red, Blue and Green` has three names if a move begins with `Blue`, and two if with `Blue and Green`.
    """
    if len(line) > _LONGEST or not re.search(r'[#";\t&/]| (?:and|v)', line, re.IGNORECASE):
        return _names(cells(_value(content(line))))
    play = [caseless(each) for each in islice(filter(None, below), TITLE_LINES)]
    kept = _names_with_hashes(line, play)
    text, _ = content_and_comment(line, kept)
    names = _whole_cells(line, play, kept) or _names(cells(_value(text)))
    return [part for name in names for part in _parted_at_and(name, play)]


def is_like_a_sentence(name: str) -> bool:
    """Whether a name may have swallowed a remark, as `Green. Red starts` has."""
    return len(name.split()) > (2 if re.search(r"[.!(]", name) else 3)


def _value(text: str) -> str:
    found = field_of(text.lstrip(f" {SEPARATORS}"))
    return found[1] if found else ""


def _names(texts: list[str]) -> list[str]:
    return [name for text in texts if (name := free_text(text))]


def _names_with_hashes(line: str, play: list[str]) -> re.Pattern[str] | None:
    """Finds the names that hold a `#`, up to the `#` that begins a comment.

    `Blue#5678` is a name, and so is `Blue #2` if more names follow or a move has it. `Blue # host` is not.
    """
    names, done = [], 0
    while (start := line.find("#", done)) >= 0 and (found := _around(line, start, done)):
        before, _, after = found[0].partition("#")
        tag = after.split(" ")[0]
        name = f"{before.lstrip()}#{tag}"
        more_follow = line[found.end() :].strip(SEPARATORS + " ") and after.strip() == tag
        is_joined = before[-1:].strip() and (tag.isdigit() or more_follow or not after.strip())
        is_used = before.strip() and tag and any(caseless(name) in each for each in play)
        if not (is_joined or is_used or (before.strip() and tag.isdigit() and more_follow)):
            break
        names.append(re.escape(name))
        done = start + 1 + len(tag)
    return re.compile("|".join(names)) if names else None


def _around(line: str, place: int, start: int) -> re.Match[str] | None:
    """The cell around the `#` at that place."""
    begin = max(start, *(line.rfind(mark, start, place) + 1 for mark in f'{SEPARATORS}:"'))
    return _NAME_WITH_HASH.match(line, begin)


def _whole_cells(line: str, play: list[str], kept: re.Pattern[str] | None) -> list[str] | None:
    """The names, if each has a cell and some hold a comma, as in `players;Red, Rose;Blue, Sky`."""
    for separator in ";\t,":
        key, *others = row_of(
            re.sub(r'^([^":]*+:) *+(?=[^,;\t])', rf"\1{separator}", line).lstrip(separator), separator
        )
        whole = []
        for cell in others:
            text, comment = content_and_comment(cell, kept)
            whole += [(cell, free_text(text))] if words(text) else []
            if comment:
                break
        parted = [(cell, name) for cell, name in whole if len(cells(name)) > 1]
        if len(whole) > 1 and len(words(key)) == 1 and any(_is_one_name(*each, play) for each in parted):
            return [name for _, name in whole]
    return None


def _is_one_name(cell: str, name: str, play: list[str]) -> bool:
    if cell.strip().startswith('"') and cell.strip().endswith('"'):
        return '"' not in name
    return any(_begins_with(each, name) for each in play)


def _parted_at_and(name: str, play: list[str]) -> list[str]:
    """`Blue and Green` is two names if the moves have one of them, and never both at once."""
    parts = _names(_AND.split(name))
    if not _AND.search(name) or any(_begins_with(each, name) for each in play):
        return [name]
    return parts if any(_begins_with(each, part) for each in play for part in parts) else [name]


def _begins_with(line: str, name: str) -> bool:
    """Whether the name is the first word of the line, after any number or time."""
    return re.match(rf"(?:[\W\d]|[ap]m\b)*?(?<!\w){re.escape(caseless(name))}(?!\w)", line[:200]) is not None
