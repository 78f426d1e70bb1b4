"""The shipped model, on made-up sentences."""

import pytest

from whyso import InputError
from whyso.analysis.inference import embed_statements, read_sentences
from whyso.analysis.model import Model
from whyso.analysis.sentences import sentences


def test_a_mixed_sentence_gives_each_half_its_own_opinion(model):
    text = "The staff were friendly, but the room was tiny."
    [found] = read_sentences(model, [text])
    assert [(text[slice(*f.aspect)], text[slice(*f.opinion)], f.kind, text[slice(*f.clause)]) for f in found] == [
        ("staff", "friendly", "praise", "The staff were friendly"),
        ("room", "tiny", "complaint", "the room was tiny."),
    ]
    assert [f.statement for f in found] == ["staff are friendly", "room is small"]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("It logs me out every day.", {"complaint"}),
        ("They lost my bag.", {"complaint"}),
        ("I wish it had a timer.", {"request"}),
        ("The bathroom was not clean.", {"complaint"}),
        ("We arrived on a Tuesday in March.", set()),
        ("I hoped that the room would be quiet.", set()),
        ("My old kettle was very noisy.", set()),
    ],
)
def test_kinds(model, text, kinds):
    assert {finding.kind for finding in read_sentences(model, [text])[0]} == kinds


def test_a_clause_with_details_is_more_specific(model):
    texts = [
        "The location is great.",
        "The location is great, two minutes on foot from the ferry and the old fish market.",
    ]
    bare, detailed = (found[0] for found in read_sentences(model, texts))
    assert detailed.specificity > bare.specificity
    assert detailed.detail > bare.detail


def test_alignment_is_three_way(model):
    vectors = embed_statements(model, ["rooms are spacious", "room is large", "room is clean", "room is small"])
    aligns, opposes = model.aligner(vectors[1:], vectors[:1])
    assert (aligns[:, 0] > 0.5).tolist() == [True, False, False]
    assert (opposes[:, 0] > 0.5).tolist() == [False, False, True]


def test_a_sentences_output_does_not_depend_on_its_batch(model, hotel_reviews):
    def exactly(findings):
        return [(f.clause, f.statement, f.confidence, f.certainty, f.detail, f.vector.tobytes()) for f in findings]

    texts = [text[a:b] for review in hotel_reviews for text in review.fields.values() for a, b in sentences(text)]
    together = read_sentences(model, texts)
    assert any(together)
    for text, found in zip(texts, together, strict=True):
        assert exactly(read_sentences(model, [text])[0]) == exactly(found)


def test_a_folder_of_another_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="format 99"):
        Model(tmp_path)
