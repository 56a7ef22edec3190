"""Takes out of a line what is no part of its sentences: times, remarks, its number and punctuation."""

import re
from collections.abc import Iterable

from msgspec import Struct

from eventcore._base.text import COLONS, SEPARATORS, Words, words
from eventcore._records.text.cells import free_text
from eventcore._records.text.times import TIME

_EMOJI = "\u2600-\u2793\u27b0-\u27bf\u2b50\U0001f000-\U0001faff"
_DIVIDERS = "|/=\u2013\u2014\u2022\u2026\u3002"
_ARROWS = "\u2192\u21d2\u2794\u279c\u27a1\u27f6"
# What may stand between the words. The first that fits is taken.
#   stamp    [by: clock]      time   19:02     remark  (at last)   comment  // slow    mark  3!?
#   gap      ??               smile  :)        arrow   ->          pause    a comma    space **
_PARTS = {
    "stamp": r"\[(?P<key>by|time):(?P<value>[^\[\]]*+)\]",
    "time": rf"(?:\bat\s|@\s?)?[\[(]?(?<![\w:])(?P<clock>{TIME.pattern})(?!\w)[\])]?",
    "remark": r"\{[^{}]*+\}|\((?:[^()]++|\([^()]*+\))*+\)|\uff08[^\uff08\uff09]*+\uff09|\[[^\[\]]*+\]",
    "comment": r"//.*|(?<=\s)--\s.*",
    "mark": r"(?<=[\w+])[!?]++|(?<!\?)\?*+![!?]*+|(?<=[\d+]\s)\?\?++",
    "gap": r"\?\?++",
    "smile": rf"[{_EMOJI}][{_EMOJI}\u200d\ufe0f]*+|(?<!\S)[:;]-?[()](?!\S)",
    "arrow": rf"[-=\u2013\u2014]{{1,3}}>|[{_ARROWS}]\ufe0f?|(?<=\s)>(?=\s)|(?<=\w)>(?=\w)",
    "pause": rf"[{SEPARATORS}{_DIVIDERS}]|(?<!\.)\.++(?!\d)|(?<![\w-])-++(?!\w)|-(?=\s)",
    "space": r"[*<>`~]++|(?<!\w)_++|(?<!_)_++(?!\w)",
}
_AS_WORDS = {"arrow": "to", "gap": "?"}
_LABEL = r"(?:round|turn|move|trick|hand|no|nr)\.?\s?"
_NUMBERING = re.compile(
    rf"(?i)[\s\"'*\u2022\u00b7\u2013\u2014+=_-]*+(?:(?:{_LABEL}|\(|\[)?(\d{{1,9}}+)(?:\.0\b)?"
    rf"(?![:.h]\d|[-/]\d|\s?[ap]m\b)(?:[.)\]{COLONS}\uff0e\uff09]++|(?![^\s{SEPARATORS}*])))?"
)


class Annotation(Struct, frozen=True):
    """A time, a remark or who moved for the player. `place` is the index of the word that it goes with."""

    place: int
    text: str


class AnnotatedWords(Struct, frozen=True):
    """The words of a line, and what stood between them.

    `Red 3 (slow), Blue 4` has the words `red 3 blue 4`, a remark at place 1, and a pause at place 2: `pauses`
    has the index of each word before which there is a comma, a dash or the like.
    """

    typed: Words
    pauses: set[int]
    times: list[Annotation]
    remarks: list[Annotation]
    by: list[Annotation]


def names_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Finds the names that have punctuation in them, such as `Blue#5678`, so that it can be left alone."""
    awkward = sorted({name for name in names if not name.replace(" ", "").isalnum()}, key=len, reverse=True)
    spelt = (re.escape(name).replace("\\ ", r"\s+") for name in awkward)
    return re.compile(rf"(?i:(?<!\w)(?:{'|'.join(spelt) or '(?!)'})(?!\w))")


def unnumbered(text: str) -> str:
    """The text without a bullet or a number in front, and without the numbers that count on from that.

    `1. Red 5, 2. Blue 4` becomes `Red 5, Blue 4`.
    """
    found = _NUMBERING.match(text)
    assert found is not None
    if found[1] is None:
        return text[found.end() :]
    expected = int(found[1]) + 1

    def counted_on(number: re.Match[str]) -> str:
        nonlocal expected
        if int(number[1]) != expected:
            return number[0]
        expected += 1
        return ", "

    return re.sub(r"(?:[,;]|\.|\s\s)\s?(\d{1,9})[.)]\s(?=[^\W\d])", counted_on, text[found.end() :])


class AnnotationFinder:
    """Whatever stands in one of the names is left alone: the player may be called `Red (Ann)`."""

    def __init__(self, names: re.Pattern[str]) -> None:
        parts = {"name": names.pattern, **_PARTS}
        self._part = re.compile(
            "|".join(f"(?P<{kind}>{each})" for kind, each in parts.items()), re.IGNORECASE
        )

    def find(self, text: str) -> AnnotatedWords:
        typed: list[str] = []
        pauses, times, remarks, by = set[int](), list[Annotation](), list[Annotation](), list[Annotation]()
        done = 0
        for found in self._part.finditer(text):
            if found.lastgroup == "name":
                continue
            typed += words(text[done : found.start()])
            done, place = found.end(), len(typed)
            if found.lastgroup in _AS_WORDS:
                typed.append(_AS_WORDS[found.lastgroup])
            elif found.lastgroup == "pause":
                pauses.add(place)
            elif found.lastgroup == "time":
                times.append(
                    Annotation(place if place in pauses else place - 1, " ".join(found["clock"].split()))
                )
            elif found.lastgroup == "stamp":
                stamp = Annotation(place if place in pauses else place - 1, free_text(found["value"]))
                (by if found["key"].lower() == "by" else times).append(stamp)
            elif remark := _remark(found):
                remarks.append(Annotation(place - 1, remark))
        return AnnotatedWords((*typed, *words(text[done:])), pauses, times, remarks, by)


def _remark(found: re.Match[str]) -> str:
    """The text of a part that is a remark, without its brackets."""
    if found.lastgroup == "remark":
        return free_text(found[0][1:-1])
    return free_text(found[0].lstrip("/-")) if found.lastgroup != "space" else ""
