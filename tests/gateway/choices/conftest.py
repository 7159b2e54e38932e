import pytest

from tests.gateway.town import PEOPLE, ratings


@pytest.fixture
def party(api, new):
    """`party(0, 2, 1)` saves a group of newcomers who rate as those people do. It returns all ids."""
    made = []

    def save(*likes):
        member_ids = [new(f"{len(made)}-{n}") for n in range(len(likes))]
        rows = ratings("restaurants")
        api.put_ratings(
            "restaurants",
            [
                (member_id, item_id, stars)
                for member_id, like in zip(member_ids, likes, strict=True)
                for item_id, stars in [row[1:] for row in rows if row[0] == PEOPLE[like]][:6]
            ],
        )
        api.put_group(group_id := new(f"group-{len(made)}"), member_ids)
        made.append(member_ids)
        return group_id, member_ids

    yield save
    for member_id in (member_id for member_ids in made for member_id in member_ids):
        history = api.list_ratings("restaurants", member_id)  # The town is shared, and stays as it was.
        for rating in history.ratings:
            api.delete_rating("restaurants", member_id, rating.item_id)
        for answer in api.list_answers(member_id).answers:
            if answer.HasField("choice"):
                api.delete_choice(answer.answer_id)
