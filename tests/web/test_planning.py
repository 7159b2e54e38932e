from playwright.sync_api import expect

DAY = {
    "domain": "stalls",
    "plan_start": "2031-06-07T11:00",
    "plan_stop": ["stalls,60,,", "stalls,30,13:00,"],
}


def times(tab):
    return tab.page.locator("#timeline .times")


def test_a_plan_has_a_timeline_on_the_places_clock_and_a_route(open_tab, site):
    tab = open_tab(site, timezone_id="America/Los_Angeles")
    tab.item_ids()
    sent = []
    tab.page.on("request", lambda request: sent.append(request.url))
    planned = tab.ask("plan", member="vera", near="60.16, 24.94", **DAY)
    assert sum(url.endswith("/Plan") for url in sent) == 1
    assert len(set(planned)) == 2 and set(planned) <= {"node/0", "node/1", "node/5"}
    expect(tab.page.locator("#plan-status")).to_have_text("7 Jun 2031. Times are those of Europe/Helsinki.")
    expect(times(tab)).to_contain_text(["11:", "13:00–13:30"])
    expect(tab.page.locator("#timeline .leg")).to_contain_text(["1.1 km, about", "to spare"])
    expect(tab.page.locator("#route .pin")).to_have_count(2)
    expect(tab.page.locator("#route .route")).to_have_count(1)


def test_a_plan_is_asked_for_again_where_its_places_keep_another_time_than_the_guess(tab):
    tab.page.route("**/GetItem", lambda route: route.fulfill(json={"timeZone": "Europe/London"}))
    tab.ask("plan", member="vera", **DAY)
    expect(times(tab)).to_contain_text([":", "13:00–13:30"])
    expect(tab.page.locator("#plan-status")).to_contain_text("Europe/Helsinki")


def test_stops_are_edited_and_come_back_with_the_plan_that_was_shown(tab):
    tab.ask("plan", member="kim-1", **DAY)
    tab.press("Add a stop")
    tab.field("Feel like").last.fill("fish")
    tab.page.keyboard.press("Enter")
    tab.press("Remove stop 1")
    assert tab.item_ids()[1:] == ["node/4"]
    expect(times(tab)).to_have_text(["13:00–13:30", "13:30–14:30"])

    best = tab.ask("plan", member="kim-1", **DAY)
    tab.press("Plan 2")
    second = tab.item_ids()
    assert tab.reload() == second != best


def test_a_bad_stop_is_refused_at_its_field_and_an_obstacle_is_lifted_in_one_press(tab):
    planned = tab.ask("plan", member="kim-1", **DAY)
    tab.expect_failed_calls(400)
    minutes = tab.field("Minutes").last
    minutes.fill("99999")
    minutes.press("Enter")
    expect(minutes).to_have_attribute("aria-invalid", "true")
    assert tab.item_ids() == planned

    assert tab.ask("plan", member="kim-1", plan_budget=3, **DAY) == []
    expect(tab.page.locator("#no-plan")).to_contain_text("budget")
    tab.press("Lift the budget")
    assert tab.item_ids() == planned


def test_taking_a_plan_stores_a_visit_to_each_stop(tab, api, newcomer):
    planned = tab.ask("plan", member=newcomer, **DAY)
    tab.press("We took this plan")
    tab.toast("Noted")
    assert [each.item_id for each in api.list_ratings("stalls", newcomer).visits] == sorted(planned)


def test_the_view_opens_on_a_day_of_its_own(tab):
    tab.open_view("Plan")
    expect(tab.page.locator(".stop")).to_have_count(3)
    tab.item_ids()
    expect(tab.page.locator("#plan-title")).to_have_text("A day for Asha, Ben, Chen and Dara")
    expect(tab.errors).to_have_count(0)
