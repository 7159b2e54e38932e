"""A write reaches every gateway's cached contexts, whatever becomes of the gateway that took it."""

from cdgrs.client import Client
from cdgrs.v1.ranking_pb2 import BASIS_OTHER_DOMAINS
from tests.gateway.town import ids
from tests.waiting import eventually


def test_a_write_that_no_gateway_announces_reaches_the_writers_other_domains(town, other_api, new):
    """Writing straight to the domain is what a gateway that dies at once leaves behind."""

    def bases():
        return other_api.recommend("restaurants", new("a")).members[0].bases

    assert BASIS_OTHER_DOMAINS not in bases()
    with Client(town.processes["hotels"][0].address, key=town.internal_key) as domain:
        domain.put_ratings("hotels", [(new("a"), f"place-{n}", 5 - 4 * (n % 2)) for n in range(10)])
    eventually(lambda: BASIS_OTHER_DOMAINS in bases(), seconds=20)  # A cached context lasts for 45 s.


def test_feedback_has_reached_the_other_gateway_when_it_is_acknowledged(api, other_api, new):
    answer = other_api.recommend("restaurants", new("a"))
    api.send_feedback(answer.answer_id, ids(answer)[0], "bad")
    assert ids(answer)[0] not in ids(other_api.recommend("restaurants", new("a")))
