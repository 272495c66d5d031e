"""A lab's day through Caddy and TLS: signing in, translating, a restart, and thinking aloud."""

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from foreword_models.speech import SAMPLE_RATE
from tests.benchmarks.voices import write_wave
from tests.browser.conftest import TIMEOUT_MS, WAIT_FOR_SCRIPTS
from tests.browser.editor import Editor
from tests.browser.pages import finish_task, follow
from tests.support.aloud import add_aloud_study, chromium_hearing
from tests.support.caddy import CADDY, Caddy
from tests.support.models import T5
from tests.support.server import Server, eventually
from tests.support.sounds import silence, speech

pytestmark = pytest.mark.skipif(not CADDY, reason="Caddy is not installed")


@pytest.fixture(scope="module")
def caddy(tmp_path_factory):
    with Caddy(tmp_path_factory.mktemp("caddy")) as running:
        yield running


@pytest.fixture(scope="module")
def server(caddy, tmp_path_factory, shelf):
    data = tmp_path_factory.mktemp("proxied") / "data"
    server = Server(data, shelf.root, FOREWORD_PUBLIC_URL=caddy.url)
    server.port = caddy.upstream
    with server:
        yield server


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    path = tmp_path_factory.mktemp("microphone") / "said.wav"
    write_wave(path, np.concatenate([speech(), silence(2)]), SAMPLE_RATE)
    with sync_playwright() as playwright:
        yield chromium_hearing(playwright, path)


@pytest.fixture
def page(browser, caddy):
    """Nothing may go round the proxy."""
    with browser.new_context(ignore_https_errors=True, permissions=["microphone"]) as context:
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(WAIT_FOR_SCRIPTS)
        page, asked = context.new_page(), []
        for kind in ("request", "websocket"):
            page.on(kind, lambda each: asked.append(each.url.replace("wss:", "https:")))
        yield page
    assert {url for url in asked if not url.startswith(caddy.url)} == set()


def test_a_colleague_is_invited_translates_and_outlasts_a_restart(server, caddy, page):
    link = server.cli("people", "invite", "Colleague").stdout.decode().strip()
    assert "max-age" in page.goto(link).headers["strict-transport-security"]
    follow(page.locator("main").get_by_role("button"))
    [cookie] = page.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax")

    page.goto(server.link)
    document = server.create(["Thank you very much."], model=T5, scope="word")
    server.url, own_url = caddy.url, server.url
    editor = Editor(page, server, document)
    editor.type("Merci b")
    editor.suggests("eaucoup")
    editor.press("Tab")
    editor.saved()
    server.stop()
    editor.type(" !")
    assert page.request.get(link).status == 502
    server.start()
    assert server.url == own_url
    eventually(lambda: editor.runs()[-2:] == [("model", "eaucoup"), ("human", " !")])
    assert '"status":502' in caddy.terminal()
    assert link.rpartition("/")[2] not in caddy.terminal()
    assert cookie["value"] not in caddy.terminal()


@pytest.mark.long
def test_a_participant_thinks_aloud(server, caddy, page):
    study = add_aloud_study(server, speech={"transcribe": False})
    page.goto(f"{caddy.url}/join/{study}")
    for box in page.get_by_role("checkbox").all():
        box.check()
    follow(page.get_by_role("button", name="Take part"))
    expect(page.get_by_text("The microphone hears you.", exact=True)).to_be_visible()
    follow(page.get_by_role("button", name="Start", exact=True))
    expect(page.get_by_text("Recording", exact=True)).to_be_visible()
    page.locator(".cm-content").press_sequentially("A river")
    eventually(lambda: page.wait_for_timeout(200) or server.sql("FROM recordings", study))
    finish_task(page)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert server.sql("SELECT text FROM segments", study) == [["A river"]]
    assert server.sql("SELECT sum(samples) > 16000 FROM recordings", study) == [[True]]
