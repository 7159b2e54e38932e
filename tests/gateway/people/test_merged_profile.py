from cdgrs.client import Position, Profile
from cdgrs_gateway.people.merged_profile import merged_profile

OLDER = Profile(
    name="Asha",
    gender="f",
    home=Position(latitude=5, longitude=5),
    liked_tags=["Sushi", "garden"],
    disliked_tags=["loud"],
    required_tags=["Vegan", "step-free"],
    domains={"hotels": {"budget": 0, "required_tags": ["lift"]}, "shops": {"budget": 9}},
    attributes={"a": "1", "b": "1"},
)
NEWER = Profile(
    name="Asha P",
    home=Position(latitude=0, longitude=7),
    liked_tags=["LOUD"],
    disliked_tags=["sushi"],
    required_tags=["vegan", "nut-free"],
    domains={"hotels": {"budget": 80, "liked_tags": ["spa"]}},
    attributes={"b": "2"},
)


def test_the_newer_profile_wins_but_every_hard_need_holds():
    assert merged_profile(OLDER, NEWER) == Profile(
        name="Asha P",
        gender="f",
        home=Position(latitude=0, longitude=7),
        liked_tags=["LOUD", "garden"],
        disliked_tags=["sushi"],
        required_tags=["vegan", "nut-free", "step-free"],
        domains={
            "hotels": {"budget": 0, "required_tags": ["lift"], "liked_tags": ["spa"]},
            "shops": {"budget": 9},
        },
        attributes={"a": "1", "b": "2"},
    )


def test_merging_either_profile_again_changes_nothing():
    merged = merged_profile(OLDER, NEWER)
    assert merged_profile(OLDER, merged) == merged_profile(NEWER, merged) == merged
