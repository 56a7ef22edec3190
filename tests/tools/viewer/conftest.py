"""Chromium. Every test that visits a page also fails on a console message, a dialog or a request."""

from itertools import count

import pytest

from tests.chromium import chromium


@pytest.fixture(scope="module")
def page():
    """One tab for a module, as opening one costs more than most tests."""
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def visit(page, tmp_path):
    """Opens a page's HTML from a file."""
    trouble, visits = [], count()
    listeners = dict.fromkeys(("console", "pageerror", "dialog"), lambda event: trouble.append(event))
    listeners["request"] = lambda sent: sent.url.startswith(tmp_path.as_uri()) or trouble.append(sent.url)
    for kind, listener in listeners.items():
        page.on(kind, listener)

    def open_page(html, address="", width=1280, scheme="light"):
        file = tmp_path / f"{next(visits)}-page.html"
        file.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 720})
        page.emulate_media(color_scheme=scheme)
        page.goto(file.as_uri() + address)
        # The script starts only once it has unpacked the steps. A decision has none.
        page.wait_for_function("() => document.querySelector('#moves')?.children.length !== 0")
        return page

    yield open_page
    for kind, listener in listeners.items():
        page.remove_listener(kind, listener)
    assert not trouble
