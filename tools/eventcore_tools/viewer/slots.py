"""What a page shows at each step. `assets/viewer.js` puts it together again.

A slot is an element of the page that the script fills, such as the board. Its HTML changes little from one
step or viewpoint to the next, so it is cut into pieces, and a page stores each distinct piece only once.
"""

# The distinct pieces of a page, each numbered in the order in which it first appeared.
Pieces = dict[str, int]


class Slot:
    """What one element shows: `steps` has the numbers of each step's pieces."""

    def __init__(self, pieces: Pieces) -> None:
        self.steps: list[tuple[int, ...]] = []
        self.first_html = ""
        self._pieces = pieces

    def add(self, html: str) -> None:
        """Adds the next step."""
        if not self.steps:
            self.first_html = html
        self.steps.append(tuple([self._pieces.setdefault(each, len(self._pieces)) for each in _cut(html)]))


def _cut(html: str) -> list[str]:
    """The pieces: a new one starts at each group of a drawing, cell of a table and span of text.

    A group that only labels its content with `data-` attributes stays with what is before it.
    """
    for tag in ("<g", "<td", "<span"):
        html = html.replace(tag, f"\0{tag}")
    return html.replace("\0<g data-", "<g data-").split("\0")
