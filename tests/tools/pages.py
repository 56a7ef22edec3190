"""What the tests of the pages share."""

from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from eventcore import pages
from tests.stand_ins import decision, validate
from tests.support import ROOT

AXE = ROOT / "tests/node_modules/axe-core/axe.min.js"
MARKUP = ["</script><img src=x onerror=alert(1)>", "<!--<script>", "\"'><u id=u>$data ${x} \\1 &amp;"]
PHONE = 390

needs_axe = pytest.mark.skipif(
    not AXE.exists(), reason="axe-core is missing: npm install --prefix tests --no-package-lock"
)


def html_of(source):
    return pages.replay(validate(source.encode() if isinstance(source, str) else source), with_secrets=True)


def diff_of(a, b, labels=("one", "two")):
    return pages.diff(a, b, labels=labels, with_secrets=True)


def decision_of(source, form, label="game", **asked):
    """As HTML, which for Markdown is what a renderer that allows raw HTML makes of it."""
    decided = decision(source.encode() if isinstance(source, str) else source, **asked)
    written = pages.decision(decided, label=label, markdown=form != "html")
    return written if form == "html" else rendered(written)


def rendered(text):
    return MarkdownIt("js-default", {"html": True}).render(text)


def slot(page, name):
    return page.locator(f'[data-slot="{name}"]')


def assert_shows(page, match, side=""):
    """The page has that match's last sentence, and exactly its drawing."""
    expect(slot(page, f"told{side}")).to_contain_text(match.narrate())
    drawn = slot(page, f"board{side}").evaluate("e => new XMLSerializer().serializeToString(e.firstChild)")
    assert ElementTree.canonicalize(drawn) == ElementTree.canonicalize(match.drawing(last_move=True))


def violations(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({preload: false})")["violations"]
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]
