"""A link to a hand viewer holds its board in its query. It is only parsed, and never fetched."""

import re
from urllib.parse import parse_qsl, unquote_plus

# It runs to the end of its line, as a pasted one may have spaces in it.
LINK = re.compile(
    r"(?i)\b(?:https?://|www\.)[^\s?|]{1,300}?"
    r"(?:handviewer[^\s?|]{0,20}+\?|\?(?=(?:\w{1,20}+=[^&\s]{0,99}+&){0,9}?lin=))(?P<query>.*)"
)
# What stands for the deal of a link that only names a file on a server.
NO_DEAL = "link"

_LIN = re.compile(r"(?i)(?:^|&)lin=(.*?)(?=&\w+=|$)")
# In an auction, (an explanation) and {a comment} follow their call.
_ASIDE = re.compile(r"\(([^()]*+)\)|\{([^{}]*+)\}")
_DEALERS = {"s": "1", "w": "2", "n": "3", "e": "4"}


def without_link(line: str) -> str:
    """The line with LIN in place of its link. A link in the talk of a board is left alone."""
    link = LINK.search(line) if "?" in line else None
    if link is None or "|" in line[: link.start()]:
        return line
    query = link["query"].strip().rstrip(">")
    lin = unquote_plus(whole[1]) if (whole := _LIN.search(query)) else _from_parts(query)
    return re.sub("[\r\n]", " ", f"{line[: link.start()]}|{lin}".lstrip("|"))


def _from_parts(query: str) -> str:
    """A link may also have a parameter for each hand, for the auction, and so on."""
    parts = {name.lower(): value.replace("|", "/") for name, value in parse_qsl(query)}
    if not parts.keys() & _DEALERS:
        return f"md|{NO_DEAL}|"
    names, hands = (",".join(parts.get(seat + kind, "") for seat in _DEALERS) for kind in ("n", ""))
    auction, play = (
        _ASIDE.sub(rf"|an|\1\2|{key}|", parts.get(name, "")) for name, key in (("a", "mb"), ("p", "pc"))
    )
    dealer = _DEALERS.get(parts.get("d", "").lower(), "")
    given = {"ah": parts.get("b"), "sv": parts.get("v"), "mb": auction, "pc": play, "mc": parts.get("c")}
    return f"pn|{names}|md|{dealer}{hands}|" + "".join(
        f"{key}|{text}|" for key, text in given.items() if text
    )
