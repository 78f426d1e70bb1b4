"""Runs the model: one pass over each sentence, and one over each statement that it writes."""

import math
import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from whyso.analysis import scheme
from whyso.analysis.alignment import Floats
from whyso.analysis.clauses import clauses
from whyso.analysis.model import Model
from whyso.analysis.scheme import END, IMPLICIT, KINDS, Range, Style
from whyso.analysis.tokens import Tokens

T = TypeVar("T")
RUN_PIECES, JOB_PIECES = 512, 2048
PADDING = 8


@dataclass(frozen=True, slots=True)
class Finding:
    """One opinion in one sentence. Ranges count characters of that sentence."""

    aspect: Range | None
    opinion: Range | None
    clause: Range
    kind: str
    confidence: float
    """The probability that this is an opinion of this polarity. A complaint and a request have the same."""
    statement: str
    """Lower case, with "@" for the entity."""
    certainty: float
    """The writer's probability of that statement."""
    specificity: float
    """Of the clause, on Ko et al.'s scale from 0 to 1."""
    clarity: float
    """The probability that the clause makes sense out of context."""
    detail: float
    """How much the clause adds about this opinion, from 0 to 1."""
    vector: Floats


def read_sentences(
    model: Model, texts: Sequence[str], style: Style = Style.REVIEW, advance: Callable[[int], None] | None = None
) -> list[list[Finding]]:
    """The opinions in each text. A text's result does not depend on the others."""
    return _in_parallel(model, texts, lambda tokens: _read(model, tokens, style), advance)


def embed_statements(model: Model, statements: Sequence[str]) -> Floats:
    """The alignment vector of each statement."""
    return np.array(_in_parallel(model, statements, lambda tokens: list(_encode(model, tokens, Style.STATEMENT)[3])))


