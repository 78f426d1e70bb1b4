import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyso import InputError, Review, read_reviews
from whyso.reading import files
from whyso.reading.entities import group_by_entity
from whyso.reading.values import as_dates

HEADER = ["entity", "rating", "date", "text", "email"]
ROWS = [
    ["Café Ola", "4.5", "2026-05-13", 'Crêpes were good, "really" good;\r\nwe’ll be back', "a@example.com"],
    ["Café Ola", "2", "2026-06-01", "Slow service.", "b@example.com"],
]
EXPECTED = [
    Review("1", {"text": ROWS[0][3]}, "Café Ola", 4.5, "2026-05-13"),
    Review("2", {"text": ROWS[1][3]}, "Café Ola", 2, "2026-06-01"),
]


def as_csv(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def respelled(column, *values):
    return [[*row[:column], value, *row[column + 1 :]] for row, value in zip(ROWS, values, strict=True)]


CLEAN = as_csv([HEADER, *ROWS])
JSON_LINES = "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n\n" for row in ROWS)
SAVED = {
    "clean.csv": CLEAN.encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "windows.csv": CLEAN.encode("cp1252"),
    "zipped.csv.gz": gzip.compress(CLEAN.encode()),
    "semicolons.csv": as_csv([HEADER, *respelled(1, "4,5", "2 stars")], ";").encode(),
    "tabs.txt": as_csv([HEADER, *ROWS], "\t").encode(),
    "titled.csv": as_csv([["Reviews"], [], HEADER, ROWS[0], [""] * 5, HEADER, ROWS[1]]).encode(),
    "day-first.csv": as_csv([HEADER, *respelled(2, "13/05/2026", "01/06/2026")]).encode(),
    "month-first.csv": as_csv([HEADER, *respelled(2, "5/13/26", "6/1/26")]).encode(),
    "month-names.csv": as_csv([HEADER, *respelled(2, "May 13, 2026", "1 June 2026")]).encode(),
    "lines.jsonl": JSON_LINES.encode(),
    "lines.jsonl.gz": gzip.compress(JSON_LINES.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_ordinary_way_of_saving_gives_the_same_reviews(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert read_reviews(tmp_path / name) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b" \n\n", "empty"),
        ("a.csv", b"text,rating\n", "no reviews"),
        ("a.csv", b"foo,bar\n1,2\n", "--text; the columns are 'foo', 'bar'"),
        ("a.csv", b"text\nfine\ngood, really\n", "line 3 has more cells"),
        ("a.csv", b'text\n"never closed\nfine\n', "quotation mark"),
        ("a.csv", b"text,text\na,b\n", "two columns"),
        ("a.csv", bytes(range(256)), "not text"),
        ("a.csv.gz", b"text\nnot zipped\n", "cannot be read"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "cannot be read"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.jsonl", b'{"text": "a"}\n3\n', "line 2 is not a JSON object"),
        ("a.json", b'[{"text": "a"}]', "JSON array"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_reviews(tmp_path / name)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    (tmp_path / "big.csv.gz").write_bytes(gzip.compress(b"text\n" + b"a" * 2**21))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_reviews(tmp_path / "big.csv.gz")


def test_columns_are_found_in_any_case_and_can_be_named(tmp_path):
    (path := tmp_path / "a.csv").write_text("Product Name, Review_Text ,Pros,Cons\nMug,Fine,Big,Chips\n")
    assert read_reviews(path) == [Review("1", {"Review_Text": "Fine"}, "Mug")]
    assert read_reviews(path, text=["pros", "CONS"], entity="None") == [Review("1", {"Pros": "Big", "Cons": "Chips"})]
    with pytest.raises(InputError, match="no column 'stars' for --rating"):
        read_reviews(path, rating="stars")


@pytest.mark.parametrize("content", ["text\nFine\n", "id,text\n1,Fine\n"])
def test_reviews_from_several_files_never_share_an_id_by_chance(tmp_path, content):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path in paths:
        path.write_text(content)
    assert len(group_by_entity(read_reviews(*paths))[0].reviews) == 2


def test_a_date_is_never_guessed():
    assert as_dates(["01/02/2026", "03/03/2026", "May 2026", "soon", ""]) == [None, "2026-03-03", None, None, None]


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")).filter(str.strip), min_size=1, max_size=5)
)
def test_any_text_comes_back_as_it_was_written(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("files") / "a.csv"
    path.write_bytes(as_csv([["rating", "text"], *(["1", text] for text in texts)]).encode())
    assert [review.fields["text"] for review in read_reviews(path)] == texts


def test_skipped_reviews_are_counted_by_reason_in_any_order():
    long = "The kettle boils a full litre in under three minutes, and the handle has stayed cool through a year of use."
    reviews = [
        Review("1", {"text": "Great app"}),
        Review("2", {"text": "Great app"}),
        Review("3", {"text": "Crashes"}, date="2026-01-01"),
        Review("3", {"text": "Fixed now"}, date="2026-02-01"),
        Review("4", {"text": long}),
        Review("5", {"text": long}),
        Review("6", {}),
        Review("7", {"text": "部屋が広い"}),
    ]
    for order in (reviews, reviews[::-1]):
        [entity] = group_by_entity(order)
        assert sorted(review.fields["text"] for review in entity.reviews) == [
            "Fixed now",
            "Great app",
            "Great app",
            long,
        ]
        assert entity.skipped == {"duplicate": 2, "empty": 1, "unsupported_language": 1}
