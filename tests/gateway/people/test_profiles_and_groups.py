from concurrent.futures import ThreadPoolExecutor

from cdgrs import limits
from cdgrs.client import DomainPreferences, Profile
from cdgrs.v1.group_service_pb2 import Group, PutGroupRequest
from tests.gateway.town import PEOPLE, ids, refused


def items(answer):
    return [each.item for each in answer.recommendations]


def test_a_profile_is_stored_replaced_and_deleted_on_every_replica(api, other_api, new):
    profile = Profile(user_id=new("a"), name="Åsa", birth_year=1990, attributes={"smoker": "no"})
    counts = api.put_profiles([Profile(user_id=new("a"), gender="x"), profile]).counts
    assert (counts.stored, counts.replaced) == (1, 1)
    assert other_api.get_profile(new("a")).profile == profile
    api.delete_profile(new("a"))
    with refused("NOT_FOUND", "^user_id: "):
        other_api.get_profile(new("a"))


def test_profiles_are_searched_and_paged_in_order_of_id(api, new):
    api.put_profiles(
        Profile(user_id=new(n), name=new("name").upper() if n % 2 else "") for n in range(9, 0, -1)
    )
    first = api.list_profiles(search=new("Name"), page_size=3)
    second = api.list_profiles(search=new("Name"), page_size=2, page_token=first.next_page_token)
    assert [each.user_id for each in [*first.profiles, *second.profiles]] == [new(n) for n in (1, 3, 5, 7, 9)]
    assert not second.next_page_token


def test_hard_needs_bind_the_group_in_their_domain_unless_lifted(api, other_api, new):
    api.put_profiles(
        [
            Profile(
                user_id=new("a"), domains={"restaurants": DomainPreferences(budget=30, required_tags=["bar"])}
            ),
            Profile(
                user_id=new("b"),
                required_tags=["vegan"],
                domains={"restaurants": DomainPreferences(budget=40)},
            ),
        ]
    )
    group = [new("a"), new("b")]
    bound = items(other_api.recommend("restaurants", group, max_price=45))
    assert bound and all(item.price <= 30 and {"bar", "vegan"} <= set(item.tags) for item in bound)
    hotels = items(api.recommend("hotels", group, page_size=60))
    assert all("vegan" in item.tags for item in hotels) and any(item.price > 40 for item in hotels)
    assert len(ids(api.recommend("restaurants", group, page_size=60, ignore_needs=True))) == 59


def test_someone_with_only_a_profile_gets_a_list_that_reflects_it(api, new):
    api.put_profiles(
        [
            Profile(user_id=new("garden"), liked_tags=["garden"]),
            Profile(user_id=new("family"), companion="Family"),
        ]
    )
    for tag in ("garden", "family"):
        plain, personal = (items(api.recommend("restaurants", new(user))) for user in ("nobody", tag))
        assert sum(tag in item.tags for item in personal) > sum(tag in item.tags for item in plain)


def test_a_saved_group_asks_and_visits_as_its_present_members(api, other_api, new):
    api.put_group(new("g"), [PEOPLE[1], PEOPLE[0], PEOPLE[1]], name="Lunch")
    changed = api.change_members(new("g"), add=new("a"), remove=PEOPLE[1]).group
    assert changed == Group(group_id=new("g"), name="Lunch", member_ids=sorted([new("a"), PEOPLE[0]]))
    assert ids(other_api.recommend("hotels", group_id=new("g"))) == ids(
        api.recommend("hotels", changed.member_ids)
    )
    api.change_members(new("g"), remove=PEOPLE[0])
    other_api.visit("shops", [], new("shop"), group_id=new("g"))
    assert [visit.item_id for visit in api.list_ratings("shops", new("a")).visits] == [new("shop")]
    assert [group.group_id for group in api.list_groups(user_id=new("a")).groups] == [new("g")]
    api.change_members(new("g"), remove=new("a"))
    with refused("INVALID_ARGUMENT", "^group_id: the group has 0 members"):
        api.recommend("hotels", group_id=new("g"))
    api.delete_group(new("g"))
    with refused("NOT_FOUND", "^group_id: "):
        other_api.get_group(new("g"))


def test_changes_of_members_at_the_same_time_all_take_effect(api, other_api, new):
    api.put_group(new("g"), "first")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: (api, other_api)[n % 2].change_members(new("g"), add=str(n)), range(20)))
    assert len(api.get_group(new("g")).group.member_ids) == 21
    with refused("INVALID_ARGUMENT", "^add_ids: "):
        api.change_members(new("g"), add=map(new, range(limits.GROUP_MEMBERS)))


def test_a_write_that_is_sent_again_does_not_undo_a_later_one(api, new):
    request = PutGroupRequest(group=Group(group_id=new("g"), member_ids=["a"]), request_id=new("write"))
    api.stubs.group.PutGroup(request)
    api.change_members(new("g"), add="b")
    api.stubs.group.PutGroup(request)
    assert api.get_group(new("g")).group.member_ids == ["a", "b"]


def test_profiles_are_listed_for_named_users_as_far_as_they_have_one(api):
    api.put_profiles([Profile(user_id=f"named-{n}") for n in (5, 15, 50)])
    found = api.list_profiles(user_ids=["named-50", "named-5", "named-5", "named-6"]).profiles
    assert [profile.user_id for profile in found] == ["named-5", "named-50"]
