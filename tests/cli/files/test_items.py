import pytest

from cdgrs.errors import CdgrsError


@pytest.fixture
def prices(saved, read_items):
    def read(separator, *cells, **options):
        text = f"id{separator}price\n" + "".join(f'i{separator}"{cell}"\n' for cell in cells)
        return [item.price if item.HasField("price") else None for item in read_items(saved(text), **options)]

    return read


@pytest.mark.parametrize(
    "cell",
    [
        "1250.5",
        "1250,5",
        "1,250.50",
        "1.250,50",
        "1 250,50 €",
        "$1,250.5",
        "1'250.5",
        "1 250,50 Kč",
        "R$ 1.250,50",
        "EUR 1250.5",
    ],
)
def test_a_price_may_be_spelt_in_many_ways(prices, cell):
    assert prices(",", cell) == [1250.5]


def test_a_number_with_two_readings_is_settled_by_its_column_or_an_option(prices):
    assert prices(",", "1,250", "9.5") == [1250, 9.5]
    assert prices(";", "1.250", "9,5") == [1250, 9.5]
    assert prices(";", "1,250", decimal="comma") == [1.25]
    assert prices(",", "1.226 €", "95 €", decimal="comma") == [1226, 95]
    for separator, cell in [(",", "1,250"), (";", "1.250"), (",", "1.226 €"), (",", "1.226")]:
        with pytest.raises(CdgrsError, match=r"line 2: price: .*--decimal"):
            prices(separator, cell, "95")


def test_price_words_need_levels_and_unknown_is_not_zero(prices):
    assert prices(",", "Low", "?", "", "0", levels="low=1,high=3") == [1, None, None, 0]
    with pytest.raises(CdgrsError, match="--levels"):
        prices(",", "low")


@pytest.mark.parametrize("cell", ["a b|c", "a b; c", "a b, c", '[""a b"", ""c""]'])
def test_tags_may_be_joined_in_many_ways(saved, read_items, cell):
    assert read_items(saved(f'movieId,genres\n1,"{cell}"\n'))[0].tags == ["a b", "c"]


def test_a_position_has_both_coordinates_or_is_unknown(saved, read_items):
    first, second = read_items(saved("id;lat;lng\na;22,147;-100,983\nb;?;\n"))
    assert (first.position.latitude, first.position.longitude) == (22.147, -100.983)
    assert not second.HasField("position")
    assert read_items(saved('id,position\na,"22.147, -100.983"\n')) == [first]
    with pytest.raises(CdgrsError, match="line 2: position"):
        read_items(saved("id,lat,lng\na,22,\n"))


def test_text_is_unknown_only_where_the_option_says_so(saved, read_items):
    path = saved("id,name\nNA,?\n")
    assert [(item.item_id, item.name) for item in read_items(path) + read_items(path, missing=["?"])] == [
        ("NA", "?"),
        ("NA", ""),
    ]


def test_hours_that_are_no_schedule_are_unknown(saved, read_items):
    found = read_items(saved(f"id,hours\na,24/7\nb,whenever we like\nc,{'Mo;' * 400}\n"))
    assert [item.hours for item in found] == ["24/7", "", ""]


def test_a_last_row_of_totals_is_not_an_item(saved, read_items):
    assert len(read_items(saved("id,name,price\na,Inn,1\nTotal,Fuel station,2\n"))) == 2
    with pytest.raises(CdgrsError, match=r"line 3: .*totals"):
        read_items(saved("id,name,price\na,Inn,1\nTotal,,1\n"))


@pytest.mark.parametrize("cell", ["10-20 €", "12K", "20%", "about 12"])
def test_a_price_is_not_picked_out_of_other_text(prices, cell):
    with pytest.raises(CdgrsError, match="is not a number"):
        prices(",", cell)


def test_the_suggested_levels_are_the_words_of_the_column(prices):
    with pytest.raises(CdgrsError) as refusal:
        prices(",", "$$ - $$$", "$")
    assert "--levels '$=N,$$ - $$$=N'" in str(refusal.value)
    assert prices(",", "$$ - $$$", "$", levels="$=1,$$ - $$$=2.5") == [2.5, 1]


@pytest.mark.parametrize(
    "amount", ["Average Cost for two", "approx_cost(for two people)", "price_per_night", "Dinner cost"]
)
def test_an_amount_beside_a_price_range_needs_a_choice(saved, read_items, amount):
    path = saved(f"id,{amount},Price range\na,6000,4\n")
    with pytest.raises(CdgrsError, match="--column price=HEADER"):
        read_items(path)
    assert read_items(path, columns=[f"price={amount}"])[0].price == 6000


@pytest.mark.parametrize(
    ("header", "hides", "shows"),
    [
        ("is_hidden", "1", "0"),
        ("Permanently closed", "TRUE", "FALSE"),
        ("isActive", "no", "yes"),
        ("is_open", 0, 1),
    ],
)
def test_a_flag_hides_a_place_whichever_way_it_asks(saved, read_items, header, hides, shows):
    found = read_items(saved(f"id,{header}\na,{hides}\nb,{shows}\nc,\n"))
    assert [item.hidden for item in found] == [True, False, False]


@pytest.mark.parametrize("header", ["Status", "business_status"])
def test_a_status_hides_or_shows_a_place_and_other_words_do_neither(read_items, saved, header):
    path = saved(f"id,{header}\na,Closed\nb,CLOSED_PERMANENTLY\nc,open\nd,verified\ne,1\n")
    flags = [item.hidden if item.HasField("hidden") else None for item in read_items(path)]
    assert flags == [True, True, False, None, None]
    assert read_items(saved(f"id,{header},is_closed\na,open,yes\n"))[0].hidden
