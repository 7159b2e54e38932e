"""Files of other programs: their separators, nesting, types, encodings and sizes."""

import json
import re

import duckdb
import pytest
import xlsxwriter

from cdgrs.errors import CdgrsError
from cdgrs_cli.files import formats

MOVIES = [("11", "Nights"), ("12", "Harbour, The")]
POINT = {"type": "Point", "coordinates": [13.405, 52.52]}


@pytest.fixture
def parquet(tmp_path):
    def save(select):
        duckdb.connect().sql(f"SELECT {select}").write_parquet(str(tmp_path / "t.parquet"))
        return tmp_path / "t.parquet"

    return save


def named(items):
    return [(item.item_id, item.name) for item in items]


@pytest.mark.parametrize("separator", ["::", "|", "\t", ";"])
def test_without_a_header_the_separator_is_the_one_on_every_line(saved, read_items, separator):
    path = saved("".join(separator.join(row) + "\n" for row in MOVIES))
    assert named(read_items(path, header="item_id,name")) == MOVIES


def test_double_colons_win_over_the_bars_in_a_list_and_quote_nothing(saved, read_items):
    path = saved('11::"Live": Cats::Comedy|Drama\n12::Harbour, The::War|Drama\n')
    first, _ = read_items(path, header="item_id,name,tags")
    assert (first.name, first.tags) == ('"Live": Cats', ["Comedy", "Drama"])


@pytest.mark.parametrize("separator", ["|", "~~", "¦"])
def test_a_separator_that_is_doubtful_or_unusual_is_asked_for(saved, read_items, separator):
    path = saved(f"12{separator}Harbour{', The' * (separator == '|')}\n")
    with pytest.raises(CdgrsError, match="--separator"):
        read_items(path, header="item_id,name")
    assert read_items(path, header="item_id,name", separator=separator)[0].item_id == "12"


@pytest.mark.parametrize("line", ["1::11::5", "1::11::5::978300000", "1\t11\t5\t978300000\tweb"])
def test_the_suggested_header_fits_the_file(saved, read_rows, line):
    with pytest.raises(CdgrsError) as refusal:
        read_rows(saved(line))
    assert read_rows(saved(line), header=re.search(r"--header (\S+)", str(refusal.value))[1]) == [
        ("1", "11", 5)
    ]


def test_a_header_may_state_its_types(saved, read_rows):
    path = saved("user_id:token\titem_id:token\trating:float\ttimestamp:float\nrb\t1\t4\t881250949\n")
    assert read_rows(path) == [("rb", "1", 4)]


@pytest.mark.parametrize("indent", [None, 2])
def test_geojson_gives_its_features(saved, read_items, indent):
    feature = {"type": "Feature", "id": "n1", "geometry": POINT, "properties": {"location": {"name": "Tea"}}}
    for document in ({"type": "FeatureCollection", "features": [feature]}, feature, [feature]):
        [item] = read_items(saved(json.dumps(document, indent=indent)))
        assert (item.item_id, item.name, item.position.latitude) == ("n1", "Tea", 52.52)


def test_places_without_ids_can_go_by_their_names(saved, read_items):
    feature = {"type": "Feature", "geometry": POINT, "properties": {"location": {"name": "Tea"}}}
    path = saved(json.dumps({"features": [feature]}))
    with pytest.raises(CdgrsError, match=r'"location.name".*--column item_id=HEADER'):
        read_items(path)
    assert named(read_items(path, columns=["item_id=location.name"])) == [("Tea", "Tea")]


def test_records_may_be_wrapped_or_printed_one_after_another(saved, read_items):
    records = [{"id": int(key), "name": name} for key, name in MOVIES]
    for text in (
        f"// Films\n```json\n{json.dumps(records)}\n```",
        json.dumps({"data": {"results": records}}),
        "".join(json.dumps(r, indent=1) for r in records),
    ):
        assert named(read_items(saved(text))) == MOVIES


