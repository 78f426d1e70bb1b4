"""Redundancy removal, prototypes and candidate sets (section 4.1 and eq. 1)."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from whyso.analysis.alignment import Floats
from whyso.analysis.analyzer import Analysis, Indices
from whyso.opinions.statements import VERDICTS, Candidate, candidate_statements

REDUNDANCY = 0.5
"""β: the cosine between two statements' alignments with the mentions, above which they say the same."""
SAME_CLAIM = 0.8
"""The cosine above which one can stand for the other."""
CONTAINED = 0.6
"""The share of a statement's support that others already count, above which it adds nothing."""
FREQUENT = 5
"""How often a complaint must be written to keep its own line beside a broader one."""
MIN_ODDS = -2.5
"""The judges were fitted on pairs that align about this well or better, and know nothing of the rest."""
BLOCK = 4096


@dataclass(frozen=True)
class Cluster:
    prototype: Candidate
    alignment: Floats
    """The probability that each mention supports the prototype; zero where it is not counted."""
    affinity: Floats
    """Eq. 1's e(s, G): each mention's best alignment with any statement in the cluster."""
    supporting: Indices
    """The best mention in each review that says so, surest first."""


def cluster_opinions(analysis: Analysis) -> list[Cluster]:
    """The distinct opinions, with the reviews that hold each.

    The paper joins similar statements into connected components, which chain: "staff" drifts to "breakfast" by way of
    "service". Here a statement joins a prototype only by being like the prototype itself, and a review is counted
    only where it supports the prototype itself.
    """
    candidates = candidate_statements(analysis)
    if not candidates:
        return []
    features = alignment_features(analysis, candidates)
    _keep_stronger_verdict(features, candidates, analysis.reviews)
    return [
        Cluster(
            candidates[group[0]], features[group[0]], features[group].max(axis=0), _best(features[group[0]], analysis)
        )
        for group in group_statements(features, candidates)
    ]


def alignment_features(analysis: Analysis, candidates: list[Candidate]) -> Floats:
    """The paper's feature vectors f_o: a row for each statement, with its alignment with each mention that supports it.

    As in section 5.1, a mention can only align with a statement of its own polarity. A statement that no clause
    plainly asserts gets no support at all: it is most likely the model's own invention.
    """
    model, claims = analysis.model, _vectors(analysis, candidates)
    praising = np.array([c.kind == "praise" for c in candidates])
    praise = np.array([m.finding.kind == "praise" for m in analysis.mentions])
    features, asserted = np.zeros((len(candidates), len(praise)), np.float32), np.zeros(len(candidates), bool)
    for start in range(0, len(praise), BLOCK):
        block = slice(start, start + BLOCK)
        odds, traits = model.aligner.odds(analysis.vectors[block], claims), analysis.traits[block]
        support = model.judges.support(odds, traits)
        counted = (praise[block, None] == praising) & (support >= model.thresholds.support) & (odds > MIN_ODDS)
        asserted |= (counted & (model.judges.quote(odds, traits) >= model.thresholds.quote)).any(axis=0)
        features[:, block] = (support * counted).T
    features[~asserted] = 0
    return features


def group_statements(features: Floats, candidates: list[Candidate]) -> list[list[int]]:
    """Groups of statements that the same mentions align with, each led by its prototype.

    Groups grow from what reviews say most often in so many words. Starting from what the most mentions align with
    would put "App has problems" in the place of every bug.
    """
    shared, sizes = features @ features.T, features.sum(axis=1)
    norms = np.sqrt(shared.diagonal()).clip(min=1e-6)
    cosines = shared / np.outer(norms, norms)
    narrower = shared / norms**2 > CONTAINED  # [i, j]: most of what supports j supports i as well.
    written = np.array([c.written for c in candidates])
    verdict = np.array([c.statement in VERDICTS for c in candidates])
    # A frequent complaint is worth its own line, even where a broader one counts it: "App crashes", "App is buggy".
    distinct = np.array([c.kind != "praise" for c in candidates]) & (written >= FREQUENT)
    free, taken, groups = sizes > 0, np.zeros(features.shape[1], np.float32), []
    for seed in np.lexsort((-written, ~verdict)).tolist():
        if not free[seed] or (features[seed] @ taken > CONTAINED * sizes[seed] and not distinct[seed]):
            continue
        # Among wordings of one claim, the prototype is the one that aligns with the most mentions.
        wordings = np.flatnonzero(free & (cosines[seed] > SAME_CLAIM))
        prototype = seed if verdict[seed] else int(wordings[(sizes + written)[wordings].argmax()])
        members = free & ((cosines[prototype] > REDUNDANCY) | (narrower[prototype] & ~distinct))
        free &= ~members
        taken[features[prototype] > 0] = 1
        groups.append([prototype, *(n for n in np.flatnonzero(members).tolist() if n != prototype)])
    return groups


def candidate_sets(clusters: list[Cluster]) -> list[Indices]:
    """For each cluster, the mentions that support it and are more related to it than to any other."""
    best = np.argmax([cluster.affinity for cluster in clusters], axis=0)
    return [np.flatnonzero((best == n) & (cluster.alignment > 0)) for n, cluster in enumerate(clusters)]


def opposing(analysis: Analysis, shown: list[Cluster], clusters: list[Cluster]) -> list[Indices]:
    """For each cluster shown, a mention from each review that holds an opposite opinion.

    It goes by whole clusters, so that the reviews against "Rooms are small" are those for "Rooms are spacious".
    """
    ours, all_ = (_vectors(analysis, [cluster.prototype for cluster in group]) for group in (shown, clusters))
    aligner, found = analysis.model.aligner, []
    opposite = (aligner(ours, all_)[1] + aligner(all_, ours)[1].T) / 2 >= analysis.model.thresholds.opposition
    for cluster, row in zip(shown, opposite, strict=True):
        strength = np.zeros_like(cluster.alignment)
        for other in compress(clusters, row):
            if (other.prototype.kind == "praise") != (cluster.prototype.kind == "praise"):
                np.maximum(strength, other.alignment, out=strength)
        found.append(_best(strength, analysis))
    return found


def _vectors(analysis: Analysis, candidates: list[Candidate]) -> Floats:
    return np.array([analysis.statements[candidate.statement] for candidate in candidates])


def _keep_stronger_verdict(features: Floats, candidates: list[Candidate], reviews: Indices) -> None:
    """A review may find the rooms both large and small, but it has one verdict on the whole."""
    rows = [n for n, candidate in enumerate(candidates) if candidate.statement in VERDICTS]
    if len(rows) == 2:
        first = np.bincount(reviews, features[rows[0]] - features[rows[1]])[reviews] > 0
        features[rows] *= np.array([first, ~first])


def _best(strength: Floats, analysis: Analysis) -> Indices:
    """The strongest mention in each review, strongest first."""
    mentions = np.flatnonzero(strength)
    mentions = mentions[np.argsort(-strength[mentions], kind="stable")]
    return mentions[np.sort(np.unique(analysis.reviews[mentions], return_index=True)[1])]
