"""A group's list for a search."""

import random

import pytest

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.text.terms import squeezed
from cdgrs_domain.models.table import MODELS
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from cdgrs_domain.serving.ranking import GroupQuery, rank
from cdgrs_domain.serving.search.names import find_by_name
from tests.domain.domains import describe, domain_of, member, random_ratings, refresh


def listed(domain, search, members=None, size=10, model="blend", strategy="influence", served=(), **wanted):
    """Return the page as ids with their matched words, and what is said of the whole search."""
    members = members or [member("u0"), member("u1")]
    query = GroupQuery(
        members, None, size, model, strategy, Constraints(**wanted), served, False, search=search
    )
    answer = rank(domain, query)
    items, matches = answer.choice.items, answer.matches
    words = matches.matched_words(items) if matches else [[] for _ in items]
    return dict(zip((domain.catalogue.ids.ids[row] for row in items), words, strict=True)), matches


def matched(search, *texts):
    domain = describe(domain_of({}), {text: Details(description=text) for text in texts})
    return {text: words for text, words in listed(domain, search)[0].items() if words}


@pytest.mark.parametrize(
    ("search", "text", "words"),
    [
        ("CAFE", "Café", ["cafe"]),
        ("café", "cafe", ["café"]),
        ("smorrebrod", "Smørrebrød", ["smorrebrod"]),
        ("burgers", "burger", ["burgers"]),
        ("dumpling", "dumplings", ["dumpling"]),
        ("bakeries", "bakery", ["bakeries"]),
        ("sandwich", "sandwiches", ["sandwich"]),
        ("hoteles", "hotel", ["hotel"]),
        ("piza", "pizza", ["pizza"]),
        ("suhsi", "sushi", ["sushi"]),
        ("biriyani", "biryani", ["biryani"]),
        ("kebap", "kebab", ["kebab"]),
        ("pizaa", "pizza", ["pizza"]),
        ("indian food", "India Express, fast food", ["indian"]),
        ("nepal", "nepalese", ["nepal"]),
        ("rooftp", "rooftop", ["rooftop"]),
        ("burgres", "burger", ["burger"]),
        ("roof top", "rooftop", ["roof", "top"]),
        ("icecream", "ice_cream", ["icecream"]),
        ("steak", "steakhouse", ["steak"]),
        ("pizza and a beer", "beer and wine", ["beer"]),
        ("КУХНЯ", "Русская кухня", ["кухня"]),
        ("शाकाहारी", "स्वादिष्ट शाकाहारी भोजन।", ["शाकाहारी"]),
        ("مطعم", "مَطْعَم", ["مطعم"]),
        ("烤鸭", "北京烤鸭店", ["烤鸭"]),
        ("屋顶的北京烤鸭", "北京烤鸭店", ["北京烤鸭"]),
        ("面", "兰州拉面", ["面"]),
        ("渋谷のラーメン", "味噌ﾗｰﾒﾝ店", ["ラーメン"]),
        ("うどん", "讃岐うどん専門", ["うどん"]),
        ("ข้าวผัด", "ร้านข้าวผัดปู", ["ข้าวผัด"]),
    ],
)
def test_a_word_matches_however_it_is_spelt(search, text, words):
    assert matched(search, text, "something else") == {text: words}


@pytest.mark.parametrize(
    ("search", "text"),
    [
        ("beer", "beef"),
        ("greek", "green"),
        ("hotel", "motel"),
        ("steak", "steam"),
        ("rice", "price"),
        ("chain", "chai"),
        ("bar", "barber"),
        ("tea", "steak"),
        ("wines", "win"),
        ("news", "new"),
        ("route66", "route67"),
        ("fish and chips", "rock and roll"),
        ("phở", "phố"),
        ("दाल", "दिल"),
        ("ラーメン", "ソーメン カラー"),
        ("烤鸭", "烤肉 鸭子"),
        ("?!", "what?!"),
    ],
)
def test_another_word_is_no_match(search, text):
    assert matched(search, text) == {}


def test_a_word_that_some_item_has_is_not_taken_for_a_typo():
    assert list(matched("dessert", "dessert", "desert")) == ["dessert"]


def test_a_telling_word_goes_before_one_that_most_items_have():
    places = {f"a{n}": Details(tags=("restaurant",)) for n in range(150)}
    places |= {"b": Details(tags=("thai", "cafe")), "c": Details(tags=("thai", "restaurant"))}
    assert list(listed(describe(domain_of({}), places), "thai restaurant", size=3)[0]) == ["c", "b", "a0"]


