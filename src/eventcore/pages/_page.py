"""Puts a page together from the files in `assets/` and the contents of its slots.

A slot is an element of the page that `assets/viewer.js` fills, such as the board. Its HTML changes little
from one step or viewpoint to the next, so it is cut into pieces, and each distinct piece is stored once.

gzip alone will not do, as it looks back only 32 kB. Jinja2 and htpy would not make the markup shorter.
"""

import gzip
import json
import re
from base64 import b64encode
from collections import defaultdict

import msgspec

from eventcore.pages.html import asset, digest, from_template, text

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


class Page:
    """A page that the reader steps through. Each viewpoint, such as one player's, has slots of its own.

    An element with `data-slot="NAME"` shows what that slot holds for the current step. A slot with fewer
    steps stays at its last, so HTML that never changes is added once. Two slots have no such element: each
    step of "moves" is a row of the move list, and that of "headings" stands above the row.
    """

    def __init__(self) -> None:
        self._pieces: Pieces = {}
        self._viewpoints: dict[str, tuple[str, dict[str, Slot]]] = {}
        self._players: dict[str, str] = {}

    def viewpoint(self, key: str, label: str, player: str | None = None) -> dict[str, Slot]:
        """Adds a viewpoint, and gives its slots by name. An address names it by its key or its player.

        The page opens on the first one. The last is shown wherever in doubt, so it should tell the least.
        """
        if player is not None:
            self._players[key] = player
        self._viewpoints[key] = label, defaultdict(lambda: Slot(self._pieces))
        return self._viewpoints[key][1]

    def render(self, layout: str, *, title: str, heading: str, start: int = 0) -> str:
        """The whole page, in the layout of that name. `heading` is HTML."""
        *_, (_, slots) = self._viewpoints.values()
        # The first step is in the page itself, for previews that run no script.
        heading, body = (
            re.sub(r'<\w+ [^<>]*data-slot="([\w-]+)">', lambda tag: tag[0] + slots[tag[1]].first_html, html)
            for html in (heading, asset(f"{layout}.html"))
        )
        script = asset("viewer.js")
        return from_template(
            "viewer",
            title=text(title),
            heading=heading,
            switch=self._viewpoint_menu(),
            body=body,
            data=self._data(start),
            script=script,
            script_hash=digest(script),
        )

    def _viewpoint_menu(self) -> str:
        if len(self._viewpoints) == 1:
            return ""
        options = "".join(
            f'<option value="{key}">{text(label)}</option>' for key, (label, _) in self._viewpoints.items()
        )
        label = '<label for="viewpoint">Viewpoint</label>'
        return f'<div class="switch">{label}<select id="viewpoint">{options}</select></div>'

    def _data(self, start: int) -> str:
        """The JSON for the script. A viewpoint gives each slot as an index, so equal slots are shared.

        The slots' numbers are most of the data, and are gzipped. The pieces stay text, so that anybody can
        search a page for what it should not hold.
        """
        distinct: dict[tuple[tuple[int, ...], ...], int] = {}
        viewpoints = [
            [
                key,
                {name: distinct.setdefault(tuple(slot.steps), len(distinct)) for name, slot in slots.items()},
            ]
            for key, (_, slots) in self._viewpoints.items()
        ]
        data = {
            "start": start,
            "viewpoints": viewpoints,
            "players": list(self._players.items()),
            "slots": b64encode(gzip.compress(msgspec.json.encode(list(distinct)), mtime=0)).decode(),
            "pieces": list(self._pieces),
        }
        encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        # Within a script element, only `</` can end it early, and only `<!` can keep it from ending.
        return encoded.replace("</", "<\\/").replace("<!", "\\u003c!")
