"""Which column plays which role."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from whyso.errors import InputError

# For each role, the usual names without case or punctuation. An earlier name is preferred.
NAMES = {
    "text": "text reviewtext reviewbody body review reviews content reviewcontent comment comments feedback",
    "title": "title reviewtitle headline",
    "entity": "entity product productname productid asin hotel hotelname restaurant business businessid app appname",
    "id": "reviewid id",
    "rating": "rating stars starrating score overall",
    "date": "date reviewdate createdat time timestamp",
}
NO_COLUMN = "none"


@dataclass(frozen=True)
class Columns:
    """Column names, as asked for (None to go by the usual names) or as found (None where there is none)."""

    text: Sequence[str] = ()
    title: str | None = None
    entity: str | None = None
    id: str | None = None
    rating: str | None = None
    date: str | None = None

    def recognised(self, header: Iterable[str]) -> int:
        """How many of the cells could name a role."""
        asked = [*self.text, *(getattr(self, role) or "" for role in NAMES if role != "text")]
        known = {*" ".join(NAMES.values()).split(), *map(plain, asked)} - {""}
        return len(known & {plain(cell) for cell in header})

    def find(self, header: Sequence[str]) -> "Columns":
        """The header's own names for these columns."""
        by_name = {plain(name): name for name in reversed(header)} | {name: name for name in header}
        listed = ", ".join(map(repr, header[:20])) + (", …" if len(header) > 20 else "")

        def column(role: str, asked: str | None) -> str | None:
            if asked is None:
                return next((by_name[name] for name in NAMES[role].split() if name in by_name), None)
            if role != "text" and plain(asked) == NO_COLUMN:
                return None
            if (found := by_name.get(asked) or by_name.get(plain(asked))) is None:
                raise InputError(f"no column {asked!r} for --{role}; the columns are {listed}")
            return found

        asked_texts: Sequence[str | None] = self.text or [None]
        texts = [found for asked in asked_texts if (found := column("text", asked))]
        if not texts:
            raise InputError(
                f"cannot tell which column holds the reviews: name it with --text; the columns are {listed}"
            )
        return Columns(texts, **{role: column(role, getattr(self, role)) for role in NAMES if role != "text"})


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
