"""The real page, behind a network that drops, delays and falls silent."""

import copy
import random
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.pages import until
from tests.faults.proxy import Proxy
from tests.support.server import Server

IMPATIENT = """
import functools, runpy, uvicorn
uvicorn.Config.__init__ = functools.partialmethod(
    uvicorn.Config.__init__, ws_ping_interval=1, ws_ping_timeout=3
)
runpy.run_module("foreword", run_name="__main__")
"""
"""The server's own 20 s each are waited for only with `--full`."""


@pytest.fixture
def behind_proxy(open_editor):
    proxies = []

    def opened(server):
        proxies.append(proxy := Proxy(server.port))
        distant = copy.copy(server)
        distant.url = proxy.url
        return proxy, open_editor(distant, server.create(mode="off"))

    yield opened
    for proxy in proxies:
        proxy.__exit__()


def has_once(editor, text):
    assert editor.runs() == [("human", text)]
    editor.agrees_with_server_and_replay()
    seqs = [seq for [seq] in editor.events("seq", "client IS NOT NULL")]
    assert seqs == list(range(1, len(seqs) + 1))


def test_text_typed_through_drops_and_delays_arrives_once(server, behind_proxy, request):
    (proxy, editor), chance, typed = behind_proxy(server), random.Random(1), ""
    for _ in range(100 if request.config.getoption("full") else 4):
        proxy.delay = chance.choice((0, 0.02, 0.3))
        editor.type(word := "".join(chance.choices("abcdef", k=chance.randint(1, 6))))
        typed += word
        editor.page.wait_for_timeout(chance.uniform(0, 200))
        proxy.drop()
        editor.page.wait_for_timeout(chance.uniform(0, 400))
    proxy.is_down, proxy.delay = True, 0
    proxy.drop()
    expect(editor.standing).to_have_text("Offline")
    editor.type("!")
    proxy.is_down = False
    has_once(editor, typed + "!")


@pytest.mark.parametrize("lost", [["up"], ["down"], ["up", "down"]], ids=" and ".join)
@pytest.mark.long
def test_the_page_notices_a_half_open_socket(server, behind_proxy, clock, lost):
    proxy, editor = behind_proxy(server)
    link = proxy.silence(*lost)
    editor.type("unheard")
    until(editor.page, lambda: clock.run_for(1000) or proxy.sockets[-1] is not link)
    clock.resume()
    has_once(editor, "unheard")


@pytest.mark.long
def test_the_server_notices_one_too(tmp_path, behind_proxy, clock, request):
    quick = (
        {} if request.config.getoption("full") else {"command": (sys.executable, "-c", IMPATIENT)}
    )
    with Server(tmp_path / "data", tmp_path / "models", **quick) as server:
        proxy, editor = behind_proxy(server)
        link = proxy.silence("up", "down")
        editor.type("unheard")
        until(editor.page, lambda: link.ended_by == {"server"})
        proxy.drop()
        clock.resume()
        has_once(editor, "unheard")


def test_a_paste_that_takes_longer_than_the_heartbeat_gets_through(server, behind_proxy, clock):
    """On this link it takes 20 s, and the page's pings wait behind it."""
    proxy, editor = behind_proxy(server)
    proxy.flowing.clear()
    editor.insert(text := "slow " * 2000)

    lives = {}

    def has_lasted():
        clock.run_for(1000)
        editor.page.wait_for_timeout(20)
        link = proxy.sockets[-1]
        lives[link] = lives.get(link, 0) + 1
        assert len(lives) < 8
        return lives[link] > 20

    until(editor.page, has_lasted)
    proxy.flowing.set()
    clock.resume()
    editor.saved()
    assert editor.events("text", "type = 'edit'") == [[text]]
