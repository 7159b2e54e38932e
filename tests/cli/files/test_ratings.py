from datetime import UTC, datetime

import duckdb
import pytest
import xlsxwriter

from cdgrs import limits
from cdgrs.errors import CdgrsError
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.ratings import read_ratings

SCALES = {"hotels": (1, 5), "shops": (0, 10)}
CLEAN = "user_id,item_id,rating\nJosé,007,4.5\nu2,Café & Co,3\n"
ROWS = [("José", "007", 4.5), ("u2", "Café & Co", 3)]


def read(path, **options):
    return read_ratings(path, ReadOptions(**{"domain": "hotels", **options}), SCALES)


def rows(path, **options):
    file = read(path, **options)
    users, items = ([ids.names[code] for code in ids.codes] for ids in (file.users, file.items))
    return list(zip(users, items, file.ratings, strict=True))


def times(saved, *cells, **options):
    text = "user_id,item_id,rating,date\n" + "".join(f'u,i,3,"{cell}"\n' for cell in cells)
    return [
        datetime.fromtimestamp(m / 1e6, UTC).isoformat()[:19] for m in read(saved(text), **options).micros
    ]


VARIANTS = {
    "camel case": CLEAN.replace("user_id,item_id", "userId,movieId"),
    "places": CLEAN.replace("user_id,item_id,rating", "userID,placeID,Stars (1-5)"),
    "semicolons and decimal commas": "User ID;Item ID;RATING\nJosé;007;4,5\nu2;Café & Co;3\n",
    "quoted decimal comma": CLEAN.replace("4.5", '"4,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces around cells": CLEAN.replace(",", " , ").replace("007", '"007"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "titles": "sep=,\nRatings, by user; 2024\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("u2", "user_id,item_id,rating\nu2"),
    "other columns": "food_rating,rating,item,user\n1,4.5,007,José\n1,3,Café & Co,u2\n",
    "json lines": '{"user":"José","item":"007","rating":4.5}\n\n{"rating":3,"user":"u2","item":"Café & Co"}',
    "json": '[{"user":"José","item":"007","rating":4.5},\n{"rating":"3","user":"u2","item":"Café & Co"}]',
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, content):
    assert rows(saved(content)) == ROWS


def test_another_encoding_is_read_when_it_is_named_and_never_guessed(saved):
    path = saved("user,item,rating\n太郎、,寿司,4\n".encode("shift_jis"))
    assert rows(path, encoding="shift_jis") == [("太郎、", "寿司", 4)]
    with pytest.raises(CdgrsError, match="--encoding"):
        read(path)


def test_a_workbook_gives_whole_numbers_as_ids_and_names_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "About these ratings")
        sheet = book.add_worksheet("Data")
        for number, row in enumerate([["User", "Item", "Rating"], [12, "007", 4.5], [13, 7, 9]], 2):
            sheet.write_row(number, 1, row)
    assert rows(tmp_path / "r.xlsx", skip_bad=True) == [("12", "007", 4.5)]
    with pytest.raises(CdgrsError, match="row 5: rating"):
        read(tmp_path / "r.xlsx")


def test_two_sheets_that_fit_need_a_choice(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as book:
        for name in ("May", "June"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["user", "item", "rating"])
            sheet.write_row(1, 0, [name, "i", 4])
    with pytest.raises(CdgrsError, match="--sheet"):
        read(tmp_path / "r.xlsx")
    assert rows(tmp_path / "r.xlsx", sheet="June") == [("June", "i", 4)]


def test_parquet_columns_may_have_any_type(tmp_path):
    select = "SELECT 12 AS user, 7::DOUBLE AS item, 3.3::FLOAT AS rating, "
    select += "'1970-01-01 02:00+01'::TIMESTAMPTZ AS time"
    duckdb.connect().sql(select).write_parquet(str(tmp_path / "r.parquet"))
    assert rows(tmp_path / "r.parquet") == [("12", "7", 3.3)]
    assert read(tmp_path / "r.parquet").micros == [3600 * 10**6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("u1,i1,4\n", "--header user_id,item_id,rating"),
        ("user,thing,rating\n", "--column item_id=HEADER"),
        ("user,movieId,placeID,rating\n", '"movieId" or "placeID"; choose with --column item_id='),
        ("user,item,rating\nu,i,4,5\n", "line 2: 4 cells under 3 headers"),
        ('user,item,rating\nu,i,4\nu,"j,4\nu,k,4\n', "line 3 has a quote"),
        ("user,item,rating\n,i,4\n", "line 2: user_id: must not be empty"),
        ("user,item,rating,domain\nu,i,4,shops\n", "line 2: domain"),
        ('{"user":"u","item":"i","rating":4}\n{"user":', "starts on line 2 is broken"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b"PAR1 and no more", "Parquet"),
    ],
)
def test_a_refusal_names_the_cause(saved, content, message):
    with pytest.raises(CdgrsError) as refusal:
        read(saved(content))
    assert message in str(refusal.value)


