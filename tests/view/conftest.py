from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from plcc.view import buttons, desk
from tests.view.browser import chromium
from tests.view.serving import PATIENCE, served, simulated

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A loaded machine may keep a page silent, or an order waiting, for longer than is allowed."""
    monkeypatch.setattr(buttons, "MOST_SILENCE", PATIENCE)
    monkeypatch.setattr(desk, "LONGEST_WAIT", PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """A test fails if the page's script does, or if the page breaks its own security policy."""
    tab = browser.new_page(viewport={"width": 1500, "height": 1000})
    tab.set_default_timeout(PATIENCE * 1000)
    complaints = []
    tab.on("pageerror", complaints.append)
    tab.on("console", lambda message: "Policy" in message.text and complaints.append(message.text))
    yield tab
    tab.close()
    assert not complaints


@pytest.fixture
def serve():
    """Serves a PLC until the test ends."""
    with ExitStack() as stack:
        yield lambda *given: stack.enter_context(served(*given))


@pytest.fixture
def show(tab, serve):
    """Opens a program's page on the simulator, and gives the PLC."""

    def show(path):
        plc, probed = simulated(path)
        tab.goto(serve(plc, probed).url)
        return plc

    return show
