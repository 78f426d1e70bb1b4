"""CSV and JSON Lines files, gzipped or not."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from os import PathLike
from pathlib import Path

import chardet

from whyso.errors import InputError
from whyso.reading.columns import Columns
from whyso.reading.rows import Row, rows_to_reviews
from whyso.types import Review

MAX_BYTES = 2**30
"""A file is read into memory whole, so it can be this large once decompressed."""
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
SEPARATORS = ",;\t|"
HEADER_ROWS = 20
"""How far down a header is looked for."""


def read_reviews(
    *paths: str | PathLike[str],
    text: str | Sequence[str] = (),
    title: str | None = None,
    entity: str | None = None,
    id: str | None = None,
    rating: str | None = None,
    date: str | None = None,
) -> list[Review]:
    """The reviews in the files. A column that is not named here is found by its usual names; "none" leaves one out."""
    asked = Columns([text] if isinstance(text, str) else text, title, entity, id, rating, date)
    reviews = []
    for path in dict.fromkeys(map(Path, paths)):
        try:
            content = _text(path)
            rows = list(_json_rows(content) if content.lstrip().startswith("{") else _csv_rows(content, asked))
            if not rows:
                raise InputError("the file has a header but no reviews")
            reviews += rows_to_reviews(rows, asked, prefix=f"{path}:" if len(paths) > 1 else "")
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    return reviews


def _text(path: Path) -> str:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            data = bytearray()
            while len(data) <= MAX_BYTES and (block := file.read(2**24)):
                data += block
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"holds more than the limit of {MAX_BYTES // 2**20:,} MB; split it")
    try:
        content = data.decode(
            chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)["encoding"] or "utf-8"
        )
    except UnicodeDecodeError as error:
        raise InputError(f"is not text at byte {error.start:,}; save it as CSV or JSON Lines, in UTF-8") from error
    if not content.strip():
        raise InputError("the file is empty")
    if content.lstrip().startswith(("[{", "[\n", "[\r", "[]")):
        raise InputError("is a JSON array; save it as JSON Lines, with one review to a line")
    return content


def _json_rows(content: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(content, newline=None), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"line {number} is not valid JSON: {getattr(error, 'msg', error)}") from error
            if not isinstance(row, dict):
                raise InputError(f"line {number} is not a JSON object")
            yield row


def _csv_rows(content: str, asked: Columns) -> Iterator[Row]:
    csv.field_size_limit(MAX_BYTES)
    separator, header_at = _find_header(content, asked)
    lines = csv.reader(io.StringIO(content, newline=""), delimiter=separator, strict=True)
    try:
        header = [name.strip() for name in next(islice(lines, header_at, None))]
        if repeated := [name for name in header if header.count(name) > 1 and asked.recognised([name])]:
            raise InputError(f"two columns are named {repeated[0]!r}; rename one")
        for cells in lines:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(
                    f"line {lines.line_num} has more cells than the header; quote text that holds {separator!r}"
                )
            if any(cell.strip() for cell in cells) and [cell.strip() for cell in cells] != header:
                yield dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(
            f"line {lines.line_num} is not valid CSV, as a quotation mark is out of place: {error}"
        ) from error


def _find_header(content: str, asked: Columns) -> tuple[str, int]:
    """The separator and the row that give the most column names that mean something, and then the most cells."""
    best, found = (-1, 0), (",", 0)
    for separator in SEPARATORS:
        with suppress(csv.Error):
            rows = csv.reader(io.StringIO(content[: 2**16], newline=""), delimiter=separator)
            for number, cells in enumerate(islice(rows, HEADER_ROWS)):
                known = asked.recognised(cells)
                merit = (known, sum(map(bool, cells)) if known or not number else 0)
                if merit > best:
                    best, found = merit, (separator, number)
    return found