def _in_parallel(
    model: Model,
    texts: Sequence[str],
    work: Callable[[list[Tokens]], list[T]],
    advance: Callable[[int], None] | None = None,
) -> list[T]:
    tokens = [model.pieces(text) for text in texts]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    order = sorted(range(len(texts)), key=lambda n: -len(tokens[n].ids))
    size = min(JOB_PIECES, max(RUN_PIECES, sum(len(t.ids) for t in tokens) // (4 * cores)))
    jobs = list(_groups(order, lambda n: _padded_length(tokens[n]), size))
    results: dict[int, T] = {}
    pool = ThreadPoolExecutor(cores)
    try:
        for job, done in zip(jobs, pool.map(lambda job: work([tokens[n] for n in job]), jobs), strict=True):
            results.update(zip(job, done, strict=True))
            if advance:
                advance(len(job))
    finally:
        pool.shutdown(cancel_futures=True)
    return [results[n] for n in range(len(texts))]


def _padded_length(tokens: Tokens) -> int:
    """A function of the text alone, so that not even rounding depends on its neighbours."""
    return -(-len(tokens.ids) // PADDING) * PADDING


def _groups(items: Sequence[int], length: Callable[[int], int], pieces: int) -> Iterator[list[int]]:
    """Neighbouring items of one length, about `pieces` in all."""
    for width, group in groupby(items, length):
        same = list(group)
        count = min(len(same), -(-len(same) * width // pieces))
        yield from (same[n * len(same) // count : (n + 1) * len(same) // count] for n in range(count))


def _encode(model: Model, texts: list[Tokens], style: Style) -> list[Floats]:
    """The encoder's outputs. Each run holds texts of one exact length, so it needs no padding and no mask."""
    outputs: list[Floats] = []
    for rows in _groups(range(len(texts)), lambda n: len(texts[n].ids), RUN_PIECES):
        ids = np.array([texts[n].ids for n in rows], np.int64)
        *by_position, vector = model.encoder.run(None, {"ids": ids, "style": np.array(style, np.int64)})
        if not outputs:
            shapes = [(_padded_length(texts[0]), part.shape[2]) for part in by_position] + [vector.shape[1:]]
            outputs = [np.zeros((len(texts), *shape), np.float32) for shape in shapes]
        for output, part in zip(outputs, [*by_position, vector], strict=True):
            output[rows[0] : rows[-1] + 1, : part.shape[1]] = part
    return outputs


def _read(model: Model, texts: list[Tokens], style: Style) -> list[list[Finding]]:
    states, tags, memory, _ = _encode(model, texts, style)
    findings: list[list[Finding]] = [[] for _ in texts]
    aspects, opinions = scheme.best_tags(tags)
    rows = [
        (n, *aspect, *opinion)
        for n, text in enumerate(texts)
        for aspect, opinion in scheme.candidate_pairs(
            scheme.tagged_spans(aspects[n], text.positions), scheme.tagged_spans(opinions[n], text.positions), style
        )
    ]
    if not rows:
        return findings
    pairs = np.array(rows, np.int64)
    kinds, grades, vectors, starts = model.pairer.run(None, {"states": states, "pairs": pairs})
    kept = np.flatnonzero(1 - kinds[:, 0] >= model.thresholds.mention)
    statements = _write(model, texts, memory, pairs[kept], starts[kept])
    breaks = (1 / (1 + np.exp(-tags[..., scheme.CLAUSE_START])) >= model.thresholds.clause).tolist()
    specific = tags[..., scheme.SPECIFICITY].tolist()
    for row, kind, grade, vector, (statement, certainty) in zip(
        kept.tolist(), kinds[kept].tolist(), grades[kept].tolist(), vectors[kept], statements, strict=True
    ):
        n, a0, a1, o0, o1 = rows[row]
        text, spans = texts[n], [span for span in ((a0, a1), (o0, o1)) if span != IMPLICIT]
        chances = dict(zip(KINDS, kind, strict=True))
        start, end = _clause_around(text, breaks[n], spans)
        findings[n].append(
            Finding(
                aspect=characters(text, (a0, a1)) if (a0, a1) != IMPLICIT else None,
                opinion=characters(text, (o0, o1)) if (o0, o1) != IMPLICIT else None,
                clause=characters(text, (start, end)),
                kind=(name := max(KINDS[1:], key=chances.__getitem__)),
                confidence=chances["complaint"] + chances["request"]
                if name in ("complaint", "request")
                else chances[name],
                statement=statement,
                certainty=certainty,
                specificity=specificity(specific[n][start:end]),
                clarity=1 - grade[0],
                detail=grade[2] * 0.7 + grade[3],
                vector=vector,
            )
        )
    return findings


def specificity(contributions: Sequence[float]) -> float:
    """A stretch of text's rating, from what each of its positions contributes."""
    return 1 / (1 + math.exp(-scheme.specificity_logit(sum(contributions), len(contributions))))


def _clause_around(text: Tokens, breaks: list[bool], spans: list[Range]) -> Range:
    """The positions of the clause that holds the spans, or of the run of clauses where they lie in several."""
    starts = [word for word, at in enumerate(text.positions[:-1]) if breaks[at]]
    found = [(text.positions[start], text.positions[end]) for start, end in clauses(text.words, starts)]
    bounds = [at for clause in found if any(scheme.overlap(clause, span) for span in spans) for at in clause]
    bounds += [at for span in spans for at in span]
    return (min(bounds), max(bounds)) if bounds else (found[0][0], found[-1][1])


def characters(text: Tokens, span: Range) -> Range:
    first, last = bisect_right(text.positions, span[0]) - 1, bisect_left(text.positions, span[1]) - 1
    return text.offsets[first][0], text.offsets[last][1]


def _write(
    model: Model, texts: list[Tokens], memory: Floats, pairs: NDArray[np.int64], starts: Floats
) -> list[tuple[str, float]]:
    """Each pair's statement and its probability, by greedy decoding. One that never ends has probability 0."""
    sources = np.full(memory.shape[:2], -1, np.int64)
    for n in set(pairs[:, 0].tolist()):
        sources[n, : len(texts[n].ids)] = texts[n].sources(model.vocabulary)
    written = np.full((len(pairs), scheme.MAX_STATEMENT_WORDS + 1), END, np.int64)
    certainty, state, active = np.ones(len(pairs)), starts, np.arange(len(pairs))
    for step in range(written.shape[1]):
        if not len(active):
            break
        inputs = {"pairs": pairs[active], "start": starts[active], "previous": written[active, step - 1]}
        word, probability, state = model.writer.run(
            None, inputs | {"memory": memory, "sources": sources, "state": state}
        )
        written[active, step] = word
        certainty[active] *= probability
        active, state = active[word != END], state[word != END]
    certainty[active] = 0
    size = len(model.words)
    return [
        (" ".join(model.words[w] if w < size else texts[n].words[w - size] for w in words if w != END), probability)
        for n, words, probability in zip(pairs[:, 0].tolist(), written.tolist(), certainty.tolist(), strict=True)
    ]
