import pytest

from cdgrs.errors import CdgrsError

ANSWERS = [("Ann", "Dosa Hut", 5), ("Bob", "Dosa Hut", 3), ("Bob", "Pier Grill", 4)]


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Your name,Age,Rate [Dosa Hut],Rate [Pier Grill]\n3/14/2025 18:02,Ann,3,5,\n,Bob,4,3,4\n",
        "user;Dosa Hut;Pier Grill\nAnn;5;n/a\nBob;3;4\nCy;;\n",
    ],
)
def test_a_grid_is_recognised_and_gives_a_rating_for_each_answer(saved, read_rows, text):
    with pytest.raises(CdgrsError, match="--grid"):
        read_rows(saved(text))
    assert read_rows(saved(text), grid=True) == ANSWERS


def test_two_questions_about_one_place_need_a_choice(saved, read_rows):
    path = saved("Who,Food [Inn],Service [Inn]\nAnn,good,bad\n")
    options = {"grid": True, "levels": "bad=1,good=5"}
    with pytest.raises(CdgrsError, match="--column rating=TEXT"):
        read_rows(path, columns=["user_id=Who"], **options)
    assert read_rows(path, columns=["user_id=Who", "rating=Food"], **options) == [("Ann", "Inn", 5)]


def test_a_bad_answer_names_its_line_and_spoils_no_other(saved, read_rows):
    path = saved("user,Inn,Bar\nAnn,9,4\n")
    with pytest.raises(CdgrsError, match="line 2: rating: 9 is outside"):
        read_rows(path, grid=True)
    assert read_rows(path, grid=True, skip_bad=True) == [("Ann", "Bar", 4)]
