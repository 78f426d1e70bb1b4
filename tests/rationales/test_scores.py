import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyso.rationales.scores import FLOOR, popularity, relatedness, salience, word_similarity


def test_relatedness_is_a_clusters_share_of_the_alignment():
    every = np.array([[0.9, 0.0, 0.6], [0.7, 0.0, 0.0]])
    assert relatedness(every[:, 0], every) == pytest.approx([0.6, 1])


@given(st.integers(0, 1000), st.integers(1, 8))
def test_popularity_is_pagerank(seed, size):
    chance = np.random.default_rng(seed)
    between, with_opinion = (
        chance.random((size, size)) * (chance.random((size, size)) > 0.5),
        0.5 + chance.random(size) / 2,
    )
    graph = networkx.Graph()
    graph.add_weighted_edges_from((i, j, max(between[i, j], between[j, i])) for i in range(size) for j in range(i))
    graph.add_weighted_edges_from((i, "opinion", with_opinion[i]) for i in range(size))
    expected = networkx.pagerank(graph, alpha=0.85, tol=1e-9, max_iter=1000)
    assert popularity(between, with_opinion) == pytest.approx([expected[i] for i in range(size)], abs=1e-5)


def test_word_similarity_is_the_cosine():
    similarity = word_similarity([{"a", "b"}, {"b", "c", "d"}, set()])
    assert similarity == pytest.approx(np.array([[1, 6**-0.5, 0], [6**-0.5, 1, 0], [0, 0, 0]]))


def test_salience_is_never_zero_and_ignores_a_constant_factor():
    assert salience(np.array([2.0, 4.0]), np.array([7.0, 7.0])) == pytest.approx([FLOOR, 1])
