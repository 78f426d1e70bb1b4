"""The Gibbs rationale sampler (algorithm 1), with the paper's settings."""

import random
from bisect import bisect_right
from collections import Counter
from functools import cache

import numpy as np

from whyso.analysis.alignment import Floats

DIVERSITY_WEIGHT = 0.1  # γ
BURN_IN, SCANS = 100, 200  # η, θ
TEMPERATURE = 0.01


def sample_groups(
    salience: Floats, similarity: Floats, k: int, seed: int, temperature: float = TEMPERATURE, scans: int = SCANS
) -> Counter[tuple[int, ...]]:
    """How often each group of k candidates was visited after the burn-in. Groups are drawn by eq. 3."""
    pairs = max(k * (k - 1) // 2, 1)

    @cache  # A cold chain keeps returning to the same few groups.
    def conditional(others: tuple[int, ...]) -> list[float]:
        """Eq. 4, cumulated. The similarity among the others is the same for every candidate, and cancels."""
        energy = salience.astype(float) - DIVERSITY_WEIGHT * similarity[list(others)].sum(axis=0) / pairs
        energy[list(others)] = -np.inf
        cumulated: list[float] = np.exp((energy - energy.max()) / temperature).cumsum().tolist()
        return cumulated

    chance = random.Random(seed)
    group = chance.sample(range(len(salience)), k)
    visits = []
    for _ in range(BURN_IN + scans):
        for j in range(k):
            cumulated = conditional(tuple(group[:j] + group[j + 1 :]))
            group[j] = bisect_right(cumulated, chance.random() * cumulated[-1])
            visits.append(tuple(sorted(group)))
    return Counter(visits[BURN_IN * k :])


def sample_rationales(salience: Floats, similarity: Floats, k: int, seed: int) -> list[int]:
    """The most frequent group, most salient first."""
    ranked: list[int] = np.argsort(-salience, kind="stable").tolist()
    if k <= 1 or k >= len(ranked):
        return ranked[:k]
    [(group, _)] = sample_groups(salience, similarity, k, seed).most_common(1)
    return [candidate for candidate in ranked if candidate in group]
