from cdgrs.client import Visit
from cdgrs.v1.ranking_pb2 import REASON_KIND_OWN_HISTORY


def test_a_group_is_sent_where_others_went_from_the_place_that_it_visited_together(client):
    routes = {
        "outing-pier": ("outing-island", 2),
        "outing-inn": ("outing-fair", 12),
        "outing-mill": ("outing-fair", 12),
    }
    visits = [
        Visit(member_ids=[f"{start}-{n}"], item_id=place)
        for start, (end, people) in routes.items()
        for n in range(people)
        for place in (start, end)
    ]
    visits += [
        Visit(member_ids=["outing-a"], item_id="outing-inn"),
        Visit(member_ids=["outing-b"], item_id="outing-mill"),
    ]
    client.put_visits("hotels", visits)

    def best():
        shortlist = ["outing-island", "outing-fair"]
        return client.recommend(
            "hotels", ["outing-a", "outing-b"], shortlist_item_ids=shortlist
        ).recommendations[0]

    assert best().item_id == "outing-fair"
    client.put_visits("hotels", [Visit(member_ids=["outing-a", "outing-b"], item_id="outing-pier")])
    assert (best().item_id, best().reasons[0].kind) == ("outing-island", REASON_KIND_OWN_HISTORY)
