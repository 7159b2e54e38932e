import re

from playwright.sync_api import expect

from cdgrs.v1.constraints_pb2 import Visited
from cdgrs.v1.ranking_pb2 import Basis, Model, ReasonKind, Strategy
from cdgrs_cli.city import CENTRE, FRIENDS, GROUP_ID
from tests.web.sample import STALLS
from tests.web.tab import item_ids


def test_opens_on_the_first_saved_group_and_shows_what_the_api_answers(tab, api):
    answer = api.recommend("restaurants", group_id=GROUP_ID)
    assert tab.item_ids() == item_ids(answer) != []
    expect(tab.page.locator("#answer-title")).to_have_text("restaurants for Asha, Ben, Chen and Dara")

    best, card = answer.recommendations[0], tab.cards.first
    expect(card.get_by_role("heading")).to_have_text(best.item.name)
    expect(card.locator(".rating")).to_have_text([f"{best.predicted_ratings[each]:.1f}" for each in FRIENDS])
    least_keen = [each.least_keen_member_id.title() for each in answer.recommendations]
    expect(tab.cards.locator(".least-keen bdi")).to_have_text(list(filter(None, least_keen)))
    assert any(least_keen)
    expect(card.locator(".reasons span")).to_have_text([reason.text for reason in best.reasons])
    expect(card.locator(".facts")).to_have_text(f"Price {best.item.price:,.0f}")
    members = tab.page.locator("#members li")
    expect(members).to_contain_text([f"{member.weight:.0%} of the say" for member in answer.members])
    expect(members.first).to_contain_text("needs vegetarian")


def test_every_kind_of_reason_is_shown_as_text_and_a_plain_fact_has_no_share(tab):
    kinds = ReasonKind.keys()[1:]
    reasons = [{"kind": kind, "text": f"“<img src=x>” {kind}", "share": 0.5} for kind in kinds]

    def with_every_kind(route):
        reply = route.fetch().json()
        reply["recommendations"][0]["reasons"] = reasons
        route.fulfill(json=reply)

    tab.page.route("**/Recommend", with_every_kind)
    tab.choose("Domain", "hotels")
    shown = tab.cards.first.locator(".reasons")
    expect(shown.locator("span")).to_have_text([reason["text"] for reason in reasons])
    shares = ["" if kind == "REASON_KIND_UNEXPLAINED" else "50%" for kind in kinds]
    expect(shown.locator("b")).to_have_text(shares)


def test_every_basis_of_the_contract_has_its_words(tab):
    def with_every_basis(route):
        reply = route.fetch().json()
        reply["members"][0]["bases"] = Basis.keys()[1:]
        route.fulfill(json=reply)

    tab.page.route("**/Recommend", with_every_basis)
    assert tab.ask(domain="hotels", member="ben") != []
    words = tab.page.locator("#members li > .quiet").inner_text()
    assert len(set(re.split(", | and ", words))) == len(Basis.keys()) - 1


def test_every_control_reaches_the_request(tab):
    page = tab.page
    typed = {
        "Near": " 28.6 -77.25; 28.7, -77 ",
        "Within km": "2,5",
        "Search": "rooftop",
        "Lowest price": "0",
        "Highest price": "700",
        "Open at": "Friday 23:30",
        "For minutes": "90",
        "Any of these tags": "arts, Old Town,",
        "All of these tags": "terrace",
        "None of these tags": "luxury",
    }
    for label, text in typed.items():
        tab.type(label, text)
    for box in page.get_by_role("checkbox").all():
        box.check()
    tab.choose("Domain", "hotels")
    tab.choose("Already rated", "Keep in the list")
    tab.choose("Model", "Most liked")
    tab.choose("Variety", "Some")
    tab.item_ids()
    with page.expect_request("**/Recommend") as sent:
        tab.choose("Strategy", "Least misery")
    assert sent.value.post_data_json == {
        "domain": "hotels",
        "groupId": GROUP_ID,
        "pageSize": 10,
        "model": "MODEL_POPULAR",
        "strategy": "STRATEGY_LEAST_MISERY",
        "targetDomainOnly": True,
        "ignoreNeeds": True,
        "ignoreTurns": True,
        "search": "rooftop",
        "variety": 0.5,
        "label": "page",
        "constraints": {
            "near": {"latitude": 28.6, "longitude": -77.25},
            "nearAll": [{"latitude": 28.7, "longitude": -77}],
            "nearHomes": True,
            "openMinutes": 90,
            "withinKm": 2.5,
            "minPrice": 0,
            "maxPrice": 700,
            "openAt": "Friday 23:30",
            "anyTags": ["arts", "Old Town"],
            "allTags": ["terrace"],
            "noTags": ["luxury"],
            "visited": "VISITED_KEEP",
            "keepUnknown": True,
        },
    }
    assert sent.value.response().ok


