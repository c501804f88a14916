"""The answers to plain HTTP requests: our page, and viser's within it."""

from http import HTTPStatus
from pathlib import Path

import viser
from websockets.datastructures import Headers
from websockets.http11 import Response

PAGE = Path(__file__).parents[1] / "page"
VISER_PAGE = Path(viser.__file__).parent / "client" / "build" / "index.html"
SCENE_PATH = "/scene"
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# The browser itself then refuses any request that leaves this origin, and any frame around us.
PAGE_POLICY = "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
# viser unpacks its own script and style, and starts its workers from blobs.
SCENE_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"
)


def served_files() -> dict[str, Path]:
    """By their whole path, query and all: viser's page takes scenes to load from its query."""
    files = {f"/{each.name}": each for each in PAGE.iterdir() if each.suffix in TYPES}
    return files | {"/": PAGE / "index.html", SCENE_PATH: VISER_PAGE}


def file_response(file: Path) -> Response:
    """One of `served_files`, under the content security policy that it needs."""
    policy = SCENE_POLICY if file == VISER_PAGE else PAGE_POLICY
    return response(HTTPStatus.OK, file.read_bytes(), TYPES[file.suffix], policy)


def response(
    status: HTTPStatus, body: bytes = b"", kind: str = "text/plain", policy: str = PAGE_POLICY
) -> Response:
    """A whole answer, which no browser caches. `kind` is its media type."""
    headers = {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Length": str(len(body)),
        "Content-Security-Policy": policy,
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
        "Connection": "close",
    }
    return Response(status.value, status.phrase, Headers(headers), body)
