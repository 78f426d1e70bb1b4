"""Groups reviews by entity, and leaves out those that must not be counted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from whyso.types import Review

LONG_TEXT = 100
"""Characters. Two people may both write "Great app", but a text this long that repeats is one review."""
LATIN, OTHER_SCRIPT = re.compile(r"[A-Za-z]"), re.compile(r"[^\W\d_\x00-\u024f]")


@dataclass(frozen=True)
class Entity:
    name: str | None
    reviews: tuple[Review, ...]
    skipped: Mapping[str, int]


def group_by_entity(reviews: Iterable[Review]) -> list[Entity]:
    groups: dict[str | None, list[Review]] = defaultdict(list)
    for review in reviews:
        groups[review.entity].append(review)
    return [_sift(name, group) for name, group in groups.items()]


def _sift(name: str | None, reviews: list[Review]) -> Entity:
    """Of reviews that repeat an id or a long text, the latest is used, whatever the order of the rows."""
    texts = ["\n".join(review.fields.values()) for review in reviews]
    used, ids, long_texts, skipped = [], set(), set(), Counter[str]()
    for n in sorted(range(len(reviews)), key=lambda n: (reviews[n].date or "", texts[n], reviews[n].id), reverse=True):
        text = texts[n]
        if not text.strip():
            skipped["empty"] += 1
        elif reviews[n].id in ids or text in long_texts:
            skipped["duplicate"] += 1
        elif not text.isascii() and len(OTHER_SCRIPT.findall(text)) > len(LATIN.findall(text)):
            skipped["unsupported_language"] += 1
        else:
            used.append(n)
            ids.add(reviews[n].id)
            if len(text) >= LONG_TEXT:
                long_texts.add(text)
    return Entity(name, tuple(reviews[n] for n in sorted(used)), dict(sorted(skipped.items())))
