"""The HTTP port: a route for each method of the contract, a health check, and the web page's files."""

import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler
from google.protobuf.descriptor import ServiceDescriptor

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, not_found
from cdgrs.names import split_address
from cdgrs.runtime.door import Door
from cdgrs_gateway.http.bridge import method_handler, refusal
from cdgrs_gateway.http.browsers import browser_headers, check_same_site
from cdgrs_gateway.http.page import ScopeFinder, add_page
from cdgrs_gateway.settings import GatewaySettings


@asynccontextmanager
async def serving_http(
    settings: GatewaySettings, services: Mapping[ServiceDescriptor, object], door: Door, scope_of: ScopeFinder
) -> AsyncIterator[None]:
    """Serve HTTP if the settings name an address, and finish calls in flight on the way out."""
    if settings.http_listen is None:
        yield
        return
    app = _application(settings, services, door)
    add_page(app.router, settings, scope_of)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=settings.drain_seconds)
    await runner.setup()
    try:
        await web.TCPSite(runner, *split_address(settings.http_listen), ssl_context=_tls(settings)).start()
        yield
    finally:
        await runner.cleanup()


def _application(
    settings: GatewaySettings, services: Mapping[ServiceDescriptor, object], door: Door
) -> web.Application:
    keyless, headers = not any(settings.keys), browser_headers(settings.tile_origin)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(headers)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if keyless:
                check_same_site(request)
            return await handler(request)
        except CdgrsError as error:
            return refusal(error)
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed):
            problem = (
                f"there is no {request.method} {quote(request.path)}; call POST /cdgrs.v1.Service/Method"
            )
            return refusal(not_found("path", problem))

    app = web.Application(middlewares=[guard], client_max_size=limits.MESSAGE_BYTES)
    app.on_response_prepare.append(add_headers)
    for service, servicer in services.items():
        for method in service.methods:
            handler = method_handler(method, getattr(servicer, method.name), door)
            app.router.add_post(f"/{service.full_name}/{method.name}", handler)
    app.router.add_get("/healthz", _healthy)
    return app


async def _healthy(request: web.Request) -> web.Response:
    """The port opens only once the gateway has loaded, and closes when it stops."""
    return web.json_response({"status": "serving"})


def _tls(settings: GatewaySettings) -> ssl.SSLContext | None:
    if settings.tls_certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(settings.tls_certificate, settings.tls_key)
    return context
