"""Says why a line is impossible, in a judge's words."""

from eventcore._audit.deduction.play import Conflict
from eventcore._log.header import Frame


def why_impossible(frame: Frame, conflict: Conflict) -> str:
    return "No way of dealing the unseen cards fits this line and those before it."
