"""The HTTP port: a route for each method of the contract, its description, a health check, and the page."""

import json
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache

from aiohttp import web
from aiohttp.typedefs import Handler
from google.protobuf.descriptor import ServiceDescriptor
from grpc import StatusCode

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, not_found
from cdgrs.names import split_address
from cdgrs.runtime.door import Door
from cdgrs_gateway.http.bridge import method_handler, path_of, refusal
from cdgrs_gateway.http.browsers import browser_headers, check_same_site
from cdgrs_gateway.http.openapi import describe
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
        except web.HTTPMethodNotAllowed as error:
            problem = f"path: {quote(request.path)} takes only {error.headers['Allow']}"
            response = refusal(CdgrsError(StatusCode.UNIMPLEMENTED, problem), error.status)
            response.headers["Allow"] = error.headers["Allow"]
            return response
        except web.HTTPNotFound:
            problem = (
                f"there is no {request.method} {quote(request.path)}; call POST /cdgrs.v1.Service/Method"
            )
            return refusal(not_found("path", problem))

    @cache
    def description() -> str:
        return json.dumps(describe(services, needs_key=not keyless))

    async def send_description(request: web.Request) -> web.Response:
        return web.json_response(text=description())

    app = web.Application(middlewares=[guard], client_max_size=limits.MESSAGE_BYTES)
    app.on_response_prepare.append(add_headers)
    for service, servicer in services.items():
        for method in service.methods:
            handler = method_handler(method, getattr(servicer, method.name), door)
            app.router.add_post(path_of(method), handler)
    app.router.add_get("/openapi.json", send_description)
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
