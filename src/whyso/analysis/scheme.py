"""What the model's inputs and outputs mean: the contract between training and the runtime."""

import math
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import product
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from torch import Tensor

Number = TypeVar("Number", float, "Tensor")
Range = tuple[int, int]
"""A half-open range of positions."""

IMPLICIT: Range = (0, 1)
"""An aspect or opinion that no word expresses points at the start marker."""

KINDS = ("none", "praise", "complaint", "neutral", "request")
QUOTE_GRADES = 4
OUTSIDE, BEGIN, INSIDE = range(3)
SPAN_LEANING = 1.0
ALIGNS, NEUTRAL, OPPOSES = range(3)

# The columns of the encoder's per-position output.
ASPECT_TAGS, OPINION_TAGS, CLAUSE_START, SPECIFICITY = slice(0, 3), slice(3, 6), 6, 7

# The first entries of the statement vocabulary.
END, UNKNOWN = range(2)
ENTITY = "@"
"""In a statement, the thing that is reviewed."""
MAX_STATEMENT_WORDS = 8


class Style(IntEnum):
    """Tells the encoder which labelling convention to follow, so that one does not punish another."""

    REVIEW = 0
    STATEMENT = 1
    QUADRUPLES = 2
    ASTE = 3
    DMASTE = 4


def best_tags(logits: NDArray[np.float32]) -> tuple[list[list[int]], list[list[int]]]:
    """The aspect tags and the opinion tags of each text. They lean to a span: the pairer can still refuse it."""
    leaning = np.array([-SPAN_LEANING, 0, 0], np.float32)
    aspects, opinions = (
        (logits[..., columns] + leaning).argmax(-1).tolist() for columns in (ASPECT_TAGS, OPINION_TAGS)
    )
    return aspects, opinions


def tagged_spans(tags: Sequence[int], positions: Sequence[int]) -> list[Range]:
    """The ranges that BIO tags mark. Only a word's first piece is asked, so a span holds whole words."""
    spans: list[Range] = []
    for word, position in enumerate(positions[:-1]):
        tag = tags[position]
        if tag == INSIDE and spans and spans[-1][1] == position:
            spans[-1] = (spans[-1][0], positions[word + 1])
        elif tag != OUTSIDE:
            spans.append((position, positions[word + 1]))
    return spans


def candidate_pairs(aspects: Iterable[Range], opinions: Iterable[Range], style: Style) -> list[tuple[Range, Range]]:
    """Each aspect with each opinion, implicit ones too.

    Only the quadruple data sets leave an opinion without words: elsewhere "it logs me out" is itself the span.
    """
    return list(product([IMPLICIT, *aspects], [IMPLICIT, *opinions] if style == Style.QUADRUPLES else opinions))


def specificity_logit(total: Number, positions: int) -> Number:
    """From the sum of what a stretch of positions contributes, so that one pass rates every clause of a sentence."""
    return total / (20 * math.sqrt(positions)) - 1


def overlap(a: Range, b: Range) -> bool:
    return a[0] < b[1] and b[0] < a[1]
