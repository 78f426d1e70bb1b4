import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyso.opinions.clusters import Cluster, candidate_sets, group_statements
from whyso.opinions.ranking import most_supported
from whyso.opinions.statements import Candidate
from whyso.settings import Settings


def candidates(count):
    return [Candidate(f"thing {n}", "praise", 0) for n in range(count)]


def cluster(statement="a b", kind="praise", support=0, alignment=(), affinity=()):
    return Cluster(Candidate(statement, kind, 0), np.array(alignment), np.array(affinity), np.arange(support))


def test_similar_statements_do_not_chain():
    features = np.zeros((3, 16))
    features[0, :10] = features[1, 3:12] = features[2, 7:16] = 1  # Each is like the next; the ends are not alike.
    assert group_statements(features, candidates(3)) == [[0, 1], [2]]


def test_of_two_wordings_the_prototype_aligns_with_more_mentions():
    features = np.zeros((2, 10))
    features[0, :8] = features[1] = 1
    assert group_statements(features, candidates(2)) == [[1, 0]]


@pytest.mark.parametrize(("written", "groups"), [(1, [[0, 1]]), (6, [[0], [1]])])
def test_a_narrower_complaint_keeps_its_own_line_only_where_it_is_frequent(written, groups):
    features = np.zeros((2, 40))
    features[0] = features[1, :6] = 1
    complaints = [Candidate("@ is buggy", "complaint", 20), Candidate("@ crashes", "complaint", written)]
    assert group_statements(features, complaints) == groups


@given(st.integers(0, 1000))
def test_a_statement_is_in_one_group_unless_the_prototypes_already_count_most_of_its_support(seed):
    chance = np.random.default_rng(seed)
    features = chance.random((8, 12)) * (chance.random((8, 12)) > 0.8)
    groups = group_statements(features, candidates(8))
    grouped = [n for group in groups for n in group]
    assert len(grouped) == len(set(grouped))
    counted = features[[group[0] for group in groups]].any(axis=0)
    for n in set(range(8)) - set(grouped):
        assert features[n, counted].sum() >= features[n].sum() / 2


def test_a_mention_is_a_candidate_for_its_most_related_cluster_alone():
    clusters = [
        cluster(alignment=[0.9, 0.7, 0, 0], affinity=[0.9, 0.7, 0.8, 0]),
        cluster(alignment=[0.6, 0.8, 0, 0], affinity=[0.6, 0.8, 0, 0]),
    ]
    assert [found.tolist() for found in candidate_sets(clusters)] == [[0], [1]]


@given(st.lists(st.tuples(st.sampled_from(["praise", "complaint", "request"]), st.integers(1, 50))), st.integers(3, 20))
def test_places_go_by_support_within_a_kind_and_complaints_are_heard(kinds, places):
    clusters = [cluster(f"thing {n}", kind, support) for n, (kind, support) in enumerate(kinds)]
    shown = [(c.prototype.kind, len(c.supporting)) for c in most_supported(clusters, Settings(opinions=places))]
    eligible = [(kind, support) for kind, support in kinds if support >= 2]
    assert len(shown) == min(places, len(eligible))
    for kind in ("praise", "complaint", "request"):
        ours, every = ([support for other, support in group if other == kind] for group in (shown, eligible))
        assert ours == sorted(every, reverse=True)[: len(ours)]
        if kind == "complaint":
            assert len(ours) >= min(len(every), places // 3)
