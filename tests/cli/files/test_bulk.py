"""The short cuts give what reading row by row gives."""

import random

import numpy as np
import pytest

from cdgrs.errors import CdgrsError
from cdgrs_cli.files import bulk, ratings
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.table import Table

HEADER = "user,item,rating,time"
TIMES = [
    ["1706725800", "999999999"],
    ["1706725800123", "0000000000045"],
    ["2024-01-31T18:30:00.25Z", "2024-01-31 18:30", "2024-02-29"],
]
ODD_ROWS = [
    "",
    ",,,",
    HEADER,
    '"a,\nb",i,4,',
    "u,i,9,",
    "u,i,4",
    "u,i,4,,5",
    "u,i,4,2023-02-29",
    " u ,'=1,4,0",
]


def outcome(path, skip_bad):
    try:
        file = ratings.read_ratings(path, ReadOptions(domain="d", skip_bad=skip_bad), {"d": (1, 5)})
    except CdgrsError as refusal:
        return str(refusal)
    ids = [[column.names[code] for code in column.codes] for column in (file.users, file.items)]
    return ids, file.ratings.tolist(), file.micros.tolist(), file.refused


@pytest.mark.parametrize("seed", range(40))
def test_arrays_and_rows_agree(saved, monkeypatch, seed):
    draw = random.Random(seed)
    times = draw.choice(TIMES)
    rows = [f"{'é' * draw.randint(1, 9)},{draw.randrange(20)},4.5,{draw.choice(times)}" for _ in range(40)]
    for odd in draw.sample(ODD_ROWS, draw.randrange(3)):
        rows.insert(draw.randrange(41), odd)
    path = saved(draw.choice(["\n", "\r\n"]).join(["Title", HEADER, *rows, *[""] * draw.randrange(3)]))
    monkeypatch.setattr(bulk, "_CHUNK_BYTES", 200)
    quick = [outcome(path, skip_bad) for skip_bad in (False, True)]
    monkeypatch.setattr(ratings, "column_blocks", Table.blocks)
    monkeypatch.setattr(ratings, "plain_micros", lambda *_: None)
    assert quick == [outcome(path, skip_bad) for skip_bad in (False, True)]


def test_plain_text_is_read_as_arrays(saved):
    [(lines, cells)] = bulk.column_blocks(
        Table(saved(f"{HEADER}\nu,i,4,2024-01-31\n"), ratings.LAYOUT, ReadOptions())
    )
    assert (list(lines), cells["user_id"].tolist()) == ([2], [b"u"])
    assert bulk.plain_micros(cells["timestamp"], 2 * 10**9) == [1706659200 * 10**6]


def test_ids_with_the_same_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(bulk, "_MIXER", np.uint64(0))
    cells = np.array([b"aaaaaaaa1", b"bbbbbbbb1"])
    found, places = bulk.distinct(cells)
    assert found[places].tolist() == cells.tolist()
