import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdgrs_cli.files.cells import split_list, split_tags


@pytest.mark.parametrize(
    "cell",
    [
        "['Danish', 'Wine bar']",
        "[u'Danish', None, u'Wine bar']",
        "('Danish', 'Wine bar')",
        "['Danish' 'Wine bar']",
        "[Danish, Wine bar]",
        'c("Danish", "Wine bar")',
        "{'Wine bar', 'Danish'}",
        '{Danish,"Wine bar"}',
        '{"primary": "Danish", "alternate": ["Wine bar"]}',
        '[{"alias": "dk", "title": "Danish"}, {"id": 7, "name": "Wine bar"}]',
        "{'Danish': True, 'Vegan': False, 'Halal': 'no', 'Wine bar': 'yes'}",
    ],
)
def test_a_structure_gives_whole_tags(cell):
    assert split_tags(cell) == ["Danish", "Wine bar"]


@settings(derandomize=True)
@given(st.lists(st.text("aé'\",[] ", min_size=1, max_size=6)))
def test_any_list_that_python_prints_reads_back(tags):
    assert split_tags(repr(tags)) == tags


def test_brackets_may_be_part_of_a_tag():
    assert split_tags("(2020)") == ["(2020)"]
    assert split_tags("[new] bar|(no genres listed)") == ["[new] bar", "(no genres listed)"]


def test_a_list_that_was_cut_short_is_refused():
    with pytest.raises(ValueError, match="not a whole one"):
        split_tags("['Danish', 'Wi")


def test_members_may_be_numbers_but_not_objects():
    assert split_list("[7, 8]") == split_list("[7.0, 8.0]") == ["7", "8"]
    with pytest.raises(ValueError, match="not objects"):
        split_list('[{"id": 7, "name": "Ann"}]')
