import math
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.web.sample import ISLANDS, MARKUP, STALLS
from tests.web.tab import button


def pin(tab, item_id):
    return tab.page.locator(f"#map .pin[data-index='{tab.item_ids().index(item_id)}']")


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def show_markup(tab):
    tab.item_ids()
    tab.page.locator("#group").select_option("with-markup")
    tab.choose("Domain", "islands")
    assert len(tab.item_ids()) == 4


def test_the_map_keeps_directions_and_proportions_across_longitude_180(tab):
    tab.choose("Domain", "islands")
    corner, east, north = (middle(pin(tab, item_id)) for item_id in ISLANDS)
    side = east[0] - corner[0]
    assert side > 100
    assert east == pytest.approx((corner[0] + side, corner[1]), abs=1)
    assert north == pytest.approx((corner[0], corner[1] - side), abs=1)
    expect(tab.page.locator("#map figcaption")).to_contain_text("1 item without a position")

    tab.page.get_by_role("button", name="Use the middle of the map").click()
    expect(tab.field("Near")).to_have_value("60.0033, 179.9967")


def test_the_circle_on_the_map_has_the_radius_that_was_asked_for(tab):
    tab.choose("Domain", "islands")
    tab.type("Near", "60, 179.99")
    tab.type("Within km", "2")
    corner, east = middle(pin(tab, "corner")), middle(pin(tab, "east"))
    reach = tab.page.locator(".reach")
    assert middle(reach) == pytest.approx(corner, abs=1)
    assert (east[0] - corner[0]) / reach.bounding_box()["width"] == pytest.approx(1.112 / 4, rel=0.03)


def test_pins_and_cards_point_at_each_other(tab):
    tab.choose("Domain", "islands")
    pin(tab, "east").click()
    expect(tab.page.locator("[data-item=east]")).to_be_focused()
    tab.page.locator("[data-item=north]").hover()
    expect(tab.page.locator(".pin.current text")).to_have_text(str(tab.item_ids().index("north") + 1))


def test_users_text_stays_text(tab):
    page = tab.page
    show_markup(tab)
    page.get_by_label("Add a person").fill("<script>")
    for place in (
        "#person-options",
        "#people",
        "#group",
        "#answer-title",
        "#members",
        "#answer-actor",
        "#map",
        "#list",
    ):
        expect(page.locator(place)).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    button(tab.card("east"), "Good").click()
    tab.toast(MARKUP)
    tab.open_view("Ratings")
    expect(page.locator("#rated")).to_contain_text(MARKUP)
    tab.ask(domain=MARKUP, member=MARKUP, search=MARKUP)
    expect(tab.errors).to_contain_text(MARKUP)
    expect(page.locator("body script, main img, #toast img")).to_have_count(0)


def test_pins_of_places_on_one_spot_do_not_cover_each_other(tab):
    item_ids = tab.ask(domain="stalls", member="kim-1")
    pins = [pin(tab, item_id) for item_id in item_ids]
    assert len(pins) == len(STALLS)
    width = pins[0].bounding_box()["width"]
    assert min(math.dist(*pair) for pair in combinations(map(middle, pins), 2)) >= width - 1
    pins[-1].click()
    expect(tab.card(item_ids[-1])).to_be_focused()


def test_a_press_on_the_map_sets_the_point_also_after_zooming_out(tab):
    tab.choose("Domain", "islands")
    tab.item_ids()
    tab.press("Zoom out")
    (east, _), (_, north) = middle(pin(tab, "east")), middle(pin(tab, "north"))
    tab.page.mouse.click(east, north)
    expect(tab.page.locator("#map .near")).to_have_count(1)
    point = [float(part) for part in tab.field("Near").input_value().split(",")]
    assert point == pytest.approx([ISLANDS["north"][0], ISLANDS["east"][1]], abs=3e-4)


def test_the_point_can_be_a_place_by_name_or_the_browsers_position(open_tab, site):
    tab = open_tab(site, permissions=["geolocation"], geolocation={"latitude": 1.5, "longitude": -2.25})
    tab.item_ids()
    tab.field("Near").fill("falafel car")
    tab.page.get_by_role("option", name="Falafel Cart stalls").click()
    expect(tab.field("Near")).to_have_value("60.1700, 24.9400")
    tab.press("Use my position")
    expect(tab.field("Near")).to_have_value("1.5000, -2.2500")
