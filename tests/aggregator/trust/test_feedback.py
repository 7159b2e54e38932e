def test_an_item_goes_last_while_a_members_latest_verdict_on_it_is_bad(client):
    items = [f"verdict-{n}" for n in range(3)]
    rows = [(f"verdict-fan{fan}", item, 5) for n, item in enumerate(items) for fan in range(3 - n)]
    client.put_ratings(
        "hotels", [*rows, ("verdict-me", "verdict-shared", 5), ("verdict-fan0", "verdict-shared", 5)]
    )

    def ask():
        answer = client.recommend("hotels", ["verdict-me"], shortlist_item_ids=items)
        return answer.answer_id, [entry.item_id for entry in answer.recommendations]

    first_id, first = ask()
    client.send_feedback(first_id, first[0], "bad")
    second_id, second = ask()
    assert second == [*first[1:], first[0]]

    client.send_feedback(second_id, first[0], "good")
    assert ask()[1] == first
    client.erase_user("verdict-fan0")  # This rewrites both verdicts, which must keep their order.
    assert ask()[1][0] == first[0]
