from cdgrs.client import Client, Profile
from tests.shared.client.slow_link import slow_link


def test_messages_that_take_longer_than_a_ping_may_wait_arrive_in_both_directions(cluster):
    """With several gateways a client gives up on a silent one after 1.5 s. Each message takes 2.4 s."""
    attributes = {str(n): "x" * 500 for n in range(200)}
    profiles = [Profile(user_id=f"slow-link-{n}", attributes=attributes) for n in range(3)]
    with (
        slow_link(cluster.address) as address,
        Client(f"{address},{address}") as several,
        Client(address) as alone,
    ):
        assert several.put_profiles(profiles).counts.stored == 3
        assert list(alone.list_profiles(search="slow-link-").profiles) == profiles
