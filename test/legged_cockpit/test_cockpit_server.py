"""Who may come in, and what they may ask. Every socket here is one of our own, on loopback."""

import contextlib
import http.client
import json
import socket
import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from legged_cockpit.web import access as access_module
from legged_cockpit.web.access import AccessControl
from legged_cockpit.web.requests import Halt, read_request
from legged_cockpit.web.server import LARGEST_REQUEST, MOST_PAGES, MOST_REQUESTS, Server
from legged_model.errors import InputError


class Site:
    def __init__(self, require_token):
        self.access = AccessControl("127.0.0.1", 0, require_token)
        self.server = Server(self.access)
        self.origin = f"http://127.0.0.1:{self.access.port}"

    def get(self, path, **headers):
        with contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", self.access.port)
        ) as client:
            client.request("GET", path, headers=headers)
            answer = client.getresponse()
            answer.text = answer.read().decode()
            return answer

    def open(self, path="/link", origin="own", **headers):
        origin = self.origin if origin == "own" else origin
        address = f"ws://127.0.0.1:{self.access.port}{path}"
        return connect(address, origin=origin, additional_headers=headers, proxy=None)

    def wait_for(self, event):
        deadline = time.monotonic() + 60
        while event not in [each for _, each in list(self.server.events)]:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture(scope="module")
def sites():
    made = {needs_token: Site(needs_token) for needs_token in (False, True)}
    yield made
    for each in made.values():
        each.server.close()


@pytest.fixture
def site(sites):
    sites[False].server.events.clear()
    return sites[False]


def test_loopback_needs_no_token_and_requests_arrive(site):
    assert site.access.url == site.origin + "/"
    assert "default-src 'self'" in site.get("/").headers["Content-Security-Policy"]
    assert site.get("/", Host="localhost:9000").status == 200  # the near end of an SSH tunnel
    with site.open() as link:
        link.send('{"kind": "halt"}')
        site.wait_for(Halt(kind="halt"))
    site.wait_for("closed")


@pytest.mark.parametrize("path", ["/link", "/scene"])
@pytest.mark.parametrize("origin", ["http://example.org", "http://127.0.0.1:1", "null", None])
def test_a_page_from_another_origin_is_refused(site, path, origin):
    with pytest.raises(InvalidStatus, match="403"):
        site.open(path, origin)
    assert "opened" not in [event for _, event in list(site.server.events)]


def test_another_name_for_loopback_is_refused(site):
    answer = site.get("/", Host=f"example.org:{site.access.port}")
    assert answer.status == 403 and "localhost only" in answer.text


@pytest.mark.parametrize("path", ["/../settings.py", "/web/access.py", "/scene?playbackPath=x"])
def test_only_the_page_is_served(site, path):
    assert site.get(path).status == 404


def test_a_token_guards_the_page_and_both_sockets(sites):
    site = sites[True]
    assert site.access.url == f"{site.origin}/?token={site.access.token}"
    for path in ("/", "/scene", "/?token=wrong", "/?token="):
        assert site.get(path).status == 403
    for path in ("/link", "/scene"):
        with pytest.raises(InvalidStatus, match="403"):
            site.open(path, Cookie=f"legged-{site.access.port}=wrong")
    welcome = site.get(f"/?token={site.access.token}")
    assert (welcome.status, welcome.headers["Location"]) == (303, "/")
    cookie = "other=1; " + welcome.headers["Set-Cookie"].split(";")[0]
    assert site.get("/", Cookie=cookie).status == 200
    with site.open(Cookie=cookie):
        site.wait_for("opened")
    with pytest.raises(InvalidStatus, match="403"):
        site.open(origin="http://example.org", Cookie=cookie)


def test_any_other_address_gets_a_token_of_its_own(monkeypatch):
    class Unopened:
        def getsockname(self):
            return "0.0.0.0", 8080

    monkeypatch.setattr(access_module, "_listening", lambda *_: Unopened())
    first, second = AccessControl("0.0.0.0", 8080), AccessControl("0.0.0.0", 8080)
    assert first.token != second.token
    assert first.url == f"http://{socket.gethostname()}:8080/?token={first.token}"


def test_a_busy_port_or_an_empty_host_names_the_fix(site):
    with pytest.raises(InputError, match=rf"port {site.access.port} is busy.*port:="):
        AccessControl("127.0.0.1", site.access.port)
    with pytest.raises(InputError, match="host is empty"):
        AccessControl("", 0)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[" * 2000,
        '{"kind": "dance"}',
        '{"kind": "drive", "forward": 2, "left": 0, "turn": 0}',
        '{"kind": "drive", "forward": NaN, "left": 0, "turn": 0}',
        '{"kind": "push", "forward": 1e9, "left": 0}',
        '{"kind": "call", "service": "balance/restart"}',
        '{"kind": "tune", "node": "gait", "name": "speed", "value": [1]}',
    ],
    ids=range(8),
)
def test_a_bad_request_is_refused(text):
    with pytest.raises(InputError):
        read_request(text)


def test_a_bad_request_is_answered_and_the_link_goes_on(site):
    with site.open() as link:
        link.send('{"kind": "drive", "forward": 2, "left": 0, "turn": 0}')
        assert "forward" in json.loads(link.recv(60))["text"]
        link.send('{"kind": "halt"}')
        site.wait_for(Halt(kind="halt"))


@pytest.mark.parametrize("flood", [["x" * (LARGEST_REQUEST + 1)], ["{}"] * 3 * MOST_REQUESTS])
def test_too_much_closes_the_link(site, flood):
    with site.open() as link, pytest.raises(ConnectionClosed):
        for text in flood:
            link.send(text)
        while True:
            link.recv(60)


def test_the_number_of_pages_is_limited(site):
    with contextlib.ExitStack() as links, pytest.raises(InvalidStatus, match="503"):
        for _ in range(2 * MOST_PAGES + 1):
            links.enter_context(site.open())
