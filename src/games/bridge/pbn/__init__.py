"""Portable Bridge Notation, version 2.1: the import format is read, and the export format written.

`boards` cuts a file into boards, and `tags` a board into its tags. `values` reads what a tag says, and
`sections` the calls and the cards. `reading` puts those together, and `results` checks the stated outcome.
"""

from eventcore.game import Format

from .boards import split
from .reading import read
from .tags import begins_as_pbn
from .writing import write

PBN = Format(
    name="PBN",
    suffix=".pbn",
    read=read,
    write=write,
    split=split,
    recognises=begins_as_pbn,
    encoding="latin-1",
)
