"""The one socket that the cockpit listens on, and who may come through it."""

import errno
import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from legged_model.errors import InputError

TOKEN_BYTES = 16


class AccessControl:
    """Opens the listening `socket`, and admits requests by their host, origin and token.

    Beyond loopback there is always a token.
    """

    def __init__(self, host: str, port: int, require_token: bool = False) -> None:
        self.socket = _listening(host, port)
        self._address, self.port = self.socket.getsockname()[:2]
        is_private = _is_loopback(self._address) and not require_token
        self.token = None if is_private else secrets.token_urlsafe(TOKEN_BYTES)
        self._cookie_name = f"legged-{self.port}"  # a host's ports share their cookies

    @property
    def url(self) -> str:
        """The address to open, with the token if there is one."""
        host = self._address
        if ipaddress.ip_address(host).is_unspecified:
            host = socket.gethostname()
        host = f"[{host}]" if ":" in host else host
        return f"http://{host}:{self.port}/" + (f"?token={self.token}" if self.token else "")

    @property
    def cookie(self) -> str:
        """The Set-Cookie header that stands for the token from then on."""
        return f"{self._cookie_name}={self.token}; Path=/; HttpOnly; SameSite=Lax"

    def is_token(self, text: str) -> bool:
        """Compares in constant time. False if there is no token."""
        offered = text.encode(errors="replace")
        return self.token is not None and secrets.compare_digest(offered, self.token.encode())

    def refusal(self, headers: Headers, is_socket: bool) -> str | None:
        """Why a request may not come in, if there is a reason."""
        host = ",".join(headers.get_all("Host"))
        if self.token is None and not _is_loopback(_host_name(host)):
            # Another site can point its own name at loopback, and would then be our origin.
            return "This cockpit answers to localhost only. host:=ADDRESS opens it to a network."
        if self.token is not None and not any(map(self.is_token, self._cookies(headers))):
            return "This cockpit needs its token: open the whole address that it printed."
        origin = ",".join(headers.get_all("Origin"))
        if (is_socket or origin) and origin not in (f"http://{host}", f"https://{host}"):
            return "A page from another origin may not use this cockpit."
        return None

    def _cookies(self, headers: Headers) -> list[str]:
        pairs = (each.partition("=") for each in ";".join(headers.get_all("Cookie")).split(";"))
        return [value for name, _, value in pairs if name.strip() == self._cookie_name]


def _listening(host: str, port: int) -> socket.socket:
    if not host:  # to a socket, that means every network
        raise InputError("host is empty: use 127.0.0.1, or 0.0.0.0 for every network")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            problem = f"port {port} is busy, perhaps with another cockpit"
            fix = "choose another with port:=NUMBER, or a free one with port:=0"
        elif number == errno.EACCES:
            problem, fix = f"port {port} is reserved", "choose one above 1023 with port:=NUMBER"
        else:
            problem = f"the cockpit cannot listen on {host!r}"
            fix = "give host:= an address of this computer, or 0.0.0.0 for all of them"
        raise InputError(f"{problem}: {fix}") from error


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
