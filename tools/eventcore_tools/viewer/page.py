"""Puts a page together from the assets and the reels."""

import json
import re
from base64 import b64encode
from collections import defaultdict
from hashlib import sha256
from importlib.resources import files
from string import Template

from eventcore_tools.viewer.markup import text
from eventcore_tools.viewer.reels import Numbers, Pool, Reel


class Page:
    """An element with `data-reel="NAME"` shows that reel's frame for the step, or its last frame.

    The reel "moves" fills the move list instead. Each viewpoint has reels of its own.
    """

    def __init__(self) -> None:
        self._pool = Pool()
        self._viewpoints: dict[str, tuple[str, dict[str, Reel]]] = {}

    def viewpoint(self, key: str, label: str) -> dict[str, Reel]:
        """Adds a viewpoint, and gives its reels by name. The page opens on the first one."""
        self._viewpoints[key] = label, defaultdict(lambda: Reel(self._pool))
        return self._viewpoints[key][1]

    def render(self, layout: str, *, title: str, heading: str, start: int = 0) -> str:
        """The whole page, in the layout of that name. `heading` is HTML."""
        _, reels = next(iter(self._viewpoints.values()))
        # The first frames are in the page itself, for previews that run no script.
        body = re.sub(
            r'data-reel="([\w-]+)"[^>]*>',
            lambda slot: slot[0] + reels[slot[1]].first,
            _asset(f"{layout}.html"),
        )
        style, script = _asset("viewer.css"), _asset("viewer.js")
        return Template(_asset("page.html")).substitute(
            title=text(title),
            heading=heading,
            switch=self._switch(),
            body=body,
            data=self._data(start),
            style=style,
            script=script,
            style_hash=_digest(style),
            script_hash=_digest(script),
        )

    def _switch(self) -> str:
        if len(self._viewpoints) == 1:
            return ""
        options = "".join(
            f'<option value="{key}">{text(label)}</option>' for key, (label, _) in self._viewpoints.items()
        )
        label = '<label for="viewpoint">Viewpoint</label>'
        return f'<div class="switch">{label}<select id="viewpoint">{options}</select></div>'

    def _data(self, start: int) -> str:
        distinct: dict[Numbers, int] = {}
        viewpoints = [
            [
                key,
                {name: distinct.setdefault(tuple(reel.edits), len(distinct)) for name, reel in reels.items()},
            ]
            for key, (_, reels) in self._viewpoints.items()
        ]
        pools = {"reels": list(distinct), "edits": list(self._pool.edits), "pieces": list(self._pool.pieces)}
        data = {"start": start, "viewpoints": viewpoints, **pools}
        # Only these two can end a script element early, or keep it from ending.
        encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return encoded.replace("</", "<\\/").replace("<!", "\\u003c!")


def _asset(name: str) -> str:
    return (files("eventcore_tools.viewer") / "assets" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return b64encode(sha256(source.encode()).digest()).decode()
