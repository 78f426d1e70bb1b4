from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyso.rationales.sampler import sample_groups, sample_rationales
from whyso.rationales.scores import salience, word_similarity


def random_case(seed, size):
    chance = np.random.default_rng(seed)
    bags = [set(map(str, chance.integers(12, size=5))) for _ in range(size)]
    return salience(*chance.random((3, size))), word_similarity(bags)


def equation_3(sal, similarity, k):
    """The exponent for every group, by brute force."""
    return {
        group: sum(sal[i] for i in group) - 0.1 * np.mean([similarity[pair] for pair in combinations(group, 2)])
        for group in combinations(range(len(sal)), k)
    }


@pytest.mark.parametrize("k", [2, 3])
def test_at_temperature_1_the_frequencies_match_equation_3(k):
    sal, similarity = random_case(1, 5)
    similarity = 20 * similarity  # So that a mistake in the diversity term would show.
    weights = {group: np.exp(energy) for group, energy in equation_3(sal, similarity, k).items()}
    visits = sample_groups(sal, similarity, k, seed=0, temperature=1, scans=30_000)
    assert visits.total() == 30_000 * k
    for group, weight in weights.items():
        assert visits[group] / visits.total() == pytest.approx(weight / sum(weights.values()), abs=0.01)


def test_at_the_papers_temperature_the_pick_is_nearly_always_the_optimum():
    shortfalls = []
    for seed in range(200):
        sal, similarity = random_case(seed, 5 + seed % 12)
        energies = equation_3(sal, similarity, 3)
        picked = tuple(sorted(sample_rationales(sal, similarity, 3, seed)))
        shortfalls.append(max(energies.values()) - energies[picked])
    assert np.mean(np.array(shortfalls) < 1e-6) >= 0.95
    assert max(shortfalls) < 0.01


def test_diversity_breaks_up_twins():
    similarity = word_similarity([{"a"}, {"a"}, {"b"}])
    assert sample_rationales(np.array([1, 0.95, 0.92]), similarity, 2, seed=0) == [0, 2]


@given(st.integers(0, 1000), st.integers(1, 12), st.integers(0, 6))
def test_a_pick_is_k_different_candidates_best_first_and_repeatable(seed, size, k):
    sal, similarity = random_case(seed, size)
    picked = sample_rationales(sal, similarity, k, seed)
    assert len(set(picked)) == len(picked) == min(k, size)
    assert sal[picked].tolist() == sorted(sal[picked], reverse=True)
    assert picked == sample_rationales(sal, similarity, k, seed)
