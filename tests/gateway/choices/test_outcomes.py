import random

import pytest

from cdgrs.client import query
from cdgrs.v1.ranking_pb2 import MODEL_BLEND, MODEL_POPULAR, STRATEGY_BORDA, STRATEGY_INFLUENCE
from cdgrs.v1.recommendation_service_pb2 import VERDICT_BAD
from tests.gateway.town import ids, refused
from tests.waiting import eventually

DOMAIN = "restaurants"


def test_rows_are_told_apart_by_what_is_asked_for(api, new):
    labels, member = [new("a"), new("b")], new("member")
    api.batch_recommend([query(DOMAIN, member, label=labels[0])] * 2)
    api.recommend(DOMAIN, member, label=labels[0], model="popular", strategy="borda")
    api.recommend(DOMAIN, member, label=labels[1])
    api.recommend(DOMAIN, member, label=labels[1], brief=True)
    rows = api.list_outcomes(["label", "model", "strategy"], labels=labels).outcomes
    assert [(row.label, row.model, row.strategy, row.day, row.answer_count) for row in rows] == [
        (labels[0], MODEL_BLEND, STRATEGY_INFLUENCE, "", 2),
        (labels[0], MODEL_POPULAR, STRATEGY_BORDA, "", 1),
        (labels[1], MODEL_BLEND, STRATEGY_INFLUENCE, "", 1),
    ]
    first = api.list_outcomes("label", labels=labels, page_size=1)
    rest = api.list_outcomes("label", labels=labels, page_token=first.next_page_token)
    assert [row.answer_count for row in (*first.outcomes, *rest.outcomes)] == [3, 1]
    day = api.list_outcomes("day", labels=labels).outcomes[0].day
    assert api.list_outcomes(labels=labels, first_day=day, last_day=day).outcomes
    assert not api.list_outcomes(labels=labels, last_day="2020-01-01").outcomes


@pytest.mark.parametrize("seed", range(2))
def test_counts_are_those_of_what_stands_after_any_changes_on_any_replica(api, other_api, party, new, seed):
    rng, labels, (_, members) = random.Random(seed), [new("a"), new("b")], party(0, 1)
    pages = []  # the answer's number, its label, the number of items before, the page
    for number in range(6):
        token, label = "", labels[number % 2]
        for before in (0, 3):
            client = rng.choice([api, other_api])
            page = client.recommend(DOMAIN, members, page_size=3, page_token=token, label=label)
            pages.append((number, label, before, page))
            token = page.next_page_token
    ranks, verdicts = {}, {}
    for _ in range(40):
        client, (number, label, before, page) = rng.choice([api, other_api]), rng.choice(pages)
        place, who = rng.randrange(3), rng.choice([members, members[:1], members[1:]])
        item = ids(page)[place]
        match rng.choice(["choose", "choose", "undo", "good", "good", "bad", "withdraw"]):
            case "choose":
                client.choose(page.answer_id, item)
                ranks[label, number] = before + place + 1
            case "undo":
                client.delete_choice(page.answer_id)
                ranks.pop((label, number), None)
            case "withdraw":
                client.withdraw_feedback(DOMAIN, item, who)
                verdicts |= {(member, item): None for member in who}
            case verdict:
                client.send_feedback(page.answer_id, item, verdict, user_id="" if who is members else who[0])
                verdicts |= {(member, item): (label, verdict) for member in who}

    def rows():
        return api.list_outcomes("label", labels=labels).outcomes

    eventually(lambda: [row.answer_count for row in rows()] == [3, 3])
    for row in rows():
        chosen = [rank for (label, _), rank in ranks.items() if label == row.label]
        good, bad = (list(verdicts.values()).count((row.label, verdict)) for verdict in ("good", "bad"))
        assert (row.choice_count, row.good_count, row.bad_count) == (len(chosen), good, bad)
        assert row.choice_share.low <= row.choice_share.value == len(chosen) / 3 <= row.choice_share.high
        assert row.mean_rank.value * len(chosen) == pytest.approx(sum(chosen))
        assert row.good_share.value * (good + bad) == pytest.approx(good)


def test_a_verdict_for_a_whole_group_is_no_surer_than_one_members(api, new):
    for label, members in ((new("one"), [new("a")]), (new("three"), [new("b"), new("c"), new("d")])):
        answer = api.recommend(DOMAIN, members, label=label)
        api.send_feedback(answer.answer_id, ids(answer)[0], "good")
    one, three = api.list_outcomes("label", labels=[new("one"), new("three")]).outcomes
    assert (one.good_count, three.good_count) == (1, 3)
    assert three.good_share.low == pytest.approx(one.good_share.low)


def test_a_members_verdicts_are_listed_by_domain_and_page(api, new):
    for domain in (DOMAIN, "hotels"):
        answer = api.recommend(domain, new("a"), label=new("label"))
        for item in ids(answer)[:2]:
            api.send_feedback(answer.answer_id, item, "bad")
    first = api.list_feedback(new("a"), "hotels", page_size=1)
    rest = api.list_feedback(new("a"), "hotels", page_token=first.next_page_token)
    assert [(v.item_id, v.verdict, v.answer_id, v.label) for v in (*first.verdicts, *rest.verdicts)] == [
        (item, VERDICT_BAD, answer.answer_id, new("label")) for item in sorted(ids(answer)[:2])
    ]
    assert len(api.list_feedback(new("a")).verdicts) == 4


@pytest.mark.parametrize(
    ("field", "options"),
    [
        (r"group_by\[0\]", {"group_by": "user"}),
        ("first_day", {"first_day": "20270104"}),
        ("last_day", {"first_day": "2027-01-04", "last_day": "2027-01-03"}),
    ],
)
def test_a_wrong_selection_is_refused_by_field(api, field, options):
    with refused("INVALID_ARGUMENT", f"^{field}: "):
        api.list_outcomes(**options)
