"""The web page's files, and what it has to know of its gateway."""

from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from cdgrs_gateway.settings import GatewaySettings

ScopeFinder = Callable[[Mapping[str, str]], Enum | None]
"""Given a request's headers, returns the scope of its key, or None without a valid one."""

_FILES = Path(__file__).parent.parent / "web"


def add_page(router: web.UrlDispatcher, settings: GatewaySettings, scope_of: ScopeFinder) -> None:
    tiles = {"url": settings.tile_url, "attribution": settings.tile_attribution}

    async def describe(request: web.Request) -> web.Response:
        """A tile address may hold its provider's token, so it takes a valid key."""
        scope = scope_of(request.headers)
        return web.json_response(
            {
                "needsKey": any(settings.keys),
                "scope": scope.name.lower() if scope else None,
                "tiles": tiles if scope and settings.tile_url else None,
                "dataAttribution": settings.data_attribution,
            }
        )

    router.add_get("/page.json", describe)
    router.add_get("/", _file(_FILES / "index.html"))
    for path in _FILES.rglob("*.*"):
        router.add_get(f"/{path.relative_to(_FILES).as_posix()}", _file(path))


def _file(path: Path) -> Handler:
    async def send(request: web.Request) -> web.FileResponse:
        return web.FileResponse(path)

    return send
