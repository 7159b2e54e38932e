from playwright.sync_api import expect


def test_shows_counts_correlations_influential_users_and_topics(tab, api):
    page = tab.page
    tab.open_view("System")
    expect(page.locator("#health")).to_have_text("Every service is answering.")
    for domain in api.get_status().domains:
        counts = [f"{count:,}" for count in (domain.users, domain.items, domain.ratings, domain.visits)]
        cells = page.locator("#services").get_by_role("row", name=domain.name).get_by_role("cell")
        expect(cells).to_have_text(["up", *counts, f"{domain.min_rating:g} to {domain.max_rating:g}"])

    pairs = {(each.target, each.source): each for each in api.list_correlations().correlations}
    expect(page.locator(".heat tbody td")).to_have_count(len(pairs))
    names = page.locator(".heat thead th").all_inner_texts()
    cells = [pairs[target, source] for target in names for source in names]
    expect(page.locator(".heat .weight")).to_have_text([f"{pair.weight:.2f}" for pair in cells])

    for option, domain in (("all domains", ""), ("hotels", "hotels")):
        tab.choose("Ranked in", option)
        users = api.list_influential_users(domain=domain).users
        expect(page.locator("#influence li")).to_contain_text([user.user_id for user in users])

    tab.choose("Found in", "hotels")
    topics = api.list_topics("hotels").topics
    assert topics
    expect(page.locator("#topics bdi")).to_have_text([", ".join(topic.words[:3]) for topic in topics])


def test_the_button_runs_a_refresh_and_keeps_the_focus(tab, api):
    generation = api.get_status().refresh.generation
    tab.open_view("System")
    state, button = tab.page.locator("#refresh-state"), tab.page.get_by_role("button", name="Refresh now")
    expect(state).to_contain_text(f"Refresh {generation} ended")
    button.press("Enter")
    expect(state).to_contain_text(f"Refresh {generation + 1} ended")
    expect(button).to_be_focused()


def test_says_in_words_which_domains_help_which(tab):
    def with_gains(route):
        status = route.fetch().json()
        status["domains"][0]["sourceGains"] = [
            {"source": "hotels", "gain": 0.2, "users": 90},
            {"source": "islands", "gain": 0, "users": 90},
        ]
        route.fulfill(json=status)

    tab.page.route("**/GetStatus", with_gains)
    tab.open_view("System")
    expect(tab.page.locator("#help li").first).to_have_text(
        "restaurants is helped by hotels (20%); it gains nothing beyond chance from islands; "
        "it shares too few users with stalls to tell."
    )


def test_a_frozen_gateway_is_not_said_to_answer_and_the_error_goes_when_it_does(tab):
    page, health, held = tab.page, tab.page.locator("#health"), []
    page.clock.install()
    tab.open_view("System")
    expect(health).to_have_text("Every service is answering.")
    page.route("**/GetStatus", lambda route: held.append(route))
    with page.expect_request("**/GetStatus"):
        page.clock.fast_forward("00:06")
    page.clock.fast_forward("00:13")
    expect(health).to_contain_text("The state of the services is unknown.")
    expect(page.locator("#system-error")).to_have_text("The gateway does not answer.")
    expect(page.locator("#services")).to_be_hidden()

    page.route("**/GetStatus", lambda route: route.continue_())
    page.clock.fast_forward("00:06")
    expect(health).to_have_text("Every service is answering.")
    expect(tab.errors).to_have_count(0)
