"""Serves the page, its link to the node and viser's scene, all on one socket.

The server runs in viser's thread. The node's thread takes `events` and calls `send`.
"""

import asyncio
import contextlib
import io
import json
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any, Literal

import viser
import websockets.asyncio.server
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request as HttpRequest
from websockets.http11 import Response

from legged_cockpit.web.access import AccessControl
from legged_cockpit.web.files import SCENE_PATH, file_response, response, served_files
from legged_cockpit.web.requests import Request, read_request
from legged_model.errors import InputError

LINK_PATH = "/link"
WITH_TOKEN = "/?token="
MOST_PAGES = 8
LARGEST_REQUEST = 4096  # bytes
MOST_REQUESTS = 200  # a second, from one page; ours sends about 30
BACKLOG = 200_000  # bytes waiting for a page, past which it misses frames
PING_PERIOD = 5.0  # s

Page = ServerConnection
Event = tuple[Page, Request | Literal["opened", "closed"]]


class Server:
    """Listens from the moment that it is made. `events` queues what pages do, oldest first."""

    def __init__(self, access: AccessControl) -> None:
        self.events: deque[Event] = deque()
        self._access, self._files = access, served_files()
        self._sockets: set[ServerConnection] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        # viser checks no origin and takes no token, and it moves on from a busy port. It has no
        # hook for any of that, so we stand in for the one call with which it opens its socket.
        websockets.asyncio.server.serve = self._serve  # type: ignore[assignment, misc]
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                self._viser = viser.ViserServer("127.0.0.1", 0, verbose=False)
        finally:
            websockets.asyncio.server.serve = serve  # type: ignore[misc]
        if self._loop is None:
            self.close()
            raise InputError(
                f"the cockpit cannot control access to viser {viser.__version__}: install 1.1"
            )
        self._viser.gui.configure_theme(dark_mode=True, show_logo=False, show_share_button=False)
        self.scene: viser.SceneApi = self._viser.scene
        self.atomic: Callable[[], contextlib.AbstractContextManager[None]] = self._viser.atomic

    def send(self, page: Page, message: Mapping[str, Any], may_skip: bool = False) -> None:
        """As JSON, from any thread. With `may_skip`, a page that has fallen behind misses it."""

        def write(text: str) -> None:
            if not (may_skip and page.transport.get_write_buffer_size() > BACKLOG):
                broadcast([page], text)

        if self._loop:
            self._loop.call_soon_threadsafe(write, json.dumps(message, separators=(",", ":")))

    def close(self) -> None:
        """Stop serving, and end viser's thread."""
        with contextlib.redirect_stdout(io.StringIO()):
            self._viser.stop()

    def _serve(
        self, show_scene: Callable[[ServerConnection], Awaitable[None]], *_: object, **options: Any
    ) -> serve:
        async def route(connection: ServerConnection) -> None:
            is_link = connection.request is not None and connection.request.path == LINK_PATH
            self._sockets.add(connection)
            try:
                await (self._talk(connection) if is_link else show_scene(_mute(connection)))
            finally:
                self._sockets.remove(connection)

        self._loop = asyncio.get_running_loop()
        quiet = logging.Logger(__name__, logging.CRITICAL)  # it logs each file as a refusal
        options |= {
            "process_request": self._answer,
            "max_size": LARGEST_REQUEST,
            "ping_interval": PING_PERIOD,
            "close_timeout": 0.5,
            "logger": quiet,
        }
        return serve(route, sock=self._access.socket, **options)

    def _answer(self, _: ServerConnection, request: HttpRequest) -> Response | None:
        """None lets a WebSocket open."""
        path, is_socket = request.path, "Upgrade" in request.headers
        if path.startswith(WITH_TOKEN) and self._access.is_token(path.removeprefix(WITH_TOKEN)):
            onward = response(HTTPStatus.SEE_OTHER)  # which takes the token out of the address bar
            onward.headers.update({"Location": "/", "Set-Cookie": self._access.cookie})
            return onward
        if refusal := self._access.refusal(request.headers, is_socket):
            return response(HTTPStatus.FORBIDDEN, refusal.encode())
        if is_socket and path in (LINK_PATH, SCENE_PATH):
            if len(self._sockets) < 2 * MOST_PAGES:
                return None
            return response(HTTPStatus.SERVICE_UNAVAILABLE, b"Too many pages are open.")
        if file := self._files.get("/" if path.startswith("/?") else path):
            return file_response(file)
        return response(HTTPStatus.NOT_FOUND, b"There is no such page.")

    async def _talk(self, page: Page) -> None:
        arrivals: deque[float] = deque(maxlen=MOST_REQUESTS)
        self.events.append((page, "opened"))
        try:
            async for text in page:
                arrivals.append(time.monotonic())
                if len(arrivals) == MOST_REQUESTS and arrivals[-1] - arrivals[0] < 1:
                    await page.close(CloseCode.POLICY_VIOLATION, "too many requests")
                    break
                try:
                    self.events.append((page, read_request(text)))
                except InputError as error:
                    self.send(page, {"kind": "note", "ok": False, "text": str(error)}, True)
        except ConnectionClosed:
            pass
        finally:
            self.events.append((page, "closed"))


def _mute(connection: ServerConnection) -> ServerConnection:
    """viser only draws. It must hear nothing: a page could ask it for a public tunnel."""
    receive = connection.recv

    async def discard() -> None:
        while True:
            await receive()

    connection.recv = discard  # type: ignore[assignment, method-assign]
    return connection
