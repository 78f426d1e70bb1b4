"""Public data and the project's own labels, as examples for the network."""

import gzip
import json
import re
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whyso.analysis.scheme import ALIGNS, IMPLICIT, KINDS, MAX_STATEMENT_WORDS, NEUTRAL, OPPOSES, Range, Style
from whyso.analysis.tokens import WORD, Tokens, WordPieces, fold

PUBLIC_STYLES = {"memd": Style.QUADRUPLES, "acos": Style.QUADRUPLES, "aste": Style.ASTE, "dmaste": Style.DMASTE}
POLARITIES = {"positive": "praise", "negative": "complaint", "neutral": "neutral"}
# Spaces that a data set's tokenizer put inside words ("ca n't", "it 's", "well -made"). Users do not type them.
TOKENIZER_SPACE = re.compile(
    r"(?<=\w) (?=n't\b|['’] ?(?:s|t|m|d|re|ve|ll)\b|-\w)|(?<=\w ['’]) (?=(?:s|t|m|d|re|ve|ll)\b)"
)
MIN_WORD_COUNT = 3

Relations = dict[str, dict[str, int]]
"""How a statement stands to each one that it was compared with: ALIGNS (it supports it), NEUTRAL or OPPOSES."""


@dataclass(frozen=True)
class Label:
    aspect: Range
    opinion: Range
    kind: int
    statement: str = ""
    grade: int = -1
    category: str | None = None


@dataclass(frozen=True)
class Example:
    text: str
    tokens: Tokens
    style: Style
    labels: list[Label] = field(default_factory=list)
    clause_starts: list[int] = field(default_factory=list)
    specificity: float = 0.0

    def words(self, span: Range) -> str:
        return " ".join(
            w for w, at in zip(self.tokens.words, self.tokens.positions, strict=False) if span[0] <= at < span[1]
        )


def records(path: Path) -> Iterator[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def is_dev(key: str) -> bool:
    """One in 25, by content, is held out of training."""
    return zlib.crc32(key.encode()) % 25 == 0


def statement_words(statement: str) -> list[str]:
    return [fold(word) for word in WORD.findall(statement) if word[0].isalnum() or word == "@"]


def statement_key(statement: str) -> str:
    return " ".join(statement_words(statement))


class _Located:
    """A stretch of a source text, detokenised and tokenised, that turns source offsets into positions."""

    def __init__(self, source: str, start: int, end: int, pieces: WordPieces) -> None:
        self._start = start
        self._removed = [space.start() for space in TOKENIZER_SPACE.finditer(source[start:end])]
        self.text = TOKENIZER_SPACE.sub("", source[start:end])
        self.tokens = pieces(self.text)

    def range(self, span: list[int] | None) -> Range:
        if span is None:
            return IMPLICIT
        start, end = (at - self._start - bisect_left(self._removed, at - self._start) for at in span)
        words = [n for n, (a, b) in enumerate(self.tokens.offsets) if a < end and start < b]
        return (self.tokens.positions[words[0]], self.tokens.positions[words[-1] + 1]) if words else IMPLICIT


def public_examples(path: Path, pieces: WordPieces) -> list[Example]:
    """One of the aspect-based sentiment files."""
    examples = []
    for row in records(path):
        at = _Located(row["text"], 0, len(row["text"]), pieces)
        labels = [
            Label(
                at.range(t["aspect"]),
                at.range(t["opinion"]),
                KINDS.index(POLARITIES[t["polarity"]]),
                category=t["category"],
            )
            for t in row["tuples"]
        ]
        examples.append(Example(at.text, at.tokens, PUBLIC_STYLES[_public_source(path)], labels))
    return examples


def public_files(data: Path, split: str) -> list[Path]:
    paths = sorted((data / "labelled/absa").glob(f"*.{split}.jsonl"))
    return [path for path in paths if _public_source(path) in PUBLIC_STYLES]


def _public_source(path: Path) -> str:
    return path.name.split("-")[0].rstrip("0123456789")


def source_file(data: Path, name: str) -> Path:
    """The file that labels point into: a corpus, or an aspect-based sentiment file (by default its train split)."""
    corpus = data / f"reviews/corpora/{name}.jsonl.gz"
    return corpus if corpus.exists() else data / f"labelled/absa/{name if '.' in name else name + '.train'}.jsonl"


def review_examples(data: Path, labels: Path, pieces: WordPieces, dev: bool = False) -> list[Example]:
    """The project's mention labels, joined to the texts that they point into."""
    examples = []
    for path in sorted((labels / "mentions").glob("*.jsonl.gz")):
        name = path.name.removesuffix(".jsonl.gz")
        source = path if name == "made-up" else source_file(data, name)
        texts = {row.get("review_id") or row["id"]: row for row in records(source)}
        for row in records(path):
            if is_dev(row["id"]) != dev:
                continue
            at = _Located(texts[row["id"]][row["field"]], row["span"][0], row["span"][1], pieces)
            found = [
                Label(
                    at.range(m["aspect"]),
                    at.range(m["opinion"]),
                    KINDS.index(m["kind"]),
                    statement_key(m["statement"]),
                    m["grade"],
                )
                for m in row["mentions"]
            ]
            starts = [at.range([start, start + 1])[0] for start in row["clauses"]]
            if all(label.opinion != IMPLICIT and label.statement for label in found):
                examples.append(Example(at.text, at.tokens, Style.REVIEW, found, starts))
    return examples


def specificity_examples(data: Path, pieces: WordPieces, dev: bool = False) -> list[Example]:
    """Ko et al.'s ratings. They come with no split and are few, so a fifth of them is held out."""
    rows = (row for path in sorted((data / "labelled/specificity").glob("*.jsonl")) for row in records(path))
    return [
        Example(row["text"], pieces(row["text"]), Style.REVIEW, specificity=row["specificity"])
        for n, row in enumerate(rows)
        if (n % 5 == 0) == dev
    ]


def read_relations(labels: Path, dev: bool = False) -> Relations:
    """Each labelled pair of statements, in both directions."""
    both_ways = {
        "same": (ALIGNS, ALIGNS),
        "narrower": (NEUTRAL, ALIGNS),
        "broader": (ALIGNS, NEUTRAL),
        "opposite": (OPPOSES, OPPOSES),
        "other": (NEUTRAL, NEUTRAL),
    }
    relations: Relations = {}
    for path in sorted(labels.glob("relations/*.jsonl.gz")):
        for row in records(path):
            for name, (forward, backward) in both_ways.items():
                for other in row[name]:
                    if is_dev(min(row["statement"], other) + max(row["statement"], other)) == dev:
                        relations.setdefault(row["statement"], {}).setdefault(other, forward)
                        relations.setdefault(other, {}).setdefault(row["statement"], backward)
    return relations


def statement_vocabulary(examples: list[Example]) -> list[str]:
    """The words that statements need and sentences lack. Every other word can only be copied."""
    supplied = Counter(
        word
        for example in examples
        for label in example.labels
        for word in label.statement.split()[:MAX_STATEMENT_WORDS]
        if word not in example.tokens.words
    )
    return ["<end>", "<unknown>", *sorted(word for word, count in supplied.items() if count >= MIN_WORD_COUNT)]
