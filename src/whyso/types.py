"""What goes in and what comes out. Everything here is frozen."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

SCHEMA = 1
OVERALL = "overall"

Kind = Literal["praise", "complaint", "request"]
Status = Literal["ok", "too_few_reviews", "unsupported_language", "failed"]


@dataclass(frozen=True, slots=True)
class Review:
    id: str
    fields: Mapping[str, str]
    """The review's texts by column name, as the file holds them."""
    entity: str | None = None
    rating: float | None = None
    date: str | None = None
    """In ISO form: 2026-05-01."""


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a review: `text == review.fields[field][start:end]`."""

    review_id: str
    field: str
    start: int
    end: int
    text: str
    display: str
    """The text as it should be shown."""


@dataclass(frozen=True, slots=True)
class Opinion:
    statement: str
    topic: str
    """What the opinion is about, or "overall" for a verdict on the whole entity."""
    kind: Kind
    rationales: tuple[Span, ...]
    """The quotes, from different reviews, best first."""
    evidence: tuple[Span, ...] = field(repr=False)
    """One span for each review that says so."""
    opposing: tuple[Span, ...] = field(repr=False)
    """One span for each review that says the opposite."""

    @property
    def id(self) -> str:
        """The same for the same statement, in any run."""
        return hashlib.sha256(self.statement.lower().encode()).hexdigest()[:12]

    @property
    def support(self) -> int:
        return len(self.evidence)

    @property
    def opposed(self) -> int:
        return len(self.opposing)


@dataclass(frozen=True, slots=True)
class Summary:
    entity: str | None
    status: Status
    opinions: tuple[Opinion, ...]
    sources: tuple[Review, ...] = field(repr=False)
    """The reviews that were used."""
    skipped: Mapping[str, int]
    """How many reviews were not used, by reason."""
    signature: str
    """The version, model and settings that give this result."""
    error: str | None = None

    @property
    def used(self) -> int:
        return len(self.sources)

    @property
    def read(self) -> int:
        return self.used + sum(self.skipped.values())

    @property
    def coverage(self) -> float:
        """The share of the used reviews that support at least one of the opinions."""
        return len({span.review_id for opinion in self.opinions for span in opinion.evidence}) / max(self.used, 1)

    def to_dict(self, evidence: bool = True) -> dict[str, Any]:
        """The JSON Lines record. Without `evidence` it leaves out `sources`, `evidence` and `opposing`."""
        lists = ("rationales", "evidence", "opposing") if evidence else ("rationales",)
        sources = [
            {"review_id": r.id, "rating": r.rating, "date": r.date, "fields": dict(r.fields)} for r in self.sources
        ]
        return {
            "schema": SCHEMA,
            "entity": self.entity,
            "status": self.status,
            **({"error": self.error} if self.error else {}),
            "reviews": {"read": self.read, "used": self.used, "skipped": dict(self.skipped)},
            "coverage": round(self.coverage, 4),
            "opinions": [
                {name: getattr(opinion, name) for name in ("id", "statement", "topic", "kind", "support", "opposed")}
                | {name: [asdict(span) for span in getattr(opinion, name)] for name in lists}
                for opinion in self.opinions
            ],
            "paragraph": [],
            **({"sources": sources} if evidence else {}),
            "signature": self.signature,
        }
