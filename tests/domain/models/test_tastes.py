"""The models find a taste that is plain to see, and say why."""

import pytest

from cdgrs.v1.ranking_pb2 import BASIS_OTHER_DOMAINS, REASON_KIND_OTHER_DOMAIN, REASON_KIND_TOPICS


def from_camp(answer, camp):
    return sum(camp in entry.item_id for entry in answer.recommendations)


@pytest.mark.parametrize("camp", ["sea", "green"])
@pytest.mark.parametrize("model", ["blend", "paper", "ctr"])
def test_a_member_gets_their_own_camps_places(camps, model, camp):
    assert from_camp(camps.recommend("eat", [f"{camp}3"], model=model, page_size=5), camp) == 5


@pytest.mark.parametrize("camp", ["sea", "green"])
@pytest.mark.parametrize("model", ["blend", "paper"])
def test_someone_with_only_hotel_ratings_gets_personal_restaurants(camps, model, camp):
    answer = camps.recommend("eat", [f"{camp}33"], model=model, page_size=5)
    assert from_camp(answer, camp) == 5
    assert BASIS_OTHER_DOMAINS in answer.members[0].bases
    reasons = {(reason.kind, reason.domain) for entry in answer.recommendations for reason in entry.reasons}
    assert (REASON_KIND_OTHER_DOMAIN, "stay") in reasons


@pytest.mark.parametrize("model", ["blend", "paper"])
def test_the_target_domain_alone_cannot_tell_such_people_apart(camps, model):
    sea, green = (
        camps.recommend("eat", [u], model=model, target_domain_only=True) for u in ("sea33", "green33")
    )
    assert [e.item_id for e in sea.recommendations] == [e.item_id for e in green.recommendations]


def test_topics_are_readable_for_the_domain_an_item_and_a_user(camps):
    sea = {"fish", "oysters", "harbour", "shrimp"}
    assert sea <= {word for topic in camps.list_topics("eat").topics for word in topic.words}
    assert camps.get_topic_mix("eat", item_id="eat-sea2").topics[0].words[0] in sea
    assert camps.get_topic_mix("eat", user_id="sea2").topics[0].words[0] in sea
    assert all("sea" in near.item.item_id for near in camps.list_similar_items("eat", "eat-sea2").items)
    reason = camps.recommend("eat", ["sea2"], model="ctr").recommendations[0].reasons[0]
    assert reason.kind == REASON_KIND_TOPICS
    assert set() < set(reason.words) <= sea


def test_a_domain_without_text_has_similar_items_and_no_topics(camps):
    assert not camps.list_topics("stay").topics
    assert "sea" in camps.list_similar_items("stay", "stay-sea2").items[0].item.item_id
