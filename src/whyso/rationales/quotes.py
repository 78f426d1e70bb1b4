"""Chooses an opinion's quotes from its candidate set."""

import re
from collections.abc import Set

import numpy as np

from whyso.analysis.alignment import Floats
from whyso.analysis.analyzer import Analysis, Indices, Mention
from whyso.analysis.tokens import WORD, fold
from whyso.opinions.clusters import Cluster
from whyso.rationales.sampler import sample_rationales
from whyso.rationales.scores import popularity, relatedness, salience, word_similarity
from whyso.settings import Settings

MIN_WORDS, MAX_WORDS = 3, 40
SHORTLIST = 40
"""The most candidates that are compared with each other, which keeps the work linear in the number of reviews."""
REPEAT = 0.7
"""The similarity of words at which two quotes say the same thing."""

CONTACT = r"\S@\S+\.\w|https?://|\bwww\.|\[(?:email|link)\]|(?:\d[ ().-]{0,2}){9}"
PROFANITY = r"f[u*]+c?k|f\*{2}|\b(?:bull)?sh[i*]t|\bb[i*]tch|\bcunt|\bass(?:hole)?s?\b|\bbastard|\bwtf\b|\bpiss|\bcrap"
UNSEEMLY = re.compile(f"{CONTACT}|{PROFANITY}", re.IGNORECASE)


def choose_quotes(
    analysis: Analysis, cluster: Cluster, candidates: Indices, affinities: Floats, quoted: Set[str], settings: Settings
) -> list[Mention]:
    """Up to k mentions from different reviews, best first.

    `affinities` has eq. 1 for each mention and cluster. `quoted` has the clauses that other opinions show already.
    """
    model, statement = analysis.model, cluster.prototype.statement
    odds = model.aligner.odds(analysis.vectors[candidates], analysis.statements[statement][None])
    asserts, details = (
        judge(odds, analysis.traits[candidates])[:, 0] for judge in (model.judges.quote, model.judges.detail)
    )
    mentions = [analysis.mentions[n] for n in candidates]
    related = relatedness(cluster.affinity[candidates], affinities[candidates])
    specific = specificity(mentions, details)

    promise = np.argsort(-related * specific * asserts, kind="stable").tolist()
    sure = [n for n in promise if asserts[n] >= model.thresholds.quote]  # Fewer good quotes beat k with a bad one.
    rows, bags = _distinct(mentions, _presentable(mentions, sure[: 10 * SHORTLIST], quoted))
    if not rows:
        return []
    vectors, similarity = analysis.vectors[candidates[rows]], word_similarity(bags)
    between = model.aligner(vectors, vectors, sent_sent=True)[0]
    # Every candidate says the opinion, so nearly all align. Shared words tell which details are popular.
    popular = popularity(between * (between > 0.5) * similarity, cluster.alignment[candidates[rows]])
    chosen = sample_rationales(salience(related[rows], specific[rows], popular), similarity, settings.k, settings.seed)
    return [mentions[rows[n]] for n in chosen]


def specificity(mentions: list[Mention], details: Floats) -> Floats:
    """The paper's spec(s), times the chance that the detail is about this opinion: its main open error (A.9)."""
    return np.array([mention.finding.specificity for mention in mentions], np.float32) * details


def _presentable(mentions: list[Mention], rows: list[int], quoted: Set[str]) -> list[int]:
    """New clauses of a readable length, without contact details or profanity. Others only where there is none."""
    rows = [n for n in rows if not UNSEEMLY.search(mentions[n].clause)] or rows
    rows = [n for n in rows if MIN_WORDS <= len(mentions[n].clause.split()) <= MAX_WORDS] or rows
    return [n for n in rows if mentions[n].clause not in quoted] or rows


def _distinct(mentions: list[Mention], ranked: list[int]) -> tuple[list[int], list[Set[str]]]:
    """The first of the ranked mentions that come from different reviews and say different things, with their words."""
    rows: list[int] = []
    bags: list[Set[str]] = []
    reviews = set()
    for row in ranked:
        if len(rows) < SHORTLIST and mentions[row].review.id not in reviews:
            words = set(WORD.findall(fold(mentions[row].clause)))
            bag = {word for word in words if len(word) > 3} or words
            if all(len(bag & other) ** 2 < REPEAT**2 * len(bag) * len(other) for other in bags):
                rows.append(row)
                bags.append(bag)
                reviews.add(mentions[row].review.id)
    return rows, bags
