"""The model's heads, one by one, as the shipped int8 graphs run them."""

from collections import Counter

import numpy as np
from common import LABELS, arguments, percent, table

from whyso.analysis import inference, scheme
from whyso.analysis.analyzer import blend
from whyso.analysis.model import SHIPPED, Model
from whyso.analysis.scheme import ALIGNS, IMPLICIT, KINDS, OPPOSES
from whyso.training import examples

UNSEEN = ("dmaste-book", "dmaste-grocery")


def triplet_counts(batch, overlapping):
    """Right predictions, predictions, found labels and labels, over triplets with an explicit aspect and opinion."""
    same = scheme.overlap if overlapping else tuple.__eq__
    counts = np.zeros(4)
    for example, found in batch:
        gold = {
            (
                inference.characters(example.tokens, m.aspect),
                inference.characters(example.tokens, m.opinion),
                KINDS[m.kind],
            )
            for m in example.labels
            if IMPLICIT not in (m.aspect, m.opinion)
        }
        ours = {(f.aspect, f.opinion, f.kind) for f in found if f.aspect and f.opinion and f.confidence >= 0.5}
        hits = [(a, b) for a in ours for b in gold if a[2] == b[2] and same(a[0], b[0]) and same(a[1], b[1])]
        counts += len({a for a, _ in hits}), len(ours), len({b for _, b in hits}), len(gold)
    return counts


def f1(right, predicted, found, labelled):
    precision, recall = right / predicted, found / labelled
    return 200 * precision * recall / (precision + recall)


def triplets(model, data, split):
    rows = {}
    for path in examples.public_files(data, split):
        batch = [e for e in examples.public_examples(path, model.pieces)[:700] if len(e.tokens.ids) <= 512]
        read = list(zip(batch, inference.read_sentences(model, [e.text for e in batch], batch[0].style), strict=True))
        rows[path.name.split(".")[0]] = [f1(*triplet_counts(read, overlapping)) for overlapping in (False, True)]
    rows["Mean of those with a train file"] = np.mean([v for name, v in rows.items() if name not in UNSEEN], axis=0)
    table(
        ["Explicit triplets", "Exact F1", "Overlap F1"],
        [(name, f"{a:.1f}", f"{b:.1f}") for name, (a, b) in rows.items()],
    )


def held_out_sentences(model, data):
    """Against the project's own labels. A statement agrees where it is the labelled one, or one labelled as implied."""
    batch = examples.review_examples(data, LABELS, model.pieces, dev=True)
    relations = [examples.read_relations(LABELS, dev) for dev in (False, True)]
    n = Counter()
    for example, found in zip(batch, inference.read_sentences(model, [e.text for e in batch]), strict=True):
        gold = [(inference.characters(example.tokens, m.opinion), m) for m in example.labels]
        hits = [
            (f, m) for f in found for span, m in gold if f.kind == KINDS[m.kind] and scheme.overlap(f.opinion, span)
        ]
        agreed = [
            f
            for f, m in hits
            if f.statement == m.statement or any(r.get(m.statement, {}).get(f.statement) == ALIGNS for r in relations)
        ]
        n.update(right=len({id(f) for f, _ in hits}), predicted=len(found), found=len({m for _, m in hits}))
        n.update(labelled=len(gold), agreed=len(set(map(id, agreed))))
    return [
        ("Held-out sentences: mention precision", percent(n["right"], n["predicted"])),
        ("Held-out sentences: mention recall", percent(n["found"], n["labelled"])),
        ("Held-out sentences: statements that agree, of right mentions", percent(n["agreed"], n["right"])),
    ]


def held_out_relations(model):
    pairs = [
        (a, b, relation)
        for a, others in examples.read_relations(LABELS, dev=True).items()
        for b, relation in others.items()
    ]
    texts = sorted({a for a, _, _ in pairs})
    vectors = inference.embed_statements(model, texts)
    vector = dict(zip(texts, vectors, strict=True))
    guesses = np.array([model.aligner(vector[a], vector[b]) for a, b, _ in pairs]) >= 0.5
    gold = np.array([relation for *_, relation in pairs])
    return [
        (f"Held-out statement pairs: {name}, precision and recall", precision_recall(guessed, gold == relation))
        for name, guessed, relation in zip(("aligns", "opposes"), guesses.T, (ALIGNS, OPPOSES), strict=True)
    ]


def precision_recall(guessed, gold):
    return f"{percent((guessed & gold).sum(), guessed.sum())}, {percent((guessed & gold).sum(), gold.sum())}"


def specificity(model, data):
    batch = examples.specificity_examples(data, model.pieces, dev=True)
    style = np.array(scheme.Style.REVIEW, np.int64)
    tags = (model.encoder.run(["tags"], {"ids": np.array([e.tokens.ids]), "style": style})[0] for e in batch)
    ratings = [inference.specificity(t[0, 1:-1, scheme.SPECIFICITY]) for t in tags]
    return [
        (
            "Held-out specificity ratings: Pearson's r",
            f"{np.corrcoef(ratings, [e.specificity for e in batch])[0, 1]:.2f}",
        )
    ]


def matching(model, data):
    """A sentence matches a key point where one of its mentions supports one of the key point's statements."""
    rows = list(examples.records(data / "labelled/matching/abkpa-yelp.test.jsonl"))
    texts = sorted({row[key] for row in rows for key in ("sentence", "key_point")})
    cleaned = [examples.TOKENIZER_SPACE.sub("", text) for text in texts]
    found = dict(zip(texts, inference.read_sentences(model, cleaned), strict=True))
    written = sorted({f.statement for findings in found.values() for f in findings})
    vectors = dict(zip(written, inference.embed_statements(model, written), strict=True))

    def matches(row):
        return any(
            model.aligner(blend(f.vector, vectors[f.statement]), vectors[k.statement])[0] >= 0.5
            for f in found[row["sentence"]]
            for k in found[row["key_point"]]
            if (f.kind == "praise") == (k.kind == "praise")
        )

    guessed, gold = np.array([(matches(row), row["label"] == 1) for row in rows]).T
    return [("abkpa-yelp: matching precision and recall", precision_recall(guessed, gold))]


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    args = parser.parse_args()
    model = Model(args.model or SHIPPED)
    triplets(model, args.data, args.split)
    rows = held_out_sentences(model, args.data) + held_out_relations(model) + specificity(model, args.data)
    table(["Measure", "Score"], rows + (matching(model, args.data) if args.split == "test" else []))
