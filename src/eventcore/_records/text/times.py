"""Times and dates as people and chat programs write them."""

import re

_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_CLOCK = (
    r"(?:\d{1,2}[:\uff1ah.][0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:\s?[ap]\.?m\b\.?)?|\d{1,2}\s?[ap]m)"
    r"(?:Z|[+-]\d\d:?\d\d|\s?(?:UTC|GMT|Uhr|h))?"
)
_DAY = r"(?:today|yesterday|(?:mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?)"
TIME = re.compile(rf"(?i:(?:(?:{_DATE}|{_DAY})(?:T|,?\s(?:at\s)?))?{_CLOCK}(?:,?\s{_DATE})?|{_DATE})")
"""Such as `19:02`, `7 pm`, `Today at 7:02 PM` or `2026-03-14T19:02:00Z`."""

CHAT_LINE = rf"\s*+\[?({TIME.pattern})\]?[\s-]++[^:]{{1,70}}+:\s++"
"""How a chat begins each message: with the time and who wrote it, as in `[7:02 PM] Red: `."""
