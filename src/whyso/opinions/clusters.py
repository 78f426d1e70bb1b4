"""Redundancy removal, prototypes and candidate sets (section 4.1 and eq. 1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whyso.analysis.alignment import Floats
from whyso.analysis.analyzer import Analysis
from whyso.opinions.statements import VERDICTS, Candidate, candidate_statements

Indices = NDArray[np.intp]

REDUNDANCY = 0.5
"""β: the cosine between two statements' alignments with the mentions, above which they say the same."""
BLOCK = 4096


@dataclass(frozen=True)
class Cluster:
    prototype: Candidate
    alignment: Floats
    """Of each mention with the prototype; zero where it does not support it."""
    affinity: Floats
    """Eq. 1's e(s, G): each mention's best alignment with any statement in the cluster."""
    supporting: Indices
    """The best mention in each review that says so, strongest first."""
    opposing: Indices
    """The same for the reviews that say the opposite."""


def cluster_opinions(analysis: Analysis) -> list[Cluster]:
    """The distinct opinions, with the reviews for and against each.

    The paper joins similar statements into connected components, which chain: "staff" drifts to "breakfast" by way of
    "service". Here a statement joins a prototype only by being like the prototype itself, and a review is counted
    only where it supports the prototype itself.
    """
    candidates = candidate_statements(analysis)
    if not candidates:
        return []
    aligns, opposes = alignment_features(analysis, candidates)
    reviews = np.unique([m.review.id for m in analysis.mentions], return_inverse=True)[1]
    clusters = []
    for prototype, *others in group_statements(aligns, candidates):
        supporting = _best_in_each_review(aligns[prototype], reviews)
        opposing = _best_in_each_review(opposes[prototype], reviews)
        affinity = aligns[[prototype, *others]].max(axis=0)
        clusters.append(Cluster(candidates[prototype], aligns[prototype], affinity, supporting, opposing))
    return clusters


def alignment_features(analysis: Analysis, candidates: list[Candidate]) -> tuple[Floats, Floats]:
    """The paper's feature vectors f_o, a row for each statement, and the same for opposition.

    As in section 5.1, a mention can only align with a statement of its own polarity.
    """
    model = analysis.model
    claims = model.aligner.claims(np.array([analysis.statements[c.statement] for c in candidates]))
    praising = np.array([c.kind == "praise" for c in candidates])
    praise = np.array([m.finding.kind == "praise" for m in analysis.mentions])
    aligns, opposes = np.zeros((2, len(candidates), len(praise)), np.float32)
    for start in range(0, len(praise), BLOCK):
        block = slice(start, start + BLOCK)
        agree = praise[block, None] == praising
        for features, p, allowed in zip(
            (aligns, opposes), model.aligner(analysis.vectors[block], claims), (agree, ~agree), strict=True
        ):
            features[:, block] = (p * (allowed & (p >= model.thresholds.support))).T
    return aligns, opposes


def group_statements(features: Floats, candidates: list[Candidate]) -> list[list[int]]:
    """Groups of statements that the same mentions align with, each led by its prototype."""
    shared, sizes = features @ features.T, features.sum(axis=1)
    norms = np.sqrt(shared.diagonal()).clip(min=1e-6)
    similar = shared / np.outer(norms, norms) > REDUNDANCY
    narrower = shared / norms**2 > REDUNDANCY + 0.1  # [i, j]: most of what supports j supports i as well.
    written = np.array([c.written for c in candidates])
    verdict = np.array([c.statement in VERDICTS for c in candidates])
    free, groups = sizes > 0, []
    # The prototype aligns with the most mentions. Among near equals, it is the wording that most of them have.
    for prototype in np.lexsort((-(sizes + written), ~verdict)).tolist():
        if free[prototype]:
            members = free & (similar[prototype] | narrower[prototype])
            free &= ~members
            groups.append([prototype, *(n for n in np.flatnonzero(members).tolist() if n != prototype)])
    return groups


def candidate_sets(clusters: list[Cluster]) -> list[Indices]:
    """For each cluster, the mentions that support it and are more related to it than to any other."""
    best = np.argmax([cluster.affinity for cluster in clusters], axis=0)
    return [np.flatnonzero((best == n) & (cluster.alignment > 0)) for n, cluster in enumerate(clusters)]


def _best_in_each_review(strength: Floats, reviews: Indices) -> Indices:
    mentions = np.flatnonzero(strength)
    mentions = mentions[np.argsort(-strength[mentions], kind="stable")]
    return mentions[np.sort(np.unique(reviews[mentions], return_index=True)[1])]
