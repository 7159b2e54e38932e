"""Reading files without a cluster."""

from functools import partial

import pytest

from cdgrs_cli.files import items
from cdgrs_cli.files.fields import Fields
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.ratings import read_ratings
from cdgrs_cli.files.table import Table


@pytest.fixture
def read_items():
    def read(path, **options):
        fields = Fields(Table(path, items.LAYOUT, ReadOptions(domain="hotels", **options)), ["hotels"])
        return [item for _, item in fields.read_rows(partial(items.read_item, fields))]

    return read


@pytest.fixture
def read_rows():
    """`read_rows(path)` gives each rating as its user, item and value."""

    def read(path, **options):
        file = read_ratings(path, ReadOptions(domain="hotels", **options), {"hotels": (1, 5)})
        users, places = ([ids.names[code] for code in ids.codes] for ids in (file.users, file.items))
        return list(zip(users, places, file.ratings, strict=True))

    return read
