"""A tiny real run of the recipe's code, on made-up data."""

import gzip
import json

import numpy as np
import pytest

import whyso
from whyso.analysis.inference import embed_statements
from whyso.analysis.model import Model
from whyso.training import examples

TEXT = "The room was n't clean , it 's a shame"


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def test_detokenising_keeps_the_spans(tmp_path, model):
    label = {"aspect": [4, 8], "opinion": [TEXT.index("shame"), len(TEXT)], "polarity": "negative", "category": None}
    write(tmp_path / "memd-hotel.train.jsonl", [{"text": TEXT, "tuples": [label]}])
    [example] = examples.public_examples(tmp_path / "memd-hotel.train.jsonl", model.pieces)
    assert example.text == "The room wasn't clean , it's a shame"
    assert [example.words(example.labels[0].aspect), example.words(example.labels[0].opinion)] == ["room", "shame"]


@pytest.mark.filterwarnings("ignore")  # The exporter's own notices.
def test_training_and_export_give_a_model_that_summarizes(tmp_path):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from whyso.training.export import export
    from whyso.training.fit import Stage, Trainer

    public, own = [], []
    for n, (thing, word) in enumerate([(t, w) for t in ("room", "pool") for w in ("large", "small")] * 4):
        text, spans, kind = f"The {thing} was {word}.", {"aspect": [4, 8], "opinion": [13, 18]}, word == "large"
        public.append(
            {"text": text, "tuples": [spans | {"polarity": "positive" if kind else "negative", "category": thing}]}
        )
        mention = spans | {"kind": "praise" if kind else "complaint", "grade": 1, "statement": f"{thing} is {word}"}
        own.append({"id": str(n), "field": "text", "text": text, "span": [0, 19], "clauses": [], "mentions": [mention]})
    relation = {"statement": "room is large", "same": [], "narrower": [], "broader": [], "other": ["pool is large"]}
    write(tmp_path / "labelled/absa/memd-hotel.train.jsonl", public)
    write(tmp_path / "labelled/specificity/yelp.jsonl", [{"text": "Fine.", "specificity": 0.1}] * 3)
    write(tmp_path / "mentions/made-up.jsonl.gz", own)
    write(tmp_path / "relations/all.jsonl.gz", [relation | {"opposite": ["room is small"]}])

    stage = Stage("tiny", 1e-3, public=2, reviews=60, statements=3, specificity=2, synthetic_pairs=1)
    Trainer(tmp_path, tmp_path, tmp_path / "checkpoints").run(stage)
    resumed = Trainer(tmp_path, tmp_path, tmp_path / "checkpoints")
    resumed.run(stage)
    resumed.network.eval()
    with torch.no_grad():
        exact = resumed.bank.embed(["room is small"]).numpy()
    export(resumed, tmp_path / "tiny", "tiny")

    assert np.vdot(exact, embed_statements(Model(tmp_path / "tiny"), ["room is small"])) > 0.97
    summary = whyso.summarize(["The room was small."] * 2, model=tmp_path / "tiny")
    assert [(o.statement, o.kind, o.support) for o in summary.opinions] == [("Room is small", "complaint", 2)]
    assert "|model:tiny|" in summary.signature
