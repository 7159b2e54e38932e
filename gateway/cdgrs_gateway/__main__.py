"""`python -m cdgrs_gateway`: the public door of the cluster."""

from collections.abc import Iterable
from functools import partial

from cdgrs import limits
from cdgrs.names import GATEWAY
from cdgrs.runtime.door import Door
from cdgrs.runtime.server import in_background, listening, run
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import Journal
from cdgrs.storage.roster import Roster
from cdgrs.storage.store import Store
from cdgrs_gateway.api import public_services
from cdgrs_gateway.api.access import Keys
from cdgrs_gateway.api.closing import closed_during_restore
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.backends import Backends
from cdgrs_gateway.choices.chooser import Chooser
from cdgrs_gateway.http.server import serving_http
from cdgrs_gateway.lifecycle.erasure import Eraser, forget_in_gateway
from cdgrs_gateway.lifecycle.stores import Stores
from cdgrs_gateway.people import directory
from cdgrs_gateway.recommend.context_cache import ContextCache
from cdgrs_gateway.recommend.history import AnswerHistory
from cdgrs_gateway.recommend.invalidation import Invalidator
from cdgrs_gateway.recommend.vetoes import Vetoes
from cdgrs_gateway.recommend.writers import WriterWatch
from cdgrs_gateway.settings import GatewaySettings


async def serve(settings: GatewaySettings) -> None:
    store = Store(settings, GATEWAY)
    await store.open()
    backends, roster = Backends(settings), Roster(store, settings)
    await roster.start(backends.admit)
    context, vetoes = ContextCache(backends), Vetoes(backends)

    def users_changed(keys: Iterable[int] | None) -> None:
        context.drop(keys)
        vetoes.note_change()

    journal = Journal(store, directory.KINDS)
    follower = Follower(journal, lambda: directory.Directory(users_changed))
    await follower.start()
    invalidator = Invalidator(journal, context)
    history = AnswerHistory(store, settings.history_seconds, settings.history_answers)
    stores = Stores(settings, store, backends, partial(forget_in_gateway, follower, history))
    eraser = Eraser(stores, follower, invalidator, settings.accept_unerased_files)
    chooser = Chooser(backends, follower, invalidator, history)
    parts = GatewayParts(backends, follower, context, vetoes, invalidator, history, stores, eraser, chooser)
    services = closed_during_restore(public_services(parts), follower)
    keys = Keys(settings)
    door = Door(keys.authorize, settings.max_in_flight)
    # They end in reverse order: calls drain first, then what they left to write behind is written.
    async with (
        in_background(
            follower.follow,
            partial(roster.follow, backends.admit),
            WriterWatch(backends, context).follow,
            vetoes.follow,
            eraser.retry_forever,
            chooser.retry_forever,
            stores.note_domains_elsewhere,
            history.expire_forever,
        ),
        history.writing_behind(),
        invalidator.writing_behind(),
        serving_http(settings, services, door, keys.scope_of),
        listening(settings, services, door, limits.MESSAGE_BYTES),
    ):
        await backends.stay_connected()


if __name__ == "__main__":
    loaded = GatewaySettings.load()
    run(GATEWAY, loaded, lambda: serve(loaded))
