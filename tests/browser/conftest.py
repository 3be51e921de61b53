import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.cast import signed_in

PATIENCE = 30_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(found, None))


@pytest.fixture
def new_page(browser):
    """Opens a browser of its own. Any error in its console fails the test."""
    contexts, errors = [], []

    def note(message):
        # Chromium also logs each page that is rightly refused.
        if message.type == "error" and "status of 4" not in message.text:
            errors.append(message.text)

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page_of(new_page, site):
    """A signed-in member's browser, whose addresses are relative to their workspace."""

    def open_as(member, **options):
        page = new_page(base_url=f"{site}/w/{member.workspace.slug}/", **options)
        session = signed_in(member).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": site}])
        return page

    return open_as


@pytest.fixture
def inspect():
    """Checks the page as it stands. With SCREENSHOTS set to a folder, saves a picture there."""

    def check(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}.png"))
        faults = Axe().run(page).response["violations"]
        serious = [each for each in faults if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], name
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name

    return check
