"""Headless Chromium, and what it measures of a drawing."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
_OVERLAPS = Path(__file__).with_name("overlaps.js").read_text()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        yield browser
        browser.close()


def overlaps(page, svg=None):
    """In words: whatever collides or is cut off in the file `svg`, or else in the page's ladder."""
    if svg:
        page.goto(svg.as_uri())
    return page.evaluate(_OVERLAPS)
