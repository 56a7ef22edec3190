"""A judge's decision as a document. `wording` puts it into blocks, which `html` and `markdown` write."""

from eventcore_tools.viewer.decision.html import as_html
from eventcore_tools.viewer.decision.markdown import as_markdown
from eventcore_tools.viewer.decision.wording import blocks_of

__all__ = ["as_html", "as_markdown", "blocks_of"]
