"""One entity's reviews to its `Analysis`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from whyso.analysis.alignment import Floats
from whyso.analysis.inference import Finding, embed_statements, read_sentences
from whyso.analysis.judges import review_traits
from whyso.analysis.model import Model
from whyso.analysis.sentences import sentences
from whyso.analysis.subject import Subject, find_subject
from whyso.types import Review, Span

Indices = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Mention:
    """One opinion, where one review says it."""

    review: Review
    field: str
    offset: int
    """Where the sentence starts in that field."""
    sentence: str
    finding: Finding
    statement: str

    @property
    def clause(self) -> str:
        return self.sentence[slice(*self.finding.clause)]

    def span(self) -> Span:
        start, end = (self.offset + at for at in self.finding.clause)
        return Span(self.review.id, self.field, start, end, self.clause, " ".join(self.clause.split()))


@dataclass(frozen=True)
class Analysis:
    """Everything that the model has to say of one entity. Its order goes by content, never by id or row."""

    model: Model
    subject: Subject
    mentions: list[Mention]
    reviews: Indices
    """For each mention, a number that stands for its review."""
    vectors: Floats
    """For each mention, its alignment vector."""
    traits: Floats
    """For each mention, what the judges weigh."""
    statements: dict[str, Floats]
    """The vector of each statement that was written."""


def analyze(model: Model, reviews: Sequence[Review], progress: Callable[[float], None] | None = None) -> Analysis:
    """`progress` is told each further share of the work that is done."""
    located = [
        (review, field, start, text[start:end])
        for review in sorted(reviews, key=lambda review: (tuple(review.fields.values()), review.id))
        for field, text in review.fields.items()
        for start, end in sentences(text)
    ]
    texts = list(dict.fromkeys(sentence for *_, sentence in located))
    advance = (lambda count: progress(count / len(texts))) if progress else None
    findings = dict(zip(texts, read_sentences(model, texts, advance=advance), strict=True))
    subject = find_subject(findings)
    mentions = [
        Mention(*place, finding, subject.absorb(finding.statement))
        for place in located
        for finding in findings[place[3]]
        if finding.kind != "neutral" and finding.statement
    ]
    written = sorted({mention.statement for mention in mentions})
    statements = dict(zip(written, embed_statements(model, written), strict=True))
    vectors = np.array([m.finding.vector for m in mentions]), np.array([statements[m.statement] for m in mentions])
    by_review = [[m.finding for m in group] for _, group in groupby(mentions, lambda mention: mention.review.id)]
    numbers = np.array([n for n, found in enumerate(by_review) for _ in found], np.intp)
    traits = np.array([row for found in by_review for row in review_traits(found)], np.float32)
    return Analysis(model, subject, mentions, numbers, blend(*vectors), traits, statements)


def blend(read: Floats, written: Floats) -> Floats:
    """A mention means what the encoder read in it and what the writer made of it. The two err differently."""
    return np.float32(0.65) * read + np.float32(0.35) * written
