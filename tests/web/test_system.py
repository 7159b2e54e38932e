from playwright.sync_api import expect

from cdgrs.client import Client


def help_in_words(pair):
    if not pair.HasField("held_out"):
        return "not measured"
    return f"helps by {pair.held_out.gain:.0%}" if pair.held_out.gain else "no help"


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
    helps = [help_in_words(pair) for pair in cells if pair.target != pair.source]
    assert "not measured" in helps and len(set(helps)) > 1
    expect(page.locator(".heat .help")).to_have_text(helps)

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
    expect(state).to_contain_text(f"Refresh {generation + 1} ended", timeout=120_000)
    expect(button).to_be_focused()


def test_an_empty_cluster_says_what_to_do_and_services_that_stop_are_named(open_tab, start_cluster):
    cluster = start_cluster(["wines"], scales={"wines": "50:100"})
    tab = open_tab(cluster)
    page = tab.page
    expect(page.locator("#empty")).to_contain_text("cdgrs import ratings ratings.csv --domain wines")
    tab.open_view("System")
    expect(page.locator("#refresh-state")).to_have_text("There has been no refresh yet.")
    expect(page.locator("#correlations")).to_contain_text("after the first refresh")

    tab.open_view("Recommend")
    with Client(cluster.address) as client:
        client.put_ratings("wines", [("ann", "red", 90), ("bob", "white", 70), ("bob", "rosé", 80)])
        assert sorted(tab.ask_as("ann")) == ["rosé", "white"]
        page.locator("[data-item=white]").get_by_label("Rating from 50 to 100").fill("87.5")
        page.keyboard.press("Enter")
        tab.toast("a rating of 87.5")
        assert [each.rating for each in client.list_ratings("wines", "ann").ratings] == [90, 87.5]

    tab.expect_failed_calls(503, "ERR_CONNECTION")
    cluster.processes["aggregator"][0].stop()
    tab.ask_as("bob")
    expect(page.locator("#warnings")).to_contain_text("had to do without aggregator")
    cluster.processes["redis"][0].stop()
    tab.ask_as("ann")
    expect(page.locator("#warnings")).to_contain_text("recent changes may be missing")
    tab.open_view("System")
    expect(page.locator("#health")).to_have_text("Not answering: aggregator and redis.")
    cluster.processes["gateway"][0].stop()
    expect(page.locator("#system-error")).to_contain_text("The gateway does not answer")


def test_a_key_is_asked_for_and_kept_in_the_tab_alone(open_tab, start_cluster):
    tab = open_tab(start_cluster(["wines"], env={"CDGRS_READ_KEYS": "reader", "CDGRS_ADMIN_KEYS": "owner"}))
    tab.expect_failed_calls(401, 403)
    page, dialog = tab.page, tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("This gateway needs a key.")
    tab.type("Key", "mistyped")
    expect(dialog).to_contain_text("does not know that key")
    tab.type("Key", " reader ")
    expect(page.locator("#empty")).to_contain_text("There is nothing in wines yet")

    page.reload()
    tab.open_view("System")
    page.get_by_role("button", name="Refresh now").click()
    expect(dialog).to_contain_text("needs a key with admin scope")
    page.keyboard.press("Escape")
    expect(page.locator("#refresh-error")).to_contain_text("needs a key with admin scope")
    page.get_by_role("button", name="Refresh now").click()
    tab.type("Key", "owner")
    expect(page.locator("#refresh-state")).to_contain_text("Refresh 1 ended")
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert "owner" not in page.url + page.get_by_label("Key", exact=True).input_value()
