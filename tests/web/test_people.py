import pytest
from playwright.sync_api import expect

from cdgrs.client import DomainPreferences, Profile
from tests.web.tab import item_ids


@pytest.fixture
def alone(tab):
    assert tab.ask() == []
    expect(tab.page.locator("#empty")).to_contain_text("Who is going?")
    return tab


def groups_of(api, user_id):
    return [(group.name, group.member_ids) for group in api.list_groups(user_id=user_id).groups]


def test_enter_takes_the_suggested_person_whatever_the_spacing_and_with_or_without_a_profile(alone, api):
    for typed in ("Ash", "dara ", "5", "sailor"):
        alone.add(typed)
    assert alone.chip_ids() == ["asha", "dara", "5", "sailor"]
    assert alone.item_ids() == item_ids(api.recommend("restaurants", alone.chip_ids()))
    expect(alone.page.locator("#members")).to_contain_text("needs vegetarian")


def test_enter_chooses_neither_of_two_namesakes(alone):
    alone.type("Add a person", "Kim")
    second = alone.page.get_by_role("option", name="Kim kim-2")
    expect(second).to_be_visible()
    assert alone.chip_ids() == []
    second.click()
    alone.add("kim-1")
    expect(alone.page.locator("#people bdi")).to_have_text(["Kim (kim-2)", "Kim (kim-1)"])


def test_an_unknown_id_is_added_only_by_choosing_to(alone, newcomer):
    alone.type("Add a person", f"{newcomer} ")
    offer = alone.page.get_by_role("option", name=f"Add “{newcomer}” as a new person")
    expect(offer).to_be_visible()
    assert alone.chip_ids() == []
    offer.click()
    assert alone.chip_ids() == [newcomer]


def test_a_member_without_a_say_is_not_called_unknown(tab):
    warnings = tab.page.locator("#warnings")
    tab.ask(member=["ben", "vera"], ignore_needs="on")
    expect(warnings).to_contain_text("No ratings or tastes of Vera were there to go on, so they have no say.")
    tab.ask(member=["ben", "sailor"], target_domain_only="on")
    expect(warnings).to_contain_text("of sailor were there to go on in restaurants alone")


def test_a_group_is_saved_renamed_changed_deleted_and_brought_back(tab, api, newcomer):
    tab.ask(member=["ben", newcomer])
    tab.press("Save as a group")
    tab.type("Name", "Friday dinner")
    expect(tab.errors).to_have_text("Name: is that of another group.")
    tab.type("Name", newcomer)
    tab.toast("is saved")
    tab.press("Rename or delete this group")
    tab.type("Name", f"{newcomer}!")
    tab.toast("!” is saved")
    assert groups_of(api, newcomer) == [(f"{newcomer}!", ["ben", newcomer])]

    tab.add("Chen")
    tab.press("Save as a group")
    tab.press(f"Save as “{newcomer}!”")
    expect(tab.page.locator("#group option:checked")).to_have_text(f"{newcomer}!")
    saved = [(f"{newcomer}!", ["ben", "chen", newcomer])]
    assert groups_of(api, newcomer) == saved

    tab.press("Rename or delete this group")
    tab.press("Delete the group")
    tab.toast("is deleted")
    assert groups_of(api, newcomer) == []
    assert tab.chip_ids() == ["ben", "chen", newcomer]
    tab.press("Undo")
    tab.toast("is saved")
    assert groups_of(api, newcomer) == saved


def test_needs_are_edited_and_the_rest_of_the_profile_stays(tab, api, newcomer):
    kept = {"user_id": newcomer, "birth_year": 1990, "liked_tags": ["sweet, sour"]}
    hotels = {"hotels": DomainPreferences(budget=99)}
    api.put_profiles([Profile(**kept, domains=hotels)])
    tab.ask(domain="stalls", member=newcomer)
    tab.press(f"Edit {newcomer}")
    tab.field("Needs these tags everywhere").fill("vegan")
    tab.type("Pays up to", "cheap")
    expect(tab.errors).to_contain_text("Pays up to: must be a number")
    tab.type("Pays up to", "10")
    tab.toast("The profile is saved.")
    assert tab.item_ids() == ["node/0"]
    domains = hotels | {"stalls": DomainPreferences(budget=10)}
    assert api.get_profile(newcomer).profile == Profile(**kept, required_tags=["vegan"], domains=domains)


def test_an_open_tab_shows_the_members_and_budgets_that_its_list_was_made_from(tab, api, newcomer):
    api.put_group(newcomer, [newcomer])
    assert len(tab.ask(domain="stalls", group=newcomer)) == 6
    api.put_group(newcomer, ["kim-1", newcomer])
    api.put_profiles([Profile(user_id=newcomer, domains={"stalls": DomainPreferences(budget=5)})])
    tab.choose("Strategy", "Average")
    assert tab.item_ids() == ["node/2"]
    assert tab.chip_ids() == ["kim-1", newcomer]
    expect(tab.page.locator("#members .badge")).to_have_text(["pays up to 5"])


def test_no_page_is_added_to_a_list_that_was_made_for_other_needs(tab, api, newcomer):
    tab.ask(member=newcomer)
    api.put_profiles([Profile(user_id=newcomer, required_tags=["vegetarian"])])
    tab.press("Show more")
    assert tab.item_ids() == item_ids(api.recommend("restaurants", [newcomer]))
    expect(tab.page.locator("#members .badge")).to_have_text(["needs vegetarian"])


def test_a_press_that_leaves_a_changed_field_still_removes_the_person(tab):
    tab.field("Highest price").fill("700")
    tab.press("Remove Asha")
    assert tab.chip_ids() == ["ben", "chen", "dara"]
