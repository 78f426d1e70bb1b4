"""Three small logistic models that weigh a mention's alignment with a statement against its other traits."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from whyso.analysis.alignment import Floats

if TYPE_CHECKING:
    from whyso.analysis.inference import Finding

TRAITS = ("bias", "confidence", "context", "clarity", "detail", "specificity", "length")


class Judge:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._alignment = weights["alignment"]
        self._traits = np.array([weights.get(name, 0) for name in TRAITS], np.float32)

    def __call__(self, odds: Floats, traits: Floats) -> Floats:
        """Probabilities, from the aligner's `odds` (mentions by statements) and those mentions' traits."""
        logits = self._alignment * odds + (traits @ self._traits)[:, None]
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


@dataclass(frozen=True)
class Judges:
    support: Judge
    """That the mention's review should be counted for the statement."""
    quote: Judge
    """That its clause, read alone, clearly asserts the statement."""
    detail: Judge
    """That such a clause adds a detail about the statement."""


def review_traits(findings: Sequence["Finding"]) -> list[tuple[float, ...]]:
    """The `TRAITS` of each finding in one review.

    Its context is how far the rest of the review has its polarity. Lone praise in a furious review is often sarcasm,
    or a remark on something else.
    """
    leanings = [f.confidence if f.kind == "praise" else -f.confidence for f in findings]
    lean, weight = sum(leanings), sum(map(abs, leanings))
    return [
        (
            1,
            _logit(f.confidence),
            math.copysign(1, own) * (lean - own) / (1 + weight - f.confidence),
            _logit(f.clarity),
            f.detail,
            f.specificity,
            math.log(f.clause[1] - f.clause[0]),
        )
        for f, own in zip(findings, leanings, strict=True)
    ]


def _logit(probability: float) -> float:
    return math.log(max(probability, 1e-4) / max(1 - probability, 1e-4))
