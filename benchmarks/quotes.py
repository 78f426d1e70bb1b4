"""Whether quotes support their statements, by an entailment model, for whyso and for the published outputs."""

import json
import re
from itertools import islice

import torch
from common import arguments, audit_sets, corpus, percent, table
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import whyso

JUDGE = "FacebookAI/roberta-large-mnli"
PUBLISHED = {"RATION": "ration-space.ration-k3.jsonl", "GPT-3.5": "ration-space.gpt35-k3.jsonl"}


class Judge:
    def __init__(self):
        self.tokenizer = AutoTokenizer.from_pretrained(JUDGE)
        self.model = AutoModelForSequenceClassification.from_pretrained(JUDGE).eval()

    @torch.inference_mode()
    def __call__(self, pairs):
        """The likeliest relation of each (statement, quote)."""
        verdicts, waiting = {}, iter(sorted(set(pairs), key=lambda pair: len(pair[0] + pair[1])))
        while batch := list(islice(waiting, 16)):
            hypotheses = [f"{statement[0].upper()}{statement[1:]}." for statement, _ in batch]
            inputs = self.tokenizer([quote for _, quote in batch], hypotheses, padding=True, return_tensors="pt")
            labels = self.model(**inputs).logits.argmax(-1).tolist()
            verdicts |= {pair: self.model.config.id2label[n] for pair, n in zip(batch, labels, strict=True)}
        return [verdicts[pair] for pair in pairs]


def words(text):
    return re.findall(r"[a-z]+", text.lower())


def score(name, entities, judge):
    """`entities` has, for each entity, its (statement, quotes). A quote that is its statement is not scored."""
    opinions = [opinion for entity in entities for opinion in entity]
    pairs = [(claim, quote) for claim, quotes in opinions for quote in quotes if words(quote) != words(claim)]
    verdicts = judge(pairs)
    detail = sum(len(set(words(quote)) - set(words(claim)) - ENGLISH_STOP_WORDS) for claim, quote in pairs) / len(pairs)
    shares = (percent(verdicts.count(verdict), len(pairs)) for verdict in ("ENTAILMENT", "CONTRADICTION"))
    said = f"{len(opinions) / len(entities):.1f}", f"{len(pairs) / len(opinions):.1f}"
    return name, len(pairs), *shares, f"{detail:.1f}", *said


def ours(summarizer, entities):
    return [
        [(o.statement, [quote.display for quote in o.rationales]) for o in summary.opinions if o.kind != "request"]
        for summary in map(summarizer.summarize, entities)
    ]


def systems(data, summarizer, split):
    if split == "test":
        hotels = corpus(data, "ration-space")
        for name, file in PUBLISHED.items():
            rows = map(json.loads, (data / "reviews/outputs" / file).read_text(encoding="utf-8").splitlines())
            found = [[(o["opinion"], o["rationales"]) for o in r["opinions"]] for r in rows if r["entity"] in hotels]
            yield f"{name}, ration-space", found
        yield "whyso, ration-space", ours(summarizer, hotels.values())
    domains = {}
    for entry, reviews in audit_sets(data, split):
        domains.setdefault(entry["domain"], []).append(reviews)
    for domain, entities in domains.items():
        yield f"whyso, {domain}s of the audit", ours(summarizer, entities)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    args = parser.parse_args()
    judge = Judge()
    rows = [score(*system, judge) for system in systems(args.data, whyso.Summarizer(args.model), args.split)]
    table(["System", "Quotes", "Entailed", "Contradicted", "Detail", "Opinions an entity", "Quotes an opinion"], rows)
