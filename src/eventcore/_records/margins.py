"""Parts the words of a line from what stands around them: times, remarks, numbers and punctuation."""

import re
from collections.abc import Iterable

from msgspec import Struct

from eventcore._base.text import COLONS, SEPARATORS, Words, words
from eventcore._records.cells import free_text

_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_CLOCK = (
    r"(?:\d{1,2}[:\uff1ah.][0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:\s?[ap]\.?m\b\.?)?|\d{1,2}\s?[ap]m)"
    r"(?:Z|[+-]\d\d:?\d\d|\s?(?:UTC|GMT|Uhr|h))?"
)
_DAY = r"(?:today|yesterday|(?:mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?)"
TIME = re.compile(rf"(?i:(?:(?:{_DATE}|{_DAY})(?:T|,?\s(?:at\s)?))?{_CLOCK}(?:,?\s{_DATE})?|{_DATE})")

CHAT_LINE = rf"\s*+\[?({TIME.pattern})\]?[\s-]++[^:]{{1,70}}+:\s++"
"""How a chat begins each message: with the time, and who wrote it."""

_EMOJI = "\u2600-\u2793\u27b0-\u27bf\u2b50\U0001f000-\U0001faff"
_DIVIDERS = "|/=\u2013\u2014\u2022\u2026\u3002"
_ARROWS = "\u2192\u21d2\u2794\u279c\u27a1\u27f6"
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


class Margin(Struct, frozen=True):
    """A time, a remark or who moved for the player, and the place of the word that it goes with."""

    place: int
    text: str


class Parted(Struct, frozen=True):
    """`pauses` has the place of each word before which there is a comma, a dash or the like."""

    typed: Words
    pauses: set[int]
    times: list[Margin]
    remarks: list[Margin]
    by: list[Margin]


def names_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Finds those of the names in a line that hold more than letters, digits and spaces."""
    awkward = sorted({name for name in names if not name.replace(" ", "").isalnum()}, key=len, reverse=True)
    spelt = (re.escape(name).replace("\\ ", r"\s+") for name in awkward)
    return re.compile(rf"(?i:(?<!\w)(?:{'|'.join(spelt) or '(?!)'})(?!\w))")


def unnumbered(text: str) -> str:
    """The text without a bullet or a number in front, nor the numbers that count on from it in the line."""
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


class Margins:
    """Whatever stands in one of the names is left alone: the player may be called `Red (Ann)`."""

    def __init__(self, names: re.Pattern[str]) -> None:
        parts = {"name": names.pattern, **_PARTS}
        self._part = re.compile(
            "|".join(f"(?P<{kind}>{each})" for kind, each in parts.items()), re.IGNORECASE
        )

    def part(self, text: str) -> Parted:
        typed: list[str] = []
        pauses, times, remarks, by = set[int](), list[Margin](), list[Margin](), list[Margin]()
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
                    Margin(place if place in pauses else place - 1, " ".join(found["clock"].split()))
                )
            elif found.lastgroup == "stamp":
                stamp = Margin(place if place in pauses else place - 1, free_text(found["value"]))
                (by if found["key"].lower() == "by" else times).append(stamp)
            elif remark := _remark(found):
                remarks.append(Margin(place - 1, remark))
        return Parted((*typed, *words(text[done:])), pauses, times, remarks, by)


def _remark(found: re.Match[str]) -> str:
    """The text of a part that is a remark, without its brackets."""
    if found.lastgroup == "remark":
        return free_text(found[0][1:-1])
    return free_text(found[0].lstrip("/-")) if found.lastgroup != "space" else ""
