"""`python -m cdgrs_cli.cluster.leave DOMAIN`: strike a domain that has joined off the roster.

It runs with a service's settings, and keeps the domain's data.
"""

import asyncio
import sys

from cdgrs.errors import CdgrsError
from cdgrs.names import GATEWAY
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage import roster
from cdgrs.storage.store import Store


async def leave(settings: ServiceSettings, domain: str) -> bool:
    store = Store(settings, GATEWAY)
    try:
        await store.open()
        return await roster.leave(store, settings, domain)
    finally:
        await store.redis.aclose()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m cdgrs_cli.cluster.leave DOMAIN")
    try:
        if not asyncio.run(leave(ServiceSettings.load(), sys.argv[1])):
            sys.exit(f"no domain named {sys.argv[1]!r} has joined")
    except CdgrsError as error:
        sys.exit(error.message)
