"""Finding an item by its name."""

import pytest

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.search.names import find_by_name
from tests.domain.domains import describe, domain_of

NAMES = [
    "Café Esplanad", "Cafe Ekberg", "Ravintola Sävel", "Savoy", "Savoy Bar and Grill", "H&M", "Øl & Brød",
    "Кафе Пушкинъ", "北京烤鸭店", "麺屋ラーメン一番", "Pier 17", "Pier 71", "☕", "Ravintolalaiva Wäiski",
]  # fmt: skip


@pytest.fixture(scope="module")
def domain():
    return describe(domain_of({}), {name: Details(name, "near the Savoy") for name in NAMES})


def found(domain, search, **wanted):
    rows = find_by_name(domain, search, Constraints(visited="keep", **wanted), 10)
    return [domain.catalogue.ids.ids[row] for row in rows]


@pytest.mark.parametrize(
    ("search", "names"),
    [
        ("cafe esplanad", ["Café Esplanad"]),
        ("ol brod", ["Øl & Brød"]),
        ("savoy", ["Savoy", "Savoy Bar and Grill"]),
        ("sav", ["Savoy", "Savoy Bar and Grill", "Ravintola Sävel"]),
        ("espl", ["Café Esplanad"]),
        ("ekberg cafe", ["Cafe Ekberg"]),
        ("waiksi", ["Ravintolalaiva Wäiski"]),
        ("ravnitolal", ["Ravintolalaiva Wäiski"]),
        ("cafe esplnd", ["Café Esplanad"]),
        ("the restaurant ekberg", ["Cafe Ekberg"]),
        ("пушкин", ["Кафе Пушкинъ"]),
        ("烤鸭", ["北京烤鸭店"]),
        ("ラーメン", ["麺屋ラーメン一番"]),
        ("pier 71", ["Pier 71", "Pier 17"]),
        ("☕", ["☕"]),
        ("near", []),
        ("zzzzzz", []),
        ("  ", []),
        ("%*", []),
    ],
)
def test_a_name_is_found_as_people_type_it(domain, search, names):
    assert found(domain, search) == names


@pytest.mark.parametrize("name", [name for name in NAMES if len(name) > 3])
def test_a_name_is_found_with_any_one_typo(domain, name):
    for place in range(len(name)):
        head, tail = name[:place], name[place + 1 :]
        slips = [head + tail, head + tail[:1] + name[place] + tail[1:]]
        slips += [head + letter + end for letter in "q " for end in (tail, name[place:])]
        assert all(name in found(domain, slip)[:3] for slip in slips), slips


def test_the_nearest_namesake_that_meets_the_constraints_comes_first():
    places = {f"b{n}": Details("Kiosk", position=(60 + n / 100, 25), price=n) for n in range(5)}
    domain = describe(domain_of({}), places)
    assert found(domain, "kiosk", near=[(61, 25)], max_price=3) == ["b3", "b2", "b1", "b0"]


@pytest.mark.parametrize("words", [[f"word{n}" for n in range(30)], [chr(0x4E00 + n) * 2 for n in range(30)]])
def test_a_very_long_name_is_found_whole_and_without_its_first_word(words):
    name = (" " * words[0].isascii()).join(words)
    domain = describe(domain_of({}), {"long": Details(name), "short": Details(words[0])})
    assert found(domain, name)[0] == found(domain, name.removeprefix(words[0]))[0] == "long"
