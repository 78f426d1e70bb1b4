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

    def odds(self, x: Floats, y: Floats, opposing: bool = False, sent_sent: bool = False) -> Floats:
        """For each x and each y, the log odds that x aligns with y (or opposes it) rather than being neutral."""
        directions = y @ self._sides[opposing].T
        scale, threshold = self._calibration[int(sent_sent), int(opposing)]
        cosines = x @ (directions / np.linalg.norm(directions, axis=-1, keepdims=True)).T
        odds: Floats = np.exp(scale) * (cosines - threshold)
        return odds

    def __call__(self, x: Floats, y: Floats, sent_sent: bool = False) -> tuple[Floats, Floats]:
        """p_align and p_oppose of each x with each y. What is left of 1 is neutral."""
        aligns, opposes = (np.exp(self.odds(x, y, opposing, sent_sent)) for opposing in (False, True))
        total = aligns + opposes + 1
        return aligns / total, opposes / total
