"""Choices and counts through outages, expiry, erasure and a restore."""

import pytest
import redis

from cdgrs import limits
from cdgrs.client import Client, query
from cdgrs_aggregator.verdicts import GOOD_VERDICTS_KEPT
from tests.gateway.town import ids, refused
from tests.waiting import eventually

DOMAIN = "cafes"
ANSWERS_KEPT = 5


@pytest.fixture(scope="module")
def own(start_module_cluster):
    return start_module_cluster([DOMAIN], env={"CDGRS_HISTORY_ANSWERS": str(ANSWERS_KEPT)})


@pytest.fixture(scope="module")
def admin(own):
    with Client(own.address) as client:
        client.put_ratings(
            DOMAIN, [("regular", f"cafe-{n}", 1 + n % 5) for n in range(GOOD_VERDICTS_KEPT + 9)]
        )
        yield client


def counts(client, label):
    (row,) = client.list_outcomes("label", labels=label).outcomes
    return row.answer_count, row.choice_count, row.good_count, row.bad_count


def outing(client, name):
    """Have a new saved group choose and judge under a label of its name, and return the answer."""
    members = [f"{name}-first-member", f"{name}-second-member"]
    client.put_ratings(DOMAIN, [(member, "cafe-0", 4) for member in members])
    client.put_group(name, members)
    answer = client.recommend(DOMAIN, group_id=name, label=name)
    client.choose(answer.answer_id, ids(answer)[0])
    client.send_feedback(answer.answer_id, ids(answer)[1], "bad")
    return answer


def everything_in(cluster):
    with redis.from_url(cluster.redis_url) as server:
        server.config_set("rdbcompression", "no")
        return b"".join(key + (server.dump(key) or b"") for key in server.scan_iter())


def test_a_choice_that_an_outage_cut_short_is_finished_without_a_repeat(own, admin):
    answer = admin.recommend(DOMAIN, ["cut-a", "cut-b"], label="cut")
    admin.choose(answer.answer_id, ids(answer)[0])
    (aggregator,) = own.processes["aggregator"]
    aggregator.stop()
    with refused("UNAVAILABLE", "aggregator"):
        admin.choose(answer.answer_id, ids(answer)[1])
    aggregator.start()
    eventually(
        lambda: [visit.item_id for visit in admin.list_ratings(DOMAIN, "cut-a").visits] == ids(answer)[1:2]
    )
    assert [each.item_id for each in admin.export_user("cut-b").credited] == ids(answer)[1:2]
    assert counts(admin, "cut") == (1, 1, 0, 0)


def test_counts_and_turns_outlast_the_saved_answer(own, admin):
    answer = outing(admin, "old")
    admin.batch_recommend([query(DOMAIN, "someone")] * ANSWERS_KEPT)
    assert counts(admin, "old") == (1, 1, 0, 2)
    assert not admin.list_answers(group_id="old").answers
    assert f"choice:{answer.answer_id}".encode() not in everything_in(own)
    assert admin.export_user("old-first-member").turns
    admin.withdraw_feedback(DOMAIN, ids(answer)[1], "old-first-member")
    assert counts(admin, "old") == (1, 1, 0, 1)


def test_an_erased_member_is_in_no_choice_or_turn_and_the_counts_stay(own, admin):
    answer = outing(admin, "left")
    admin.change_members("left", remove="left-first-member")
    assert b"left-first-member" in everything_in(own)
    for _ in range(2):
        admin.erase_user("left-first-member")
    admin.choose(answer.answer_id, ids(answer)[2])
    assert b"left-first-member" not in everything_in(own)
    assert counts(admin, "left") == (1, 1, 0, 2)
    assert [each.item_id for each in admin.list_ratings(DOMAIN, "left-second-member").visits] == ids(answer)[
        2:3
    ]


def test_good_verdicts_that_make_room_are_still_counted(admin):
    answer = admin.recommend(DOMAIN, "keen", page_size=GOOD_VERDICTS_KEPT + 2, label="keen")
    for item in ids(answer):
        admin.send_feedback(answer.answer_id, item, "good")
    assert len(admin.export_user("keen").feedback) == GOOD_VERDICTS_KEPT
    assert counts(admin, "keen") == (1, 0, GOOD_VERDICTS_KEPT + 2, 0)


def test_a_backup_has_the_counts_choices_and_turns(admin, start_cluster):
    answer = outing(admin, "kept")
    admin.erase_user("kept-second-member")
    with Client(start_cluster([DOMAIN]).address) as restored:
        eventually(lambda: not restored.get_status().unreachable)
        restored.restore([reply.part for reply in admin.backup()])
        assert restored.list_outcomes() == admin.list_outcomes()
        assert restored.export_user("kept-first-member").turns == admin.export_user("kept-first-member").turns
        assert restored.delete_choice(answer.answer_id).deleted
        assert counts(restored, "kept") == (1, 0, 0, 2)
        assert not restored.list_ratings(DOMAIN, "kept-first-member").visits


def test_labels_past_a_days_limit_are_counted_together(admin):
    """It fills the day, so it comes last."""
    many = [query(DOMAIN, "someone", label=f"label-{n}") for n in range(2 * limits.LABELS_A_DAY + 1)]
    answer = admin.batch_recommend(many).responses[-1]
    admin.choose(answer.answer_id, ids(answer)[0])
    admin.send_feedback(answer.answer_id, ids(answer)[0], "good")
    rows = admin.list_outcomes(["label", "day"], page_size=1000).outcomes
    assert sum(row.day == rows[-1].day for row in rows) <= limits.LABELS_A_DAY + 2
    assert sum(row.answer_count for row in rows if row.label.startswith(("label-", "(other)"))) == len(many)
    assert counts(admin, "(other)")[1:] == (1, 1, 0)