def test_an_object_is_not_taken_for_text(saved, read_items):
    path = saved('{"id": 1, "name": {"en": "Tea", "de": "Tee"}}')
    with pytest.raises(CdgrsError, match=r"--column name=name\.en"):
        read_items(path)
    assert named(read_items(path, columns=["name=name.en"])) == [("1", "Tea")]


def test_parquet_may_nest_and_hold_bytes(parquet, read_items):
    path = parquet(
        r"""'a' AS id, {'primary': 'Tide'} AS names, {'primary': 'pizza', 'other': ['bar']} AS categories,
        ST_AsWKB('POINT (1 2)'::GEOMETRY) AS geometry, '\xFF'::BLOB AS photo, 1.226 AS price"""
    )
    [item] = read_items(path)
    assert (item.name, item.tags, item.position.latitude, item.price) == ("Tide", ["pizza", "bar"], 2, 1.226)
    with pytest.raises(CdgrsError, match=r"row 1: name: .* is not utf-8 text"):
        read_items(path, columns=["name=photo"])


@pytest.mark.parametrize("number", ["700::DECIMAL(9, 2)", "700::DECIMAL(38, 0)", "700::FLOAT", "'700'::BLOB"])
def test_a_whole_number_of_any_type_is_the_same_id(parquet, read_items, number):
    assert read_items(parquet(f"{number} AS id"))[0].item_id == "700"


def test_not_a_number_is_no_id(parquet, saved, read_items):
    for path in (parquet("'nan'::DOUBLE AS id, 'Tea' AS name"), saved('{"id": NaN, "name": "Tea"}')):
        with pytest.raises(CdgrsError, match="item_id: must not be empty"):
            read_items(path)


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!", "#N/A", "#NAME?"])
@pytest.mark.parametrize("column", ["tags", "price"])
def test_a_failed_formula_is_refused_where_it_is_used(tmp_path, saved, read_items, column, error):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", column])
        sheet.write(1, 0, "a")
        sheet.write_formula(1, 1, "=1/0", None, error)
    for path in (tmp_path / "t.xlsx", saved(f"id,{column}\na,{error}\n")):
        with pytest.raises(CdgrsError, match=re.escape(f"2: {column}: {error} is a failed formula")):
            read_items(path)
        assert read_items(path, missing=[error]) == read_items(path, columns=[f"{column}="])


@pytest.mark.parametrize(
    "content",
    [
        b"user,item,rating,note\nJos\xc3\xa9,i,4,caf\xe9\n",
        b'user,item,rating,Stra\xdfe\n"Jos\xc3\xa9",i,4,\xff\n',
        b'{"user": "Jos\xc3\xa9", "item": "i", "rating": 4, "note": "\x92"}',
    ],
)
def test_a_stray_byte_in_an_unused_column_changes_nothing(saved, read_rows, content):
    assert read_rows(saved(content)) == [("José", "i", 4)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16le"])
def test_text_in_another_encoding_is_refused_until_it_is_named(saved, read_rows, encoding):
    path = saved("user,item,rating\nJosé,i,4\n".encode(encoding))
    with pytest.raises(CdgrsError, match=f"--encoding {encoding}"):
        read_rows(path)
    assert read_rows(path, encoding=encoding) == [("José", "i", 4)]
    with pytest.raises(CdgrsError, match="unknown encoding"):
        read_rows(path, encoding="klingon")


@pytest.mark.parametrize("column", ["tags", "price", "position", "hidden"])
@pytest.mark.parametrize("unit", ["[", "{", "1", "(1 "])
def test_a_huge_cell_is_a_bad_row(saved, read_items, column, unit):
    with pytest.raises(CdgrsError, match="line 2"):
        read_items(saved(f"id,{column}\na,{unit * 200_000}\n"))


def test_a_file_too_large_for_memory_is_refused(saved, read_items, monkeypatch):
    monkeypatch.setattr(formats, "_LARGEST_FILE", 10)
    with pytest.raises(CdgrsError, match="memory; split it"):
        read_items(saved("id,name\na,Tea\n"))
