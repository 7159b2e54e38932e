import re

from playwright.sync_api import expect

from cdgrs.v1.constraints_pb2 import Visited
from cdgrs.v1.ranking_pb2 import Model, ReasonKind, Strategy
from cdgrs_cli.city import CENTRE, FRIENDS, GROUP_ID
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


def test_every_control_reaches_the_request(tab):
    page = tab.page
    typed = {
        "Near": " 28.6 -77.25 ",
        "Within km": "2.5",
        "Lowest price": "0",
        "Highest price": "700",
        "Open at": "Friday 23:30",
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
        "constraints": {
            "near": {"latitude": 28.6, "longitude": -77.25},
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


def test_an_empty_list_says_what_each_filter_removed(tab, api):
    tab.type("Highest price", "1")
    removed = api.recommend("restaurants", group_id=GROUP_ID, max_price=1).removed
    assert tab.item_ids() == []
    expect(tab.page.locator("#empty")).to_contain_text(f"{removed['price']} outside the price range")
    expect(tab.page.locator("#empty")).to_contain_text(f"{removed['tags']} with the wrong tags")


def test_bad_input_is_named_by_its_label_and_leaves_no_old_list(tab):
    tab.expect_failed_calls(400)
    for label, text, message in [
        ("Open at", "soon", "Open at: must be a time"),
        ("Near", "the station", "Near: must be a latitude and a longitude"),
        ("Near", "91, 0", "Near: must be"),
        ("Within km", "2", "Near: is required with “Within km”"),
    ]:
        tab.type(label, text)
        expect(tab.page.locator("#answer-error")).to_contain_text(message)
        expect(tab.page.locator("[aria-invalid=true]")).to_have_accessible_name(message.split(":")[0])
        assert tab.item_ids() == []
        tab.type(label, "")
        assert tab.item_ids() != []
        expect(tab.page.locator("[aria-invalid=true]")).to_have_count(0)


def test_people_are_found_by_name_or_taken_by_id(tab, api, newcomer):
    assert tab.ask_as() == []
    expect(tab.page.locator("#empty")).to_contain_text("Who is going?")
    tab.page.get_by_label("Add a person").fill("ASH")
    tab.page.get_by_role("option", name="Asha asha").click()
    tab.add("Dara")
    tab.add(newcomer)
    assert tab.item_ids() == item_ids(api.recommend("restaurants", ["asha", "dara", newcomer]))
    expect(tab.page.locator("#warnings")).to_contain_text(f"Nothing is known of {newcomer}")
    expect(tab.page.locator("#group")).to_have_value("")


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
