"""What the default mapping, or a user's, makes of a feature."""

from datetime import date

import pytest

from cdgrs.errors import CdgrsError
from cdgrs_cli.places.feature import OSM, Box, Feature
from cdgrs_cli.places.mapping import read_mapping
from cdgrs_cli.places.sorting import NO_NAME, OTHER_KIND, Skipped, Sorter


def sort(text, mapping=None):
    tags = {"name": "A"} | dict(pair.split("=") for pair in text.split(" & "))
    feature = Feature(OSM, "node/1", "node/1", tags, Box(1, 1, 1, 1))
    return Sorter(read_mapping(mapping), date(2026, 6, 15)).sort(feature)


def outcome(text, mapping=None):
    places = sort(text, mapping)
    return places.reason if isinstance(places, Skipped) else {place.domain: place.tags for place in places}


@pytest.mark.parametrize(
    ("text", "domain", "tags"),
    [
        (
            "amenity=fast_food & cuisine=Steak_House; middle eastern",
            "restaurants",
            "fast food|steak|middle eastern",
        ),
        ("amenity=cafe & diet:vegan=only", "restaurants", "cafe|vegan|vegetarian"),
        ("amenity=cafe & diet:vegan=no & diet:halal=limited & wheelchair=no", "restaurants", "cafe"),
        ("amenity=pub & wheelchair=limited", "restaurants", "pub|limited wheelchair access"),
        ("amenity=restaurant & cuisine=sushi", "restaurants", "restaurant|sushi|japanese|asian"),
        ("tourism=hotel & stars=4 & wheelchair=yes", "hotels", "hotel|wheelchair|4 star"),
        ("tourism=artwork & wikidata=Q1", "attractions", "public art|art"),
        ("historic=fort & abandoned=yes & end_date=1918", "attractions", "fort|historic"),
        ("shop=books & was:shop=shoes & disused:amenity=bar", "shopping", "books"),
        ("shop=books & end_date=2026-06 & opening_date=2026", "shopping", "books"),
        ("historic=tomb & heritage=1", "attractions", "tomb|historic"),
        ("man_made=lighthouse & wikidata=Q1", "attractions", "lighthouse"),
        ("tourism=resort", "hotels", "resort"),
        ("shop=ice_cream", "restaurants", "ice cream"),
        ("category=theaters_and_performance_venues", "attractions", "theatre"),
        ("category=church_cathedral & other_categories=monument", "attractions", "church"),
        ("category=coffee_shop", "restaurants", "coffee|cafe"),
        ("category=toy_store;shopping", "shopping", "toy"),
    ],
)
def test_a_place_gets_its_domain_and_only_the_tags_that_hold(text, domain, tags):
    assert outcome(text) == {domain: tags.split("|")}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("disused:amenity=cafe", "closed down"),
        ("abandoned:tourism=hotel", "closed down"),
        ("was:shop=books", "closed down"),
        ("shop=vacant", "closed down"),
        ("amenity=cafe & disused=yes", "closed down"),
        ("amenity=cafe & disused:amenity=cafe", "closed down"),
        ("amenity=cafe & end_date=2026-06-14", "closed down"),
        ("amenity=cafe & opening_hours=closed", "closed down"),
        ("amenity=cafe & name=Tea (Closed)", "closed down"),
        ("tourism=museum & historic=building & disused=yes", "closed down"),
        ("amenity=cafe & opening_date=2026-07", "not yet open"),
        ("leisure=garden & access=private", "not open to the public"),
        ("amenity=cafe & name= ", NO_NAME),
        ("shop=funeral_directors", OTHER_KIND),
        ("category=barber_shop", OTHER_KIND),
        ("tourism=artwork", OTHER_KIND),
        ("disused:amenity=bank", OTHER_KIND),
    ],
)
def test_what_nobody_can_go_to_is_skipped_with_its_reason(text, reason):
    assert outcome(text) == reason


def test_a_place_of_two_kinds_is_in_both_domains():
    assert outcome("amenity=cafe & shop=books") == {"restaurants": ["cafe"], "shopping": ["books"]}


def test_a_branch_without_a_name_goes_by_its_brand():
    [place] = sort("shop=kiosk & name= & brand=Kiosk Co & alt_name=Corner;Kiosk co & description=Papers")
    assert (place.name, place.brand, place.description) == ("Kiosk Co", "Kiosk Co", "Papers\nCorner")


def test_a_users_mapping_replaces_the_default(saved):
    mapping = saved('\ufeff[domains.gyms]\r\n"leisure=*_centre" = ["*", "indoor"]\r\n', "own.toml")
    assert outcome("leisure=fitness_centre", mapping) == {"gyms": ["fitness", "indoor"]}
    assert outcome("amenity=cafe", mapping) == OTHER_KIND


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a section"),
        ("[gyms]", '"gyms" is none of the sections'),
        ('[domains.gyms]\n"leisure" = "*"', "is no condition"),
        ('[domains.gyms]\n"leisure=gym" = 1', "a text in quotes"),
        ('[domains]\ngyms = "leisure=gym"', "must be a section"),
        ("[domains.gyms]\nleisure=gym", "line 2"),
    ],
)
def test_a_bad_mapping_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(CdgrsError, match=cause):
        read_mapping(saved(text, "own.toml"))
