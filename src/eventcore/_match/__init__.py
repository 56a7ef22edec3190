"""`Match`, the one object that an app holds. It is thin: the work is done in the layers that it imports."""

from eventcore._match.exporting import anonymous_copy, renamed_copy, to_csv, to_format, to_record
from eventcore._match.match import Match, log_of

__all__ = ["Match", "anonymous_copy", "log_of", "renamed_copy", "to_csv", "to_format", "to_record"]
