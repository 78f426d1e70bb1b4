from hypothesis import given
from hypothesis import strategies as st

from whyso.analysis.clauses import clauses
from whyso.analysis.scheme import BEGIN, INSIDE, OUTSIDE, tagged_spans
from whyso.analysis.sentences import sentences

PARTS = ["word", " ", " ", ". ", ",", "\n", "\r\n", "!", "É", "😀", '"', "(", "don't", "\u2028", "\t", "\0", "q" * 90]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(PARTS), max_size=400).map("".join))


@given(TEXTS)
def test_sentences_hold_all_the_text_once_and_fit_the_encoder(model, text):
    found = [text[start:end] for start, end in sentences(text)]
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(len(model.pieces(sentence).ids) <= 512 for sentence in found)


def test_sentences_without_a_space_between_them_are_parted():
    text = "Fine soup.The bread was stale\nWe left."
    assert [text[start:end] for start, end in sentences(text)] == ["Fine soup.", "The bread was stale", "We left."]


def test_a_span_holds_whole_words():
    positions = [1, 2, 5, 6, 7]  # The second word has three pieces.
    tags = [BEGIN, OUTSIDE, BEGIN, OUTSIDE, BEGIN, INSIDE, BEGIN, BEGIN]
    assert tagged_spans(tags, positions) == [(2, 6), (6, 7)]


def test_clauses_leave_out_what_joins_them_and_are_never_one_word():
    words = ["well", ",", "it", "works", ",", "but", "the", "lid", "leaks", "."]
    assert [words[a:b] for a, b in clauses(words, [2, 6])] == [words[:4], words[6:]]


def test_a_clause_does_not_end_on_its_neighbours_subject():
    assert clauses(["great", "service", "i", "was", "given"], [3]) == [(0, 5)]
