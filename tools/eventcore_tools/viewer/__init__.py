"""Self-contained web pages. Python draws every position, and the page's script only chooses which to show."""

from eventcore_tools.viewer.comparison import diff_page
from eventcore_tools.viewer.replay import replay_page
from eventcore_tools.viewer.telling import file_name

__all__ = ["diff_page", "file_name", "replay_page"]
