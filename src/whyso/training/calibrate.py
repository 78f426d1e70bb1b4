"""Fits a model folder's judges to the labels on which clauses support which statements."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whyso.analysis.analyzer import analyze
from whyso.analysis.inference import embed_statements
from whyso.analysis.judges import TRAITS
from whyso.analysis.model import Model
from whyso.analysis.scheme import overlap
from whyso.reading.files import read_reviews
from whyso.training.examples import records, source_file

# For each judge, the labels that mean yes and those that mean no.
QUESTIONS = {
    "support": (["detailed", "plain", "indirect"], ["no"]),
    "quote": (["detailed", "plain"], ["indirect", "no"]),
    "detail": (["detailed"], ["plain"]),
}


def calibrate(folder: Path, data: Path, labels: Path) -> None:
    features, verdicts = map(np.array, zip(*_judged(Model(folder), data, labels), strict=True))
    about = json.loads((folder / "model.json").read_text())
    for name, (yes, no) in QUESTIONS.items():
        rows = np.isin(verdicts, yes + no)
        weights = logistic_regression(features[rows], np.isin(verdicts[rows], yes))
        about["judges"][name] = dict(zip(("alignment", *TRAITS), weights.round(4).tolist(), strict=True))
    (folder / "model.json").write_text(json.dumps(about, indent=2) + "\n")


def logistic_regression(x: NDArray[np.float64], y: NDArray[np.bool_]) -> NDArray[np.float64]:
    """By Newton's method, with a unit Gaussian prior on the weights."""
    weights = np.zeros(x.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve((x.T * p * (1 - p)) @ x + np.eye(len(weights)), x.T @ (p - y) + weights)
    return weights


def _judged(model: Model, data: Path, labels: Path) -> Iterator[tuple[list[float], str]]:
    """For each labelled clause, the features of its best mention under this model, and the label."""
    sources = defaultdict(list)
    for row in records(labels / "support.jsonl.gz"):
        sources[row["source"]].append(row)
    for source, rows in sources.items():
        ids = {clause["id"] for row in rows for clause in row["clauses"]}
        analysis = analyze(model, [review for review in read_reviews(source_file(data, source)) if review.id in ids])
        odds = model.aligner.odds(analysis.vectors, embed_statements(model, [row["statement"] for row in rows]))
        places = defaultdict(list)
        for n, span in enumerate(mention.span() for mention in analysis.mentions):
            places[span.review_id, span.field].append((n, (span.start, span.end)))
        for row, column in zip(rows, odds.T, strict=True):
            for clause in row["clauses"]:
                if found := [n for n, span in places[clause["id"], clause["field"]] if overlap(span, clause["span"])]:
                    best = found[column[found].argmax()]
                    yield [float(column[best]), *analysis.traits[best]], clause["support"]
