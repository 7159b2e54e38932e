from playwright.sync_api import expect

from tests.web.tab import button, ratings


def lose_replies(tab, method, count):
    """Let a method's calls through, but drop the first replies. Return the list of their request ids."""
    request_ids = []

    def lose(route):
        request_ids.append(route.request.post_data_json["requestId"])
        reply = route.fetch()
        route.abort() if len(request_ids) <= count else route.fulfill(response=reply)

    tab.expect_failed_calls("ERR_FAILED")
    tab.page.route(f"**/{method}", lose)
    return request_ids


def test_a_write_whose_reply_is_lost_is_sent_again_under_its_id_and_shown_as_saved(tab, api, newcomer):
    first = tab.ask(member=newcomer)[0]
    request_ids = lose_replies(tab, "PutRatings", 1)
    button(tab.cards.first, "4").click()
    tab.toast("a rating of 4")
    button(tab.cards.first, "5").click()
    tab.toast("a rating of 5")
    assert request_ids[0] == request_ids[1] != request_ids[2]
    assert ratings(api, "restaurants", newcomer) == {first: 5}
    expect(tab.errors).to_have_count(0)


def test_a_write_that_never_gets_a_reply_is_not_called_unsaved_and_its_card_shows_the_truth(tab, newcomer):
    tab.ask(member=newcomer)
    lose_replies(tab, "PutRatings", 99)
    button(tab.cards.first, "4").click()
    expect(tab.cards.first.locator(".error")).to_contain_text("This may or may not be saved")
    expect(tab.cards.first.get_by_role("button", pressed=True)).to_have_text(["4"])
    button(tab.cards.first, "4").click()
    expect(tab.errors).to_have_count(0)
