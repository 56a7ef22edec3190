"""Chromium. Every test that visits a page also fails on a console message, a dialog or a request."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page's HTML from a file."""
    file, trouble, pages = tmp_path / "page.html", [], []

    def open_page(html, address="", width=1280, scheme="light"):
        file.write_text(html, encoding="utf-8")
        while pages:
            pages.pop().close()
        pages.append(page := browser.new_page(viewport={"width": width, "height": 720}, color_scheme=scheme))
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: trouble.append(event))
        page.on("request", lambda sent: sent.url.startswith(file.as_uri()) or trouble.append(sent.url))
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble
