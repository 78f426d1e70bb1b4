"""What the benchmarks share."""

import argparse
import json
from pathlib import Path

import whyso

LABELS = Path(__file__).parent.parent / "labels"


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--model", type=Path, help="a model folder to use instead of the shipped one")
    return parser


def corpus(data, name):
    """A corpus's reviews by entity."""
    entities = {}
    for review in whyso.read_reviews(data / "reviews/corpora" / f"{name}.jsonl.gz"):
        entities.setdefault(review.entity, []).append(review)
    return entities


def audit_sets(data, split):
    """Each audit entity of a split, with its reviews."""
    for entry in map(json.loads, (LABELS / "audit/opinions.jsonl").read_text(encoding="utf-8").splitlines()):
        if entry["split"] == split:
            by_id = {review.id: review for review in corpus(data, entry["corpus"])[entry["entity"]]}
            yield entry, [by_id[review_id] for review_id in entry["reviews"]]


def table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def percent(part, whole):
    return f"{part / whole:.1%}" if whole else "–"
