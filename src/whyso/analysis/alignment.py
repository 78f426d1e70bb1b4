"""RATION's alignment model (section 4.4), as matrix products over vectors that the encoder has already made."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Aligner:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._sides = stored["claim"], stored["counter"]
            self._calibration = stored["calibration"]

    def claims(self, vectors: Floats) -> Floats:
        """For each vector, the directions of what agrees with it and of what opposes it: shape (2, n, width)."""
        directions = np.stack([vectors @ side.T for side in self._sides])
        normalised: Floats = directions / np.linalg.norm(directions, axis=-1, keepdims=True)
        return normalised

    def __call__(self, x: Floats, claims: Floats, sent_sent: bool = False) -> tuple[Floats, Floats]:
        """p_align and p_oppose of each x with each claim. What is left of 1 is neutral."""
        aligns, opposes = (
            np.exp(np.exp(scale) * (x @ directions.T - threshold))
            for directions, (scale, threshold) in zip(claims, self._calibration[int(sent_sent)], strict=True)
        )
        total = aligns + opposes + 1
        return aligns / total, opposes / total
