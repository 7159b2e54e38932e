"""An item whose verdict is bad goes last, however the list is asked for."""

import signal

import pytest

from cdgrs.client import Client, Item, Profile
from cdgrs.client.arguments import enum_names
from cdgrs.v1.ranking_pb2 import Model, Strategy
from tests.gateway.town import PEOPLE, fetch, ids, refused
from tests.waiting import eventually


def all_pages(api, members, **options):
    listed, token = [], None
    while token != "":
        page = api.recommend("restaurants", members, page_size=25, page_token=token, **options)
        listed, token = listed + ids(page), page.next_page_token
    return listed


def veto_the_first(api, members, user_id, domain="restaurants", **options):
    answer = api.recommend(domain, members, **options)
    api.send_feedback(answer.answer_id, ids(answer)[0], "bad", user_id=user_id)
    return ids(answer)[0]


@pytest.mark.parametrize("model", enum_names(Model))
def test_a_vetoed_item_is_last_on_the_last_page_under_every_strategy(api, other_api, new, model):
    members = [PEOPLE[20], new("a")]
    api.put_profiles([Profile(user_id=new("a"), liked_tags=["garden"])])
    before = all_pages(api, members, model=model)
    vetoed = veto_the_first(api, members, new("a"), model=model)
    for options in (
        *({"strategy": strategy} for strategy in enum_names(Strategy)),
        {"target_domain_only": True},
        {"ignore_influence": True},
        {"member_weights": {new("a"): 0}},
        {"brief": True},
    ):
        listed = all_pages(other_api, members, model=model, **options)
        assert (listed[-1], sorted(listed)) == (vetoed, sorted(before)), options


def test_a_veto_from_a_stranger_holds_and_gives_them_no_say(api, new):
    members = [PEOPLE[21], new("a")]
    before = all_pages(api, members)
    vetoed = veto_the_first(api, members, new("a"))
    assert all_pages(api, members) == [*before[1:], vetoed]
    assert all_pages(api, PEOPLE[21])[0] == vetoed
    assert ids(api.recommend("hotels", members, page_size=60))[-1] != vetoed


def test_a_verdict_from_another_answer_replaces_the_earlier_one_and_its_credit(api):
    def trust():
        return list(api.get_reputation(PEOPLE[22], PEOPLE).trust)

    def judge(verdict):
        answer = api.recommend("restaurants", PEOPLE[22], shortlist_item_ids=item_id)
        api.send_feedback(answer.answer_id, item_id, verdict)
        return trust()

    untouched, item_id = trust(), ids(api.recommend("restaurants", PEOPLE[22]))[0]
    raised = judge("good")
    assert sum(judge("bad")) < sum(untouched) < sum(raised)
    assert all_pages(api, PEOPLE[22])[-1] == item_id
    assert judge("good") == judge("good") == pytest.approx(raised)
    assert all_pages(api, PEOPLE[22])[-1] != item_id
    assert len(api.export_user(PEOPLE[22]).feedback) == 1
    api.withdraw_feedback("restaurants", item_id, PEOPLE[22])
    assert trust() == pytest.approx(untouched)


def test_each_member_withdraws_their_own_veto_by_grpc_or_http(town, api, other_api, new):
    members = [new("a"), new("b")]
    before = all_pages(api, members)
    vetoed = veto_the_first(api, members, user_id="")
    assert api.withdraw_feedback("restaurants", vetoed, [new("a"), new("c")]).withdrawn_count == 1
    assert all_pages(other_api, members)[-1] == vetoed
    body = {"domain": "restaurants", "itemId": vetoed, "memberIds": members}
    assert fetch(town.http_address, "/cdgrs.v1.RecommendationService/WithdrawFeedback", body).status == 200
    assert all_pages(api, members) == all_pages(other_api, members) == before
    assert not api.export_user(new("b")).feedback
    with refused("INVALID_ARGUMENT", "^member_ids: "):
        api.withdraw_feedback("restaurants", vetoed, [])


def test_an_erased_members_vetoes_go_with_them(api, new):
    vetoed = veto_the_first(api, new("a"), new("a"))
    api.erase_user(new("a"))
    eventually(lambda: all_pages(api, new("a"))[0] == vetoed)


def test_a_veto_outlasts_its_answer_the_gateway_and_the_aggregator(start_cluster):
    cluster = start_cluster(["restaurants"], env={"CDGRS_HISTORY_SECONDS": "2"})
    gateway, aggregator = cluster.processes["gateway"][0], cluster.processes["aggregator"][0]
    with Client(cluster.address) as api:
        api.put_items("restaurants", [Item(item_id=item_id) for item_id in "abc"])
        veto_the_first(api, "ann", "ann")
        gateway.stop(signal.SIGKILL)
        gateway.start()
        eventually(lambda: all_pages(api, "ann", target_domain_only=True, brief=True) == list("bca"))
        eventually(lambda: not api.list_answers("ann").answers)
        api.withdraw_feedback("restaurants", "a", "ann")
        assert all_pages(api, "ann") == list("abc")

        veto_the_first(api, "ann", "ann")
        aggregator.stop(signal.SIGKILL)
        answer = api.recommend("restaurants", ["ann", "ben"])
        assert (ids(answer), answer.unreachable) == (list("bca"), ["aggregator"])

        gateway.stop(signal.SIGKILL)
        gateway.start()
        alone = eventually(lambda: api.recommend("restaurants", "ann", target_domain_only=True))
        assert alone.unreachable == ["aggregator"]
        aggregator.start()
        eventually(lambda: api.list_trust("ann") is not None)  # The gateway reaches it again.
        answer = api.recommend("restaurants", "ann")
        assert (ids(answer), answer.unreachable) == (list("bca"), [])
