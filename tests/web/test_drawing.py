import pytest
from playwright.sync_api import expect

from tests.web.sample import ISLANDS, LONG_WORD, MARKUP


def pin(tab, item_id):
    return tab.page.locator(f".pin[data-index='{tab.item_ids().index(item_id)}']")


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
    expect(tab.page.locator("figcaption")).to_contain_text("1 item without a position")

    tab.page.get_by_role("button", name="Use the middle of the map").click()
    expect(tab.page.get_by_label("Near")).to_have_value("60.0033, 179.9967")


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
    for place in ("#matches", "#people", "#group", "#answer-title", "#members", "#actor", "#map", "#list"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    page.locator("[data-item=east]").get_by_role("button", name="Good").click()
    tab.toast(MARKUP)
    expect(page.locator("body script, main img, #toast img")).to_have_count(0)


@pytest.mark.parametrize("width", [320, 768])
def test_neither_view_overflows_a_narrow_screen(open_tab, site, width):
    tab = open_tab(site, width)
    page = tab.page
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert tab.item_ids() != []
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert page.evaluate(overflow) == 0

    show_markup(tab)
    page.get_by_label("Add a person").fill(LONG_WORD)
    expect(page.locator("#matches")).to_be_visible()
    assert page.evaluate(overflow) == 0

    page.keyboard.press("Escape")
    tab.open_view("System")
    for part in (".heat", "#influence ol", "#topics ul"):
        expect(page.locator(part)).to_be_visible()
    assert page.evaluate(overflow) == 0


def test_every_control_has_a_name(tab):
    for view in ("Recommend", "System"):
        tab.open_view(view)
        tab.item_ids()
        lines = tab.page.locator("body").aria_snapshot().splitlines()
        roles = ("button", "combobox", "textbox", "spinbutton", "checkbox", "link")
        controls = [words for line in lines if (words := line.split())[1].rstrip(":") in roles]
        assert len(controls) >= 5
        assert [words for words in controls if len(words) < 3 or not words[2].startswith('"')] == []
