"""LIN, the format of Bridge Base Online: a run of keys and values, as in `mb|1S|mb|p|pc|HK|`.

`boards` cuts a file into boards and a board into its pairs, and `reading` makes moves of the pairs.
"""

from eventcore.game import Format

from .boards import begins_as_lin, split
from .reading import read
from .writing import write

LIN = Format(
    name="LIN",
    suffix=".lin",
    read=read,
    write=write,
    split=split,
    recognises=begins_as_lin,
    encoding="latin-1",
)
