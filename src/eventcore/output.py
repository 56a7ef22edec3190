"""What a front end needs to show and write games as the `eventcore` command does."""

from eventcore._audit.moments import Moment, moments
from eventcore._base.colours import seat_colours
from eventcore._base.files import write_atomically
from eventcore._base.text import spell, visible

__all__ = ["Moment", "moments", "seat_colours", "spell", "visible", "write_atomically"]
