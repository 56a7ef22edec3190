"""Self-contained web pages. Python draws every position, and the page's script only chooses which to show."""

from eventcore_tools.viewer.comparison import diff_page
from eventcore_tools.viewer.replay import replay_page

__all__ = ["diff_page", "replay_page"]
