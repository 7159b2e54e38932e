import random

import pytest

from cdgrs.checks import check_id, check_ids, check_item, quote
from cdgrs.errors import CdgrsError
from cdgrs.v1.item_service_pb2 import Item


def problem(check, *arguments):
    try:
        check(*arguments)
    except CdgrsError as error:
        return error.message


def test_checking_ids_at_once_names_the_first_that_is_bad_on_its_own():
    rng = random.Random(0)
    kinds = ["a", " ", "é" * 128, "x" * 256] * 5 + ["", "é" * 129, "x" * 257, "a\tb", "\x85"]
    for _ in range(500):
        values = rng.choices(kinds, k=rng.randint(0, 6))
        singly = (problem(check_id, f"ids[{index}]", value) for index, value in enumerate(values))
        assert problem(check_ids, "ids", values, 6) == next(filter(None, singly), None)


@pytest.mark.parametrize(
    ("text", "quoted"), [("Café", '"Café"'), ("a\x1b[2J", r'"a\u001b[2J"'), ("\ud800", r'"\ud800"')]
)
def test_quoted_text_cannot_steer_a_terminal(text, quoted):
    assert quote(text) == quoted


def test_without_a_path_a_field_has_its_bare_name():
    assert problem(check_item, "", Item(item_id="a", price=-1)).startswith("price: ")
