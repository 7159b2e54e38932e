from functools import partial

import pytest

from cdgrs.errors import CdgrsError
from cdgrs_cli.files import items
from cdgrs_cli.files.fields import Fields
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.table import Table


def read(path, **options):
    fields = Fields(Table(path, items.LAYOUT, ReadOptions(domain="hotels", **options)), ["hotels"])
    return [item for _, item in fields.read_rows(partial(items.read_item, fields))]


def prices(saved, separator, *cells, **options):
    text = f"id{separator}price\n" + "".join(f'i{separator}"{cell}"\n' for cell in cells)
    return [item.price if item.HasField("price") else None for item in read(saved(text), **options)]


@pytest.mark.parametrize(
    "cell", ["1250.5", "1250,5", "1,250.50", "1.250,50", "1 250,50 €", "$1,250.5", "1'250.5"]
)
def test_a_price_may_be_spelt_in_many_ways(saved, cell):
    assert prices(saved, ",", cell) == [1250.5]


def test_a_number_with_two_readings_is_settled_by_its_column_or_an_option(saved):
    assert prices(saved, ",", "1,250", "9.5") == [1250, 9.5]
    assert prices(saved, ";", "1.250", "9,5") == [1250, 9.5]
    assert prices(saved, ";", "1,250", decimal="comma") == [1.25]
    assert prices(saved, ",", "1.250") == [1.25]
    for separator, cell in [(",", "1,250"), (";", "1.250")]:
        with pytest.raises(CdgrsError, match=r"line 2: price: .*--decimal"):
            prices(saved, separator, cell)


def test_price_words_need_levels_and_unknown_is_not_zero(saved):
    assert prices(saved, ",", "Low", "?", "", "0", levels="low=1,high=3") == [1, None, None, 0]
    with pytest.raises(CdgrsError, match="--levels"):
        prices(saved, ",", "low")


@pytest.mark.parametrize("cell", ["a b|c", "a b; c", "a b, c", '[""a b"", ""c""]'])
def test_tags_may_be_joined_in_many_ways(saved, cell):
    assert read(saved(f'movieId,genres\n1,"{cell}"\n'))[0].tags == ["a b", "c"]


def test_a_position_has_both_coordinates_or_is_unknown(saved):
    first, second = read(saved("id;lat;lng\na;22,147;-100,983\nb;?;\n"))
    assert (first.position.latitude, first.position.longitude) == (22.147, -100.983)
    assert not second.HasField("position")
    assert read(saved('id,position\na,"22.147, -100.983"\n')) == [first]
    with pytest.raises(CdgrsError, match="line 2: position"):
        read(saved("id,lat,lng\na,22,\n"))


def test_text_is_unknown_only_where_the_option_says_so(saved):
    path = saved("id,name\nNA,?\n")
    assert [(item.item_id, item.name) for item in read(path) + read(path, missing=["?"])] == [
        ("NA", "?"),
        ("NA", ""),
    ]


def test_bad_hours_name_their_line(saved):
    with pytest.raises(CdgrsError, match="line 3: hours"):
        read(saved("id,hours\na,24/7\nb,whenever we like\n"))


def test_a_last_row_of_totals_is_not_an_item(saved):
    assert len(read(saved("id,name,price\na,Inn,1\nTotal,Fuel station,2\n"))) == 2
    with pytest.raises(CdgrsError, match=r"line 3: .*totals"):
        read(saved("id,name,price\na,Inn,1\nTotal,,1\n"))
