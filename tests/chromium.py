"""Starts Chromium for the tests that drive a page."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

# The headless shell is the same engine without the browser's windows, and takes far less time to open a page.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    # Each window would load these pages of the browser's own, which costs more than most tests do.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,SpareRendererForSitePerProcess,MediaRouter,OptimizationHints,Translate",
]

# Only a page that hangs may fail by time, and not one on a busy machine.
expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if path is None:
        pytest.skip("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
