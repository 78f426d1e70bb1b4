"""Chooses an opinion's quotes from its candidate set."""

import re
from collections.abc import Set

import numpy as np

from whyso.analysis.alignment import Floats
from whyso.analysis.analyzer import Analysis, Mention
from whyso.analysis.tokens import WORD, fold
from whyso.opinions.clusters import Cluster, Indices
from whyso.rationales.sampler import sample_rationales
from whyso.rationales.scores import popularity, relatedness, salience, word_similarity
from whyso.settings import Settings

MIN_WORDS, MAX_WORDS = 3, 40
MIN_CLARITY = 0.6
SHORTLIST = 40
"""The most candidates that are compared with each other, which keeps the work linear in the number of reviews."""
REPEAT = 0.7
"""The similarity of words at which two quotes say the same thing."""

CONTACT = r"\S@\S+\.\w|https?://|\bwww\.|\[(?:email|link)\]|(?:\d[ ().-]{0,2}){9}"
PROFANITY = r"f[u*]+c?k|f\*{2}|\b(?:bull)?sh[i*]t|\bb[i*]tch|\bcunt|\bass(?:hole)?s?\b|\bbastard|\bwtf\b|\bpiss|\bcrap"
UNSEEMLY = re.compile(f"{CONTACT}|{PROFANITY}", re.IGNORECASE)


def choose_quotes(
    analysis: Analysis, cluster: Cluster, candidates: Indices, affinities: Floats, settings: Settings
) -> list[Mention]:
    """Up to k mentions from different reviews, best first. `affinities` has eq. 1 for each mention and cluster."""
    candidates = _quotable(analysis, cluster, candidates, settings.k)
    if not (len(candidates) and settings.k):
        return []
    related = relatedness(cluster.affinity[candidates], affinities[candidates]) * _assurance(analysis, cluster, candidates)
    specific = np.array([specificity(analysis.mentions[n]) for n in candidates], np.float32)
    rows, bags = _distinct([analysis.mentions[n] for n in candidates], related * specific)
    candidates, vectors, aligner = candidates[rows], analysis.vectors[candidates[rows]], analysis.model.aligner
    between = aligner(vectors, aligner.claims(vectors), sent_sent=True)[0]
    similarity = word_similarity(bags)
    # Every candidate says the opinion, so nearly all align. Shared words tell which details are popular.
    popular = popularity(between * (between > 0.5) * similarity, cluster.alignment[candidates])
    chosen = sample_rationales(salience(related[rows], specific[rows], popular), similarity, settings.k, settings.seed)
    return [analysis.mentions[candidates[n]] for n in chosen]


def specificity(mention: Mention) -> float:
    """The paper's spec(s), times the share of it that is about this opinion: its main open error (A.9)."""
    return mention.finding.specificity * (0.1 + mention.finding.detail)


def _assurance(analysis: Analysis, cluster: Cluster, candidates: Indices) -> Floats:
    """How sure it is that each clause, read alone, asserts the statement."""
    findings = [analysis.mentions[n].finding for n in candidates]
    return cluster.alignment[candidates] * np.array([f.confidence * f.clarity for f in findings], np.float32)


def _quotable(analysis: Analysis, cluster: Cluster, candidates: Indices, k: int) -> Indices:
    """Clauses that surely support the statement and can be read alone. Fewer good quotes beat k with a bad one."""
    sure = candidates[_assurance(analysis, cluster, candidates) >= analysis.model.thresholds.quote].tolist()
    fit = [n for n in sure if MIN_WORDS <= len(analysis.mentions[n].clause.split()) <= MAX_WORDS]
    seemly = [n for n in fit if not UNSEEMLY.search(analysis.mentions[n].clause)]
    return np.array(seemly or fit, np.intp)


def _distinct(mentions: list[Mention], promise: Floats) -> tuple[list[int], list[Set[str]]]:
    """The most promising mentions that come from different reviews and say different things, with their words."""
    rows: list[int] = []
    bags: list[Set[str]] = []
    reviews = set()
    for row in np.argsort(-promise, kind="stable")[: 10 * SHORTLIST].tolist():
        if len(rows) < SHORTLIST and mentions[row].review.id not in reviews:
            bag = {fold(word) for word in WORD.findall(mentions[row].clause) if len(word) > 3}
            if all(len(bag & other) ** 2 < REPEAT**2 * len(bag) * len(other) for other in bags):
                rows.append(row)
                bags.append(bag)
                reviews.add(mentions[row].review.id)
    return rows, bags