@pytest.fixture(scope="module")
def town():
    domain = domain_of(random_ratings(random.Random(0), 30, 40))
    places = {
        f"i{n}": Details(f"Place {n}", "rooftop" * (n % 3 == 0), ("biryani",) * (n % 4 == 0), price=n)
        for n in range(40)
    }
    return refresh(describe(domain, places))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_pages_hold_more_words_before_fewer_and_vetoed_items_last(town, model, strategy):
    members, found = [member("u0")._replace(vetoed_ids=["i12", "i1"]), member("u1")], []
    for _ in range(5):
        served = [item_id for item_id, _ in found]
        page, matches = listed(
            town, "rooftop biryani", members, 7, model, strategy, served, max_price=29, visited="keep"
        )
        found += page.items()
        assert (matches.count, matches.unmatched) == (15, [])
    assert sorted(int(item_id[1:]) for item_id, _ in found) == list(range(30))
    assert [len(words) for _, words in found] == [2] * 2 + [1] * 12 + [0] * 14 + [2, 0]
    for item_id, words in found:
        assert words == [word for word, n in (("rooftop", 3), ("biryani", 4)) if int(item_id[1:]) % n == 0]


def test_matches_keep_the_order_of_the_groups_taste(town):
    plain, searched = (listed(town, search, size=40)[0] for search in ("", "rooftop"))
    assert list(searched) == sorted(plain, key=lambda item_id: not searched[item_id]) != list(plain)


def test_a_word_that_only_excluded_items_have_is_unmatched(town):
    page, matches = listed(town, "biryani zebra", min_price=1, max_price=3, visited="keep")
    assert (matches.count, matches.unmatched) == (0, ["biryani", "zebra"])
    assert page == {"i1": [], "i2": [], "i3": []}


@pytest.mark.parametrize("search", ["subway", "SUB WAY", "Subwya"])
def test_a_chain_that_is_asked_for_by_name_shows_all_its_branches(search):
    places = {f"s{n}": Details("Subway") for n in range(5)}
    places |= {f"t{n}": Details(f"Inn {n}", "by the subway") for n in range(10)}
    assert list(listed(describe(domain_of({}), places), search, size=15)[0])[:5] == [
        f"s{n}" for n in range(5)
    ]


def test_a_kind_of_food_still_gets_two_branches_a_chain_before_any_third():
    places = {f"a{n}": Details("Hut", tags=("pizza",)) for n in range(4)}
    places |= {"b": Details("Luigi", tags=("pizza",)), "0": Details("Wok")}
    page, _ = listed(describe(domain_of({}), places), "pizza")
    assert [item_id[0] for item_id in page] == list("aabaa0")


@pytest.mark.parametrize("near", [(), [(60.0, 25.0)]])
@pytest.mark.parametrize("with_both", [1, 2, 4])
def test_the_limit_on_branches_holds_over_better_and_worse_matches(with_both, near):
    tags = [("vegan", "burger")] * with_both + [("burger",)] * (6 - with_both)
    places = {f"a{n}": Details("Hut", tags=own, position=(60 + n / 100, 25)) for n, own in enumerate(tags)}
    places |= {f"b{n}": Details(f"Inn {n}", tags=("burger",), position=(61, 25)) for n in range(9)}
    domain, served = describe(domain_of({}), places), []
    for branches in (["a0", "a1"], ["a2", "a3"], ["a4", "a5"]):
        page, _ = listed(domain, "vegan burger", size=5, served=served, near=near)
        assert [item_id for item_id in page if item_id[0] == "a"] == branches
        served += page
    assert sorted(served) == sorted(places)


def test_a_chain_that_is_asked_for_includes_the_branches_that_only_begin_with_its_name():
    places = {"a": Details("Hut", brand="Hut")} | {f"b{n}": Details(f"Hut No {n}", "new") for n in range(4)}
    places |= {f"c{n}": Details(f"Inn {n}", "by the hut") for n in range(4)}
    assert list(listed(describe(domain_of({}), places), "hut", size=5)[0]) == ["a", "b0", "b1", "b2", "b3"]


@pytest.mark.parametrize(
    ("search", "name"), [("h&m", "H&M"), ("kmarket", "K-Market"), ("mcdonalds", "McDonald's")]
)
def test_a_name_or_brand_matches_whatever_its_punctuation(search, name):
    places = {"a": Details("Other"), "b": Details(name), "c": Details("Centre", brand=name)}
    page, _ = listed(describe(domain_of({}), places), search)
    assert {item_id for item_id, words in page.items() if words} == {"b", "c"}


def test_any_text_can_be_indexed_and_an_item_matches_its_own_name():
    rng, letters = random.Random(0), "aesßİé1 -&'\0\n\u0301\u0640\u200d\U0010ffffﷺй面拉のラーｶมั☕"
    names = ["".join(rng.choices(letters, k=rng.randint(1, 8))) for _ in range(200)] + ["\u0640\u0640"]
    domain = describe(domain_of({}), {str(n): Details(name, name[::-1]) for n, name in enumerate(names)})
    for n, name in enumerate(names):
        _, matches = listed(domain, name, size=1)
        assert matches.levels[domain.catalogue.ids.row(str(n))] or not squeezed(name), name
        rows = find_by_name(domain, name, Constraints(visited="keep"), len(names))
        assert domain.catalogue.ids.row(str(n)) in rows or not squeezed(name), name
