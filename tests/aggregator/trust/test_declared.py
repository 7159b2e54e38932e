import random

from cdgrs.keys import key_of
from cdgrs.user_context import keys_of
from cdgrs_aggregator.trust.declared import PEERS_EACH_WAY, DeclaredTrust


def declare(graph, user, weights, time=1):
    graph.replace(key_of(user), user, weights, time)


def test_after_any_changes_the_graph_holds_just_the_edges_and_ids_that_are_left():
    rng, graph, users, truth = random.Random(0), DeclaredTrust(), list("abcdefgh"), {}
    for _ in range(300):
        user, *others = rng.sample(users, rng.choice([1, 1, 2, 3]))
        truth[user] = {other: rng.random() for other in others}
        declare(graph, user, truth[user])
        pairs = [(a, b) for a in truth for b in truth[a]]
        assert graph.mark.edges == len(pairs)
        assert set(graph.user_ids.values()) == {each for pair in pairs for each in pair}
        for each in users:
            assert graph.edges_of(each) == truth.get(each, {})
            assert graph.edges_of(each, incoming=True) == {a: truth[a][b] for a, b in pairs if b == each}


def test_a_domain_hears_of_a_bounded_number_of_peers_whatever_the_order_of_writes():
    fans, lists = [f"fan{n}" for n in range(2 * PEERS_EACH_WAY)], []
    for order in (fans, fans[::-1]):
        graph = DeclaredTrust()
        declare(graph, "star", {"muted": 0})
        for fan in order:
            declare(graph, fan, {"star": 1 if fan == "fan7" else 0.5})
        trustees, trusters = graph.peers(keys_of(["star"]))
        assert not len(trustees.keys)
        lists.append(trusters.keys.tolist())
    assert lists[0] == lists[1]
    assert (len(lists[0]), lists[0][0]) == (PEERS_EACH_WAY, key_of("fan7"))


def test_new_weights_and_removed_edges_both_count_as_change():
    graph = DeclaredTrust()
    for n in range(10):
        declare(graph, f"u{n}", {"a": 1, "b": 1})
    before = graph.mark
    assert graph.changed_share(before) == 0
    declare(graph, "u0", {"a": 1})
    assert graph.changed_share(before) == 1 / 20
    declare(graph, "u0", {"a": 1, "b": 0.5}, time=2)
    assert graph.changed_share(before) == 1 / 10
