"""The pipeline: reviews in, summaries out."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from whyso.analysis.analyzer import Analysis, analyze
from whyso.analysis.model import SHIPPED, Model
from whyso.errors import InputError
from whyso.opinions.clusters import candidate_sets, cluster_opinions, opposing
from whyso.opinions.ranking import most_supported, ranked, within_length
from whyso.opinions.statements import spelled, topic
from whyso.rationales.quotes import choose_quotes
from whyso.reading.entities import Entity, group_by_entity
from whyso.reading.rows import Reviews, as_reviews
from whyso.settings import Settings
from whyso.types import Opinion, Status, Summary
from whyso.version import __version__

Progress = Callable[[float], None]
"""Told, as the work goes on, how many more reviews are done."""


class Summarizer:
    """Holds a loaded model and settings, for any number of summaries. The options are those of `Settings`."""

    def __init__(self, model: str | PathLike[str] | None = None, **options: Any) -> None:
        self.settings = Settings(**options)
        self._model = Model(Path(model)) if model else _shipped_model()
        self.signature = f"whyso:{__version__}|model:{self._model.name}|{self.settings}"

    def summarize(self, reviews: Reviews) -> Summary:
        """The summary of one entity's reviews: strings, dicts, a data frame or `Review`s."""
        entity, *others = group_by_entity(as_reviews(reviews)) or [Entity(None, (), {})]
        if others:
            raise InputError(
                f"these reviews are of {len(others) + 1} entities: use summarize_each for a summary of each"
            )
        return self._summary(entity)

    def summarize_each(self, reviews: Reviews, progress: Progress | None = None) -> Iterator[Summary]:
        """A summary for each entity, in the order of their first reviews. One that fails does not stop the rest."""
        for entity in group_by_entity(as_reviews(reviews)):
            try:
                yield self._summary(entity, progress)
            except Exception as error:
                yield self._result(entity, "failed", error=f"{type(error).__name__}: {error}")

    def _summary(self, entity: Entity, progress: Progress | None = None) -> Summary:
        rows = len(entity.reviews) + sum(entity.skipped.values())
        if len(entity.reviews) < self.settings.min_support:
            if progress:
                progress(rows)
            foreign = entity.skipped.get("unsupported_language", 0) > len(entity.reviews)
            return self._result(entity, "unsupported_language" if foreign else "too_few_reviews")
        analysis = analyze(self._model, entity.reviews, (lambda share: progress(share * rows)) if progress else None)
        opinions = within_length(find_opinions(analysis, self.settings), self.settings.max_words)
        return self._result(entity, "ok", ranked(opinions))

    def _result(
        self, entity: Entity, status: Status, opinions: Sequence[Opinion] = (), error: str | None = None
    ) -> Summary:
        return Summary(entity.name, status, tuple(opinions), entity.reviews, entity.skipped, self.signature, error)


def find_opinions(analysis: Analysis, settings: Settings) -> Iterator[Opinion]:
    """RATION on one entity: its opinions with their counts and quotes, the most deserving first."""
    every = cluster_opinions(analysis)
    clusters = most_supported(every, settings)
    if not clusters:
        return
    affinities = np.stack([cluster.affinity for cluster in clusters], axis=1)
    quoted: set[str] = set()
    vocabulary = {word for statement in analysis.statements for word in statement.split()}
    for cluster, candidates, against in zip(
        clusters, candidate_sets(clusters), opposing(analysis, clusters, every), strict=True
    ):
        statement, mentions = cluster.prototype.statement, [analysis.mentions[n] for n in cluster.supporting]
        quotes = choose_quotes(analysis, cluster, candidates, affinities, quoted, settings)
        quoted.update(quote.clause for quote in quotes)
        yield Opinion(
            statement=spelled(statement, analysis.subject, (mention.sentence for mention in mentions[:50])),
            topic=topic(statement, analysis.subject, mentions, vocabulary),
            kind=cluster.prototype.kind,
            rationales=tuple(quote.span() for quote in quotes),
            evidence=tuple(mention.span() for mention in mentions),
            opposing=tuple(analysis.mentions[n].span() for n in against),
        )


def summarize(reviews: Reviews, **options: Any) -> Summary:
    """The summary of one entity's reviews. The options are those of `Summarizer`."""
    return Summarizer(**options).summarize(reviews)


@cache
def _shipped_model() -> Model:
    return Model(SHIPPED)