def test_offers_every_choice_of_the_contract(tab):
    for name, enum in {"model": Model, "strategy": Strategy, "visited": Visited}.items():
        offered = tab.page.locator(f"[name={name}] option").evaluate_all("all => all.map(each => each.value)")
        assert offered == enum.keys()[1:]


def test_conditions_narrow_the_list_and_show_distance_and_opening(tab, api):
    tab.type("Near", f"{CENTRE[0]}, {CENTRE[1]}")
    tab.type("Within km", "5")
    tab.type("Open at", "Friday 20:00")
    answer = api.recommend("restaurants", group_id=GROUP_ID, near=CENTRE, within_km=5, open_at="Friday 20:00")
    assert tab.item_ids() == item_ids(answer) != []
    expect(tab.cards.first.locator(".facts")).to_have_text(re.compile(r"\d k?mOpen$"))


def test_more_pages_add_to_the_list_until_there_are_none(tab, api):
    everything = item_ids(api.recommend("restaurants", group_id=GROUP_ID, page_size=1000))
    assert len(everything) > 20
    more = tab.page.get_by_role("button", name="Show more")
    for shown in range(10, len(everything), 10):
        more.press("Enter")
        expect(tab.cards.nth(shown)).to_be_focused()
    assert tab.item_ids() == everything
    expect(more).to_be_hidden()


def test_a_slow_reply_does_not_replace_a_newer_one(tab, api):
    page, held = tab.page, []
    page.route("**/Recommend", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/Recommend"):
        tab.choose("Domain", "islands")
    tab.choose("Domain", "hotels")
    hotels = tab.item_ids()
    with page.expect_event("requestfinished"):
        held[0].continue_()
    page.evaluate("fetch('healthz').then(reply => reply.json())")
    assert tab.item_ids() == hotels == item_ids(api.recommend("hotels", group_id=GROUP_ID))


def test_under_most_influential_member_one_member_has_all_the_say(tab, api):
    tab.choose("Strategy", "Most influential member")
    members = api.recommend("restaurants", group_id=GROUP_ID, strategy="most_influential").members
    assert sorted(member.weight for member in members) == [0, 0, 0, 1]
    shares = [f"{member.weight:.0%} of the say" for member in members]
    expect(tab.page.locator("#members .spread .quiet")).to_have_text(shares)


def test_a_search_puts_matches_first_and_marks_the_rest(tab):
    tab.ask(domain="stalls", member="kim-1")
    tab.type("Search", "falafel sushi")
    assert tab.item_ids()[0] == "node/0"
    expect(tab.page.locator("#warnings")).to_contain_text("No place that meets the conditions has “sushi”.")
    expect(tab.cards.get_by_text("not a match")).to_have_count(len(STALLS) - 1)


def test_tags_are_suggested_with_their_counts(tab):
    tab.ask(domain="stalls", member="kim-1")
    tab.field("Any of these tags").fill("fish, gr")
    tab.page.get_by_role("option", name="grill 2 places").click()
    expect(tab.field("Any of these tags")).to_have_value("fish, grill")
    assert sorted(tab.item_ids()) == ["node/2", "node/3", "node/4"]


def test_hours_and_the_credit_for_a_maps_places_need_no_hover(tab):
    expect(tab.page.locator("#credits")).to_be_empty()
    tab.ask(domain="stalls", member="kim-1")
    expect(tab.card("node/4").get_by_text("Hours: 10:00-23:30")).to_be_visible()
    expect(tab.page.locator("#credits")).to_have_text("Places © OpenStreetMap contributors, under the ODbL")


def test_stars_are_predicted_only_where_some_rating_stands_behind_them(tab, api):
    entries = api.recommend("stalls", ["kim-1"]).recommendations
    unrated = [entry.item_id for entry in entries if entry.unfounded_member_ids]
    assert tab.ask(domain="stalls", member="kim-1") and unrated
    expect(tab.card("node/0").locator(".stars")).to_have_count(1)
    expect(tab.card(unrated[0]).locator(".predictions")).to_have_count(0)
