"""The whole pipeline on the shipped model."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whyso

SENTENCES = [
    "The staff were friendly.",
    "Our room was tiny, but the bed was so comfortable!",
    "😀 Café breakfast was   great",
    "PARKING IS EXPENSIVE",
    "Please add a kettle.\r\n",
    "",
    "!!!",
    "\u200b",
]


def content(summary):
    """What must not depend on ids or on the order of rows."""
    return [
        (
            o.statement,
            o.topic,
            o.kind,
            *([span.text for span in spans] for spans in (o.rationales, o.evidence, o.opposing)),
        )
        for o in summary.opinions
    ]


def counts(summary):
    return {opinion.statement: (opinion.support, opinion.opposed) for opinion in summary.opinions}


def check_promises(summary, k=3):
    sources = {review.id: review for review in summary.sources}
    for opinion in summary.opinions:
        assert len(opinion.rationales) <= k
        assert len(opinion.statement.split()) <= 8
        assert "@" not in opinion.statement
        assert {span.review_id for span in opinion.rationales} <= {span.review_id for span in opinion.evidence}
        for spans in (opinion.rationales, opinion.evidence, opinion.opposing):
            assert len({span.review_id for span in spans}) == len(spans)
            assert all(span.text == sources[span.review_id].fields[span.field][span.start : span.end] for span in spans)
    assert len({opinion.id for opinion in summary.opinions}) == len(summary.opinions)
    overall = [opinion.kind for opinion in summary.opinions if opinion.topic == "overall"]
    assert len(overall) == len(set(overall))
    supports = [opinion.support for opinion in summary.opinions if opinion.topic != "overall"]
    assert supports == sorted(supports, reverse=True)


def test_the_demo_keeps_every_promise(demo_summaries):
    assert len(demo_summaries) == 3
    for summary in demo_summaries.values():
        check_promises(summary)
        assert {"praise", "complaint"} <= {opinion.kind for opinion in summary.opinions}
        assert summary.coverage > 0.7


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(SENTENCES) | st.text(max_size=20), max_size=4).map(" ".join), max_size=8))
def test_any_reviews_keep_every_promise(texts):
    summary = whyso.summarize(texts, min_support=1)
    check_promises(summary)
    assert summary.read == len(texts)
    assert content(summary) == content(whyso.summarize(texts[::-1], min_support=1))


def test_row_order_ids_and_other_entities_change_nothing(demo_reviews, demo_summaries, hotel_reviews):
    shuffled = random.Random(0).sample(demo_reviews, len(demo_reviews))
    renumbered = [replace(review, id=str(number)) for number, review in enumerate(shuffled)]
    for summary in whyso.Summarizer().summarize_each(renumbered):
        assert content(summary) == content(demo_summaries[summary.entity])
    assert whyso.summarize(hotel_reviews) == demo_summaries["Harbour Hotel"]


def test_counts_are_of_reviews_and_belong_to_their_statement():
    summary = whyso.summarize(
        [
            "The room was tiny. Really, the room was very small.",
            "The room is small, and the staff are friendly.",
            "The room was cramped.",
            "The room was dirty.",
            "Our room was filthy.",
            "The room was huge.",
            "Very friendly staff.",
        ]
    )
    assert counts(summary) == {"Room is small": (3, 1), "Room is dirty": (2, 0), "Staff are friendly": (2, 0)}


@pytest.mark.parametrize("filler", ["We took the train on Monday. " * 300, "then we took the train to town " * 300])
def test_a_long_review_is_read_to_its_end(filler):
    summary = whyso.summarize([filler + "the staff were very rude", "Rude staff."])
    [opinion] = [opinion for opinion in summary.opinions if opinion.statement == "Staff are rude"]
    assert max(span.end for span in opinion.evidence) == len(filler + "the staff were very rude")


def test_a_minority_complaint_is_shown_beside_praise():
    praise = "The staff were friendly. The bed was comfortable. The room was clean. Breakfast was good."
    summary = whyso.summarize([praise] * 30 + ["Parking was expensive."] * 2, opinions=3)
    assert counts(summary)["Parking is expensive"] == (2, 0)
    assert len(summary.opinions) == 3


def test_options(hotel_reviews):
    summary = whyso.summarize(hotel_reviews, k=1, opinions=5, min_support=4)
    check_promises(summary, k=1)
    assert len(summary.opinions) == 5
    assert min(opinion.support for opinion in summary.opinions) >= 4
    assert summary.signature.endswith("|k:1|opinions:5|min-support:4|seed:0")
    short = whyso.summarize(hotel_reviews, k=1, max_words=60).opinions
    assert 30 <= sum(len(text.split()) for o in short for text in [o.statement, *(q.text for q in o.rationales)]) <= 60


def test_a_quote_with_contact_details_is_passed_over():
    texts = ["The staff were very helpful, ask for Jo on 555 010 9999.", "The staff were helpful with our bags."]
    [opinion] = [opinion for opinion in whyso.summarize(texts).opinions if opinion.statement == "Staff are helpful"]
    assert opinion.support == 2
    assert not any("555" in quote.text for quote in opinion.rationales)


@pytest.mark.parametrize(
    ("reviews", "status"),
    [
        ([], "too_few_reviews"),
        (["Good."], "too_few_reviews"),
        (["部屋が広い", "静か"], "unsupported_language"),
        (["a", "b"], "ok"),
    ],
)
def test_statuses(reviews, status):
    summary = whyso.summarize(reviews)
    assert (summary.status, summary.opinions) == (status, ())


def test_strings_dicts_and_frames_give_the_same():
    pandas = pytest.importorskip("pandas")
    texts = ["The lid leaks.", None, "Sadly the lid leaks."]
    rows = [{"text": text} for text in texts]
    assert whyso.summarize(texts) == whyso.summarize(rows) == whyso.summarize(pandas.DataFrame(rows))
    assert whyso.summarize(texts).skipped == {"empty": 1}


@pytest.mark.parametrize("reviews", ["one string", [3], [{"text": "a", "entity": "x"}, {"text": "b", "entity": "y"}]])
def test_what_is_not_one_entitys_reviews_is_refused(reviews):
    with pytest.raises(whyso.InputError):
        whyso.summarize(reviews)
