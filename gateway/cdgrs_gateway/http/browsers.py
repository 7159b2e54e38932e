"""What keeps other web sites, open in the operator's browser, away from the gateway."""

import re

from aiohttp import web
from grpc import StatusCode

from cdgrs.errors import CdgrsError
from cdgrs.names import is_loopback

_HOST = re.compile(r"([\w.]+|\[[\w:.]+\])(:\d+)?")


def check_same_site(request: web.Request) -> None:
    """Without a key, take only calls that are addressed to this machine and come from no other site.

    A site that points its own name at 127.0.0.1 (DNS rebinding) has a matching Origin, but a foreign Host.
    """
    host = request.headers.get("Host", "").lower()
    if not (named := _HOST.fullmatch(host)) or not is_loopback(f"{named[1]}:0"):
        raise CdgrsError(
            StatusCode.PERMISSION_DENIED, "Host: a gateway without keys answers only as localhost"
        )
    if request.headers.get("Origin", f"{request.scheme}://{host}") != f"{request.scheme}://{host}":
        raise CdgrsError(StatusCode.PERMISSION_DENIED, "Origin: a gateway without keys answers no other site")


def browser_headers(tile_origin: str) -> dict[str, str]:
    """Return every reply's headers. The page may load nothing from elsewhere but the map's tiles."""
    images = f"'self' data: {tile_origin}".strip()
    return {
        "Content-Security-Policy": (
            f"default-src 'self'; img-src {images}; object-src 'none'; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        ),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cache-Control": "no-cache",
    }
