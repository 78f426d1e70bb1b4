"""The properties of a good rationale (section 4.2)."""

from collections.abc import Sequence, Set

import numpy as np

from whyso.analysis.alignment import Floats

DAMPING = 0.85
FLOOR = 0.1
"""Where min-max normalisation puts the minimum, so that one factor cannot zero a product."""


def relatedness(own: Floats, every: Floats) -> Floats:
    """Eq. 2. `every` has a column of eq. 1's e(s, G) for each cluster, zero where the clause does not align."""
    shares: Floats = own / every.sum(axis=1)
    return shares


def popularity(between: Floats, with_opinion: Floats) -> Floats:
    """TextRank centrality of each clause, in the graph of the clauses and their opinion.

    `between[i, j]` is the alignment of clause i with clause j. An edge weighs the greater of its two directions.
    """
    size = len(between) + 1
    weights = np.zeros((size, size))
    weights[:-1, :-1] = np.maximum(between, between.T)
    weights[-1, :-1] = weights[:-1, -1] = with_opinion
    np.fill_diagonal(weights, 0)
    transitions = weights / weights.sum(axis=0)
    ranks = np.linalg.solve(np.eye(size) - DAMPING * transitions, np.full(size, (1 - DAMPING) / size))
    return ranks[:-1].astype(np.float32)


def word_similarity(bags: Sequence[Set[str]]) -> Floats:
    """The cosine between each two bags of words. Diversity is its negative, averaged over a group's pairs."""
    columns = {word: n for n, word in enumerate({word for bag in bags for word in bag})}
    counts = np.zeros((len(bags), len(columns)), np.float32)
    for row, bag in enumerate(bags):
        counts[row, [columns[word] for word in bag]] = 1
    sizes = np.sqrt(counts.sum(axis=1).clip(min=1))
    cosines: Floats = counts @ counts.T / np.outer(sizes, sizes)
    return cosines


def salience(*factors: Floats) -> Floats:
    """Eq. 3's sal(s): the product of the factors, each min-max normalised within the candidate set."""
    product = np.ones(len(factors[0]), np.float32)
    for factor in factors:
        if (spread := np.ptp(factor)) > 1e-6:
            product *= FLOOR + (1 - FLOOR) * (factor - factor.min()) / spread
    return product
