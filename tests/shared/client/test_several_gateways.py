import signal

from cdgrs.client import Client


def test_calls_move_on_from_a_frozen_gateway(start_cluster):
    cluster = start_cluster(["hotels"], replicas={"gateway": 2})
    gateways = cluster.processes["gateway"]
    with Client(",".join(gateway.address for gateway in gateways), timeout=30) as client:
        client.rate("hotels", "ann", "inn", 5)
        for _ in range(4):  # Both connections are open by now.
            client.get_status()
        gateways[0].send(signal.SIGSTOP)
        try:
            answers = [client.recommend("hotels", ["bob"]) for _ in range(4)]
        finally:
            gateways[0].send(signal.SIGCONT)
    assert [answer.recommendations[0].item_id for answer in answers] == ["inn"] * 4
