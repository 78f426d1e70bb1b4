from types import SimpleNamespace

from whyso.rationales.quotes import _distinct


def test_the_shortlist_has_one_clause_to_a_review_and_no_repeats_however_short_the_words():
    clauses = [
        ("1", "The bed is too big."),
        ("1", "Huge bed."),
        ("2", "the bed is too big"),
        ("3", "The mattress filled the whole room."),
        ("4", "That mattress filled the whole room!"),
    ]
    mentions = [SimpleNamespace(review=SimpleNamespace(id=review), clause=clause) for review, clause in clauses]
    assert _distinct(mentions, list(range(5)))[0] == [0, 3]
