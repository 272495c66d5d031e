import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.editor import Editor

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def context(browser):
    """Fails a test in which a page threw, or asked another host for anything."""
    context = browser.new_context(viewport={"width": 1100, "height": 720})
    problems = []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda r: r.url.startswith("http://127.0.0.1") or problems.append(r.url))
    yield context
    context.close()
    assert not problems


@pytest.fixture
def open_editor(context):
    def opened(server, document):
        page = context.new_page()
        page.goto(server.link)
        return Editor(page, server, document)

    return opened
