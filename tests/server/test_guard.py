"""Host, Origin, credentials and CSRF, on every route that the application has."""

import re

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support import routes
from tests.support.server import TOKEN

PUBLIC = ("/health", "/signin", "/static", "/welcome/", "/join/", "/p/", "/rate/", "/code/")
ROUTES = [
    (method, re.sub(r"\{.*?\}", "x", path)) for method, path in routes.ROUTES if method != "SOCKET"
]
PRIVATE = [(method, path) for method, path in ROUTES if not path.startswith(PUBLIC)]


@pytest.fixture(scope="module")
def signed_in(server):
    with httpx.Client(base_url=server.url) as browser:
        browser.get(server.link)
        yield browser


def test_every_private_route_wants_credentials(server):
    assert len(PRIVATE) > 20
    with httpx.Client(base_url=server.url) as stranger:
        for method, path in PRIVATE:
            for headers in (
                {},
                {"Authorization": "Bearer wrong"},
                {"Authorization": b"Bearer \xff"},
            ):
                assert stranger.request(method, path, headers=headers).status_code == 401, path
        assert stranger.get("/health").status_code == 200
        assert stranger.get("/static/%2e%2e/templates/base.html").status_code in (401, 404)
        assert stranger.get("/static/%2e%2e/api/documents").status_code in (401, 404)


def test_every_route_checks_host_and_origin(server):
    for method, path in ROUTES:
        for header, value, status in [
            ("Host", "rebound.example", 400),
            ("Origin", "http://elsewhere.example", 403),
            ("Origin", f"http://127.0.0.1:{server.port + 1}", 403),
            ("Origin", "null", 403),
        ]:
            assert server.http.request(method, path, headers={header: value}).status_code == status


def test_a_cookie_changes_nothing_without_the_csrf_token(signed_in):
    for method, path in PRIVATE:
        if method != "GET":
            assert signed_in.request(method, path).status_code == 403, path
    token = re.search(r'"X-CSRF-Token": "(\w+)"', signed_in.get("/").text)[1]
    created = signed_in.post(
        "/api/documents", json={"kind": "writing"}, headers={"X-CSRF-Token": token}
    )
    assert created.status_code == 201


def test_the_link_sets_a_guarded_cookie_and_a_wrong_one_does_not(server):
    cookie = httpx.get(server.link).headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=lax" in cookie
    refused = httpx.get(f"{server.link}x", headers={"Accept": "text/html"})
    assert (refused.status_code, refused.cookies) == (401, {})
    assert "default-src 'self'" in refused.headers["content-security-policy"]
    assert "not signed in" in httpx.get(server.url, headers={"Accept": "text/html"}).text


def test_the_socket_checks_the_same(server, signed_in):
    url = f"ws://127.0.0.1:{server.port}/ws/documents/{server.create(mode='off')}"
    cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in signed_in.cookies.items())}
    for headers, origin in [
        ({}, server.url),
        (cookie, None),
        (cookie, "http://elsewhere.example"),
        ({"Authorization": f"Bearer {TOKEN}"}, "http://elsewhere.example"),
    ]:
        with pytest.raises(InvalidStatus, match="403"):
            connect(url, additional_headers=headers, origin=origin, proxy=None)
    with connect(url, additional_headers=cookie, origin=server.url, proxy=None) as socket:
        socket.send('{"type": "confirm", "seq": 1, "t": 0, "segment": 0}')
        assert "Say hello first" in socket.recv(10)


def test_it_listens_on_loopback_only(server):
    sockets = server.process.net_connections("inet")
    assert {found.laddr.ip for found in sockets if found.status == "LISTEN"} == {"127.0.0.1"}