def test_options_name_the_columns(saved):
    path = saved("user,movieId,placeID,rating,mine\nu,m,p,1,good\n")
    assert rows(path, columns=["item_id=placeID", "rating=mine"], levels="bad=1,Good=5") == [("u", "p", 5)]
    assert rows(saved("u\ti\t4\n"), header="user_id,item_id,rating") == [("u", "i", 4)]


def test_the_true_line_is_named_after_titles_empty_rows_and_cells_of_several_lines(saved):
    text = "Title\n\nuser,item,rating,review\n" + 'u,i,4,"two\r\nlines"\n\n' * 3000 + "u,i,9,\n,i,4,\n"
    with pytest.raises(CdgrsError, match=r"line 9004: rating: 9 is outside 1 to 5.* 2 bad rows"):
        read(saved(text))


def test_each_domain_has_its_own_scale(saved):
    file = read(saved("domain,user,item,rating\nShops,u,i,9\nhotels,u,i,9\n"), domain=None, skip_bad=True)
    assert (file.domains.names[file.domains.codes[0]], list(file.ratings), file.refused) == ("shops", [9], 1)


@pytest.mark.parametrize(
    "cell",
    [
        *["1706725800", "1706725800.0", "1706725800000", "1706725800000000", "1706725800000000000"],
        *["2024-01-31 18:30", "2024-02-01T00:00+05:30", "2024/01/31 18:30", "20240131183000"],
        *["31/01/2024 18:30", "1/31/24 6:30 PM", "31.01.2024, 18:30", "Jan 31, 2024 6:30pm"],
        *["Wed, 31 Jan 2024 18:30:00 GMT", "31-Jan-2024 20:30 UTC+2"],
    ],
)
def test_a_time_may_be_spelt_in_many_ways(saved, cell):
    assert times(saved, cell) == ["2024-01-31T18:30:00"]


@pytest.mark.parametrize(
    "cell", ["soon", "31/02/2024", "1969-12-31", "2999-01-01", "18:30", "2024-01-31 9:00 IST"]
)
def test_a_time_that_cannot_be_right_is_refused(saved, cell):
    with pytest.raises(CdgrsError, match="line 2: timestamp"):
        times(saved, cell)


def test_a_date_with_two_readings_is_settled_by_its_column_or_an_option_and_never_skipped(saved):
    assert times(saved, "01/02/2024", "13/02/2024")[0] == "2024-02-01T00:00:00"
    assert times(saved, "01/02/2024", "02/13/2024")[0] == "2024-01-02T00:00:00"
    assert times(saved, "01/02/2024", dates="mdy") == ["2024-01-02T00:00:00"]
    assert times(saved, "45322.5", dates="excel") == ["2024-01-31T12:00:00"]
    for cell in ("01/02/2024", "45322"):
        with pytest.raises(CdgrsError, match=r"line 2: timestamp: .*--dates"):
            times(saved, cell, skip_bad=True)


def test_the_start_of_1970_is_not_taken_for_a_missing_time(saved):
    assert list(read(saved("user,item,rating,time\nu,i,3,0\nu,j,3,\n")).micros) == [1, 0]


def test_batches_keep_each_users_rows_in_order_and_fit_in_a_message(saved):
    pad = "é" * 120
    text = "user,item,rating\n" + "".join(f"{pad}{row % 3},{pad}{row:05},3\n" for row in range(12_000))
    batches = list(read(saved(text)).batches("hotels"))
    sent = [pair for batch in batches for pair in zip(batch.user_ids, batch.item_ids, strict=True)]
    assert len(sent) == 12_000 and sent == sorted(sent)
    assert max(batch.ByteSize() for batch in batches) < limits.MESSAGE_BYTES
