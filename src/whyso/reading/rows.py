"""Rows to reviews."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from whyso.errors import InputError
from whyso.reading.columns import Columns, plain
from whyso.reading.values import as_dates, as_rating, as_text
from whyso.types import Review

Row = Mapping[str, object]
Reviews = Iterable[str | Row | Review] | Any
"""Strings, dicts, `Review`s, or a pandas or Polars data frame."""


def as_reviews(reviews: Reviews) -> list[Review]:
    if hasattr(reviews, "columns"):
        reviews = reviews.to_dicts() if hasattr(reviews, "to_dicts") else reviews.to_dict("records")  # type: ignore[union-attr]
    if isinstance(reviews, str | bytes | Mapping) or not isinstance(reviews, Iterable):
        raise InputError("expected a list of reviews or a data frame; for a file, use whyso.read_reviews(path)")
    items = list(reviews)
    if len(ready := [item for item in items if isinstance(item, Review)]) == len(items):
        return ready
    if odd := [item for item in items if not isinstance(item, str | Mapping) and as_text(item)]:
        raise InputError(f"a review must be a string or a dict, not {type(odd[0]).__name__}")
    return rows_to_reviews([item if isinstance(item, Mapping) else {"text": item} for item in items], Columns())


def rows_to_reviews(rows: Sequence[Row], asked: Columns, prefix: str = "") -> list[Review]:
    """Columns without a role are dropped here. `prefix` goes before the row numbers that stand in for ids."""
    columns = asked.find(list(dict.fromkeys(name for row in rows for name in row if isinstance(name, str))))

    def cells(column: str | None) -> list[str]:
        return [as_text(row.get(column)).strip() if column else "" for row in rows]

    ids, entities = cells(columns.id), cells(columns.entity)
    if asked.id is None and plain(columns.id or "") == "id":
        # A bare "id" may count from 1 in each file. One that repeats names something other than the review.
        unique = len(set(zip(ids, entities, strict=True))) == len(rows)
        ids = [prefix + value if value and unique else "" for value in ids]
    if any(ids):
        prefix += "row "  # So that a row without an id cannot take another row's.
    fields = list(dict.fromkeys(name for name in (columns.title, *columns.text) if name))
    return [
        Review(
            id=review_id or f"{prefix}{number}",
            fields={name: text for name in fields if (text := as_text(row.get(name))).strip()},
            entity=entity or None,
            rating=as_rating(rating),
            date=date,
        )
        for number, (row, review_id, entity, rating, date) in enumerate(
            zip(rows, ids, entities, cells(columns.rating), as_dates(cells(columns.date)), strict=True), 1
        )
    ]
