"""What goes wrong in a refresh shows in the status, to any key. So it names services, not addresses."""

import pytest

from cdgrs_aggregator.clients.domains import Domains
from cdgrs_aggregator.clients.trainers import TrainerClient, TrainerError
from cdgrs_aggregator.settings import AggregatorSettings


@pytest.fixture
def nobody_listens(ports):
    return AggregatorSettings(domains={"hotels": ports.reserve()})


async def test_a_domain_that_is_away_at_publishing_is_named_without_its_address(nobody_listens):
    assert await Domains(nobody_listens).publish(1, ["hotels"]) == {"hotels": "hotels is unavailable"}


async def test_a_domain_that_is_away_for_training_is_named_without_its_address(nobody_listens):
    with pytest.raises(TrainerError) as caught:
        await TrainerClient("hotels", nobody_listens).take_snapshot()
    assert caught.value.message == "the refresh failed in hotels: hotels is unavailable"
