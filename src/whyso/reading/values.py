"""Cells as text, ratings and dates. One that cannot be read is None: it never costs the review."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from dateutil import parser

RATING = re.compile(r"[A-Za-z :]*(-?\d{1,6}(?:[.,]\d+)?)")  # "4,5", "Rated 4 out of 5"; not "#DIV/0!".
ISO_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
SURROGATE = re.compile("[\ud800-\udfff]")


def as_text(cell: object) -> str:
    """Missing values are empty. Half an emoji, which JSON can hold and UTF-8 cannot, becomes U+FFFD."""
    if isinstance(cell, str):
        return cell if cell.isascii() else SURROGATE.sub("\ufffd", cell)
    return "" if str(cell) in ("None", "nan", "NaT", "<NA>") else str(cell)


def as_rating(cell: str) -> float | None:
    if not (number := RATING.match(cell)):
        return None
    rating = float(number[1].replace(",", "."))
    return int(rating) if rating.is_integer() else rating


def as_dates(column: Sequence[str]) -> list[str | None]:
    """ISO dates. 01/02/2026 is read only where the column's other dates settle whether day or month comes first."""
    readings = {cell: (_date(cell, day_first=False), _date(cell, day_first=True)) for cell in set(column)}
    orders = set()
    for cell, (first, second) in readings.items():
        if first and first == second and (numbers := re.match(r"\s*(\d\d?)[-/.](\d\d?)[-/.]", cell)):
            orders |= {order for order in (0, 1) if int(numbers[2 - order]) > 12}
    settled = orders.pop() if len(orders) == 1 else None
    return [
        readings[cell][0] if len(set(readings[cell])) == 1 else None if settled is None else readings[cell][settled]
        for cell in column
    ]


def _date(cell: str, day_first: bool) -> str | None:
    with suppress(ValueError, OverflowError):
        if iso := ISO_DATE.match(cell.strip()):
            return datetime(int(iso[1]), int(iso[2]), int(iso[3])).date().isoformat()
        # A part that the cell lacks would be taken from the default, so two defaults show it.
        one, other = (
            parser.parse(cell, dayfirst=day_first, ignoretz=True, default=datetime(year, n, n)).date()
            for year, n in ((2000, 1), (2004, 3))
        )
        return one.isoformat() if one == other else None
    return None
