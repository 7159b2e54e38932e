"""The process in which an aggregator does its share of one refresh, given the generation's number."""

from functools import partial

from cdgrs.names import AGGREGATOR
from cdgrs.runtime.logs import start_logging
from cdgrs.runtime.workers import answer_parent
from cdgrs.storage.roster import Roster
from cdgrs.storage.store import Store
from cdgrs_aggregator.clients.trainers import TrainerClient
from cdgrs_aggregator.declared_store import read_declared
from cdgrs_aggregator.settings import AggregatorSettings
from cdgrs_aggregator.store import STORED_GENERATION, read_credit
from cdgrs_aggregator.training.offline import RefreshOutcome, train


async def make_generation(settings: AggregatorSettings, number: int) -> RefreshOutcome:
    store = Store(settings, AGGREGATOR)
    async with store.reaching():
        await store.open()
    roster = Roster(store, settings)
    settings.domains = await roster.read("domains") | settings.domains
    settings.trainers = await roster.read("trainers") | settings.trainers
    trainers = {name: TrainerClient(name, settings) for name in sorted(settings.domains)}
    generation, outcome = await train(trainers, number, await read_credit(store), await read_declared(store))
    await STORED_GENERATION.put(store, number, generation)
    return outcome


if __name__ == "__main__":
    settings = AggregatorSettings.load()
    start_logging(f"{AGGREGATOR}-trainer", settings.log_level)
    answer_parent(partial(make_generation, settings))
