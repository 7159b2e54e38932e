import pytest

from cdgrs.errors import CdgrsError


def said(item):
    scale = (item.rating_scale.low, item.rating_scale.high) if item.HasField("rating_scale") else None
    return *(
        getattr(item, name) if item.HasField(name) else None for name in ("rating", "rating_count")
    ), scale


@pytest.mark.parametrize(
    "header",
    [
        "rating,rating_count,x",
        "Aggregate rating,Votes,Rating text",
        "stars,review_count,x",
        "rate,votes,x",
        "rating,user_ratings_total,x",
        "totalScore,reviewsCount,x",
        "review_scores_rating,number_of_reviews,x",
        "review_score,num_reviews,stars",
    ],
)
def test_columns_go_by_the_names_that_catalogues_use(saved, read_items, header):
    assert said(read_items(saved(f"id,{header}\na,4.5,120,3\n"))[0]) == (4.5, 120, None)


@pytest.mark.parametrize("cell", ["4.5 stars", "4.5★"])
def test_a_rating_may_name_its_stars(saved, read_items, cell):
    assert said(read_items(saved(f"id,rating\na,{cell}\n"))[0]) == (4.5, None, None)


def test_stars_without_a_count_may_be_a_class_and_stay_unread(saved, read_items):
    path = saved("id,stars,Chain\na,4,Inns\n")
    [item] = read_items(path)
    assert (said(item), item.brand) == ((None, None, None), "Inns")
    assert read_items(path, columns=["rating=stars"])[0].rating == 4


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("4,5;1.234", (4.5, 1234, None)),
        ("4.1 /5;(1,234)", (4.1, 1234, (0, 5))),
        ("8.8 out of 10;1.2K", (8.8, 1200, (0, 10))),
        ("4;50+ ratings", (4, 50, None)),
        ("4;12.0", (4, 12, None)),
        ("4;unknown", (4, None, None)),
        ("NEW;0", (None, 0, None)),
        ("-;No reviews", (None, 0, None)),
    ],
)
def test_cells_are_read_as_sites_print_them(saved, read_items, cells, expected):
    assert said(read_items(saved(f"id;rating;votes\na;{cells}\n"))[0]) == expected


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        ("4,-3", "rating_count: .*not a whole number"),
        ("4,2.5", "rating_count: .*not a whole number"),
        ("4,99999999999", "rating_count: .*not a whole number"),
        ("11,5", "rating: 11 is outside the scale 1:10"),
        ("0,500", "rating: 0 is outside the scale 1:10"),
        ("good,5", "rating: .*not a number"),
    ],
)
def test_a_bad_cell_is_named(saved, read_items, cells, problem):
    with pytest.raises(CdgrsError, match=problem):
        read_items(saved(f"id,rating,votes\na,{cells}\n"), rating_scale="1:10")
