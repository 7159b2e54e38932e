"""The page on a phone, by keyboard, in dark mode, and as axe-core sees it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.sample import LONG_WORD
from tests.web.tab import button, ratings

PHONE = {"width": 360, "height": 740, "has_touch": True, "is_mobile": True}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def tour(tab, newcomer):
    """Show each view and dialog in turn, with long and odd texts, and yield its name."""
    page = tab.page
    tab.item_ids()
    tab.ask(domain="islands", member=["<b>\"id'</b>", newcomer], **{"as": newcomer})
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    button(tab.card("east"), "7").click()
    tab.toast("a rating of 7")
    tab.field("Add a person").fill(LONG_WORD)
    expect(page.locator("#person-options")).to_be_visible()
    yield "a list"
    page.keyboard.press("Escape")
    tab.ask(domain="stalls", member=["vera", "penny"], open_at="Saturday 23:00")
    tab.type("Within km", "far")
    expect(tab.errors).to_be_visible()
    yield "an empty list and an error"
    for opener in ("Edit Vera", "Save as a group"):
        tab.press(opener)
        expect(page.get_by_role("dialog")).to_be_visible()
        yield opener
        tab.press("Cancel")
    assert tab.ask("ratings", domain="islands", member=newcomer) == ["east"]
    yield "Ratings"
    assert tab.ask(
        "plan", member=["vera", "ben"], plan_stop=["stalls,60,,"] * 2, plan_start="2031-06-07T11:00"
    )
    yield "Plan"
    for view, parts in (
        ("Outcomes", ["#outcomes table"]),
        ("System", [".heat", "#influence ol", "#topics ul"]),
    ):
        tab.open_view(view)
        for part in parts:
            expect(page.locator(part)).to_be_visible()
        yield view


@pytest.mark.parametrize(
    "screen",
    [{"color_scheme": "light"}, PHONE | {"width": 320, "color_scheme": "dark"}],
    ids=["desk", "dark phone"],
)
def test_no_view_breaks_an_accessibility_rule_or_overflows(open_tab, site, newcomer, screen):
    tab = open_tab(site, **screen)
    for name in tour(tab, newcomer):
        found = Axe().run(
            tab.page, options={"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
        )
        assert found.violations_count == 0, f"{name}: {found.generate_report()}"
        assert tab.page.evaluate(OVERFLOW) == 0, name


def test_dark_mode_is_dark(open_tab, site):
    shade = "() => Math.max(...getComputedStyle(document.body).backgroundColor.match(/\\d+/g))"
    assert open_tab(site, color_scheme="dark").page.evaluate(shade) < 50


def test_forty_members_leave_the_list_in_sight(tab):
    tab.ask(member=[str(number) for number in range(40)])
    expect(tab.cards.first).to_be_in_viewport(ratio=1)
    tab.press("Show all 40")
    assert len(tab.chip_ids()) == 40


def test_on_a_phone_a_link_opens_on_its_answer_and_buttons_fit_a_finger(open_tab, site):
    members = "&".join(f"member={number}" for number in range(40))
    tab = open_tab(url=f"http://{site.http_address}/#recommend?domain=stalls&{members}", **PHONE)
    tab.item_ids()
    expect(tab.page.locator("#answer-title")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator("#map .pin").first).to_be_in_viewport()
    tab.page.get_by_text("Who is going, and what for").tap()
    for control in (button(tab.page, "Remove 39"), button(tab.cards.first, "5")):
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
    button(tab.page, "Remove 39").tap()
    expect(button(tab.page, "Show all 39")).to_be_visible()


def test_the_keyboard_picks_a_person_rates_takes_back_and_keeps_its_place(tab, api, newcomer):
    page, keys = tab.page, tab.page.keyboard

    def tab_to(target):
        for _ in range(80):
            keys.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("Tab does not reach it")

    tab_to(button(page, "Remove Asha"))
    for _ in range(4):
        keys.press("Enter")
    expect(tab.field("Add a person")).to_be_focused()
    keys.insert_text(newcomer)
    expect(page.get_by_role("option", name="as a new person")).to_be_visible()
    keys.press("ArrowUp")
    keys.press("Enter")
    first = tab.item_ids()[0]

    five = button(tab.card(first), "5")
    tab_to(five)
    keys.press("Enter")
    expect(five).to_have_attribute("aria-pressed", "true")
    expect(five).to_be_focused()
    assert ratings(api, "restaurants", newcomer) == {first: 5}
    keys.press("Tab")
    keys.press("Enter")
    tab.toast("taken back")
    expect(button(tab.card(first), "1")).to_be_focused()
    assert ratings(api, "restaurants", newcomer) == {}
