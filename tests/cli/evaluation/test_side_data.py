"""Items, visits and trust in an evaluation: how they are read, split and left out."""

import numpy as np
import pytest

from cdgrs.client import CdgrsError, Item, RatingColumns, Visit
from cdgrs.v1.trust_service_pb2 import TrustEdge
from cdgrs_cli.evaluation.questions import draw_questions
from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.side_data import SideData, options_for, read_items, read_visits
from cdgrs_cli.evaluation.split import split_ratings
from cdgrs_cli.evaluation.training import Training
from cdgrs_cli.files.options import ReadOptions

DOMAINS = ("bars", "inns")


def random_visits(rng):
    """Parties of one to three, so many that people often go again."""
    return [
        Visit(
            member_ids=[f"u{user}" for user in rng.choice(100, rng.integers(1, 4), replace=False)],
            item_id=f"i{rng.integers(40)}",
            timestamp={"seconds": int(rng.integers(1, 10**6))},
        )
        for _ in range(600)
    ]


def visited(visits):
    return {(member, visit.item_id) for visit in visits for member in visit.member_ids}


def rated(pairs, micros=None):
    users, items = zip(*pairs, strict=True)
    columns = RatingColumns(user_ids=users, item_ids=items, ratings=[5] * len(users), timestamp_micros=micros)
    return DomainRatings.of([columns])


def held_out(split):
    return {pair for test in (split.warm, split.cold) for pair in zip(test.users, test.items, strict=True)}


def split(ratings, cold_share=0.2, by_time=False, **side):
    return split_ratings(ratings, 0.2, cold_share, by_time, np.random.default_rng(0), SideData(**side))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("by_time", [False, True])
@pytest.mark.parametrize("rated_domains", [(), DOMAINS[:1], DOMAINS])
def test_no_training_visit_gives_away_what_is_held_out(seed, by_time, rated_domains):
    rng = np.random.default_rng(seed)
    visits = {name: random_visits(rng) for name in DOMAINS}
    pairs = {name: sorted(visited(visits[name]))[::2] for name in rated_domains}
    ratings = {name: rated(of, rng.integers(1, 10**12, len(of))) for name, of in pairs.items()}
    splits = split(ratings, by_time=by_time, visits=visits)
    for name, parts in splits.items():
        assert min(len(parts.visits), len(parts.warm)) > 50
        assert len(parts.cold)
        assert not held_out(parts) & visited(parts.visits)
        assert not set(parts.cold.users) & {member for member, _ in visited(parts.visits)}
        assert all(visit in visits[name] for visit in parts.visits), "companions would give it away"
    if by_time:
        latest = max(visit.timestamp.ToMicroseconds() for of in splits.values() for visit in of.visits)
        assert all(latest < parts.warm.micros.min() for parts in splits.values())


def test_without_ratings_a_partys_first_visit_is_held_out_as_one():
    visits = [Visit(member_ids=["a", "b", "c"], item_id=f"i{n}") for n in range(200)]
    parts = split({}, visits={"bars": visits})["bars"]
    assert len(parts.warm) == 3 * (200 - len(parts.visits))
    assert len(parts.visits) == pytest.approx(160, abs=15)
    assert not len(parts.train)
    assert not any(question.ratings for question in draw_questions(parts, 4, 9, np.random.default_rng(0)))


def test_someone_whose_only_rating_is_held_out_is_warm_by_their_visits():
    ratings = {"bars": rated((f"u{n}", "x") for n in range(50))}
    visits = [Visit(member_ids=[f"u{n}"], item_id="y") for n in range(50)]
    assert not held_out(split(ratings)["bars"])
    assert len(split(ratings, visits={"bars": visits})["bars"].warm) > 0


def test_people_with_declared_trust_can_be_cold_in_the_only_domain():
    ratings = {"bars": rated((f"u{user}", f"i{item}") for user in range(40) for item in range(10))}
    trust = [TrustEdge(truster_id=f"u{user}", trustee_id="critic") for user in range(20)]
    cold = set(split(ratings, trust=trust)["bars"].cold.users)
    assert len(cold) == 4
    assert cold < {edge.truster_id for edge in trust}


def test_by_time_undated_visits_are_refused():
    with pytest.raises(CdgrsError, match="every visit needs a timestamp, and 1 have none"):
        split({}, by_time=True, visits={"bars": [Visit(member_ids=["a"], item_id="x")]})


def test_an_unrated_item_can_be_a_hit_and_a_hidden_one_cannot():
    ratings = {"bars": rated((f"u{user}", item) for user in range(20) for item in ("open", "closed"))}
    items = [Item(item_id="new"), Item(item_id="closed", hidden=True)]
    assert split(ratings, items={"bars": items})["bars"].catalogue == {"open", "new"}


def test_each_input_that_is_there_is_left_out_alone():
    item = Item(item_id="x", name="Blue Note", position={"latitude": 1, "longitude": 2}, price=0)
    visits = [Visit(member_ids=["a"], item_id="x")]
    side = SideData({"bars": [item]}, {"bars": visits, "inns": visits}, [TrustEdge(truster_id="a")])
    ratings = rated([("a", "x")])
    training = Training({}, {"bars": ratings, "inns": ratings[:0]}, side)
    assert {name: rest.side for name, rest in training.each_input_left_out()} == {
        "positions": SideData(
            {"bars": [Item(item_id="x", name="Blue Note", price=0)]}, side.visits, side.trust
        ),
        "text": SideData(
            {"bars": [Item(item_id="x", position=item.position, price=0)]}, side.visits, side.trust
        ),
        "visits": SideData(side.items, {"inns": visits}, side.trust),
        "declared_trust": SideData(side.items, side.visits, []),
    }


def test_a_column_is_for_the_first_file_unless_it_names_another():
    reading = ReadOptions("bars", ["item_id=Bar", "items:tags=Music"], header="a,b,c", encoding="cp1252")
    assert options_for("ratings", reading, is_first=True).columns == ["item_id=Bar"]
    assert options_for("items", reading) == ReadOptions("bars", ["tags=Music"], encoding="cp1252")
    assert options_for("trust", reading) == ReadOptions(None, [], encoding="cp1252")


def test_items_join_their_domain_in_any_letter_case_and_those_of_others_are_left_out(tmp_path, capsys):
    path = tmp_path / "items.csv"
    path.write_text("domain,item_id,name\nBars,x,Old\nbars,x,New\nzoos,y,Zoo\n")
    found = read_items(path, ReadOptions(), ["bars"])
    assert {domain: [item.name for item in items] for domain, items in found.items()} == {"bars": ["New"]}
    assert "zoos" in capsys.readouterr().err


def test_a_visit_of_a_saved_group_is_refused_by_its_line(tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text("item_id,member_ids,group_id\nx,a|b,\ny,,friends\n")
    with pytest.raises(CdgrsError, match=r"line 3: group_id: .* list the member_ids"):
        read_visits(path, ReadOptions("bars"), [])
