"""One entity's reviews to its `Analysis`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from whyso.analysis.alignment import Floats
from whyso.analysis.inference import Finding, embed_statements, read_sentences
from whyso.analysis.model import Model
from whyso.analysis.sentences import sentences
from whyso.analysis.subject import Subject, find_subject
from whyso.types import Review, Span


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
    vectors: Floats
    """A row for each mention."""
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
    return Analysis(model, subject, mentions, _blend(mentions, statements), statements)


def _blend(mentions: list[Mention], statements: dict[str, Floats]) -> Floats:
    """A mention means what the encoder read in it and what the writer made of it. The two err differently."""
    vectors = np.array([m.finding.vector + statements[m.statement] for m in mentions], np.float32)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True) if mentions else vectors
