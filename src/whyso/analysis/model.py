"""A model folder, loaded."""

import json
from dataclasses import dataclass
from pathlib import Path

import onnxruntime

from whyso.analysis.alignment import Aligner
from whyso.analysis.judges import Judge, Judges
from whyso.analysis.tokens import WordPieces
from whyso.errors import InputError

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "models" / "en-1"


@dataclass(frozen=True)
class Thresholds:
    """One set for every domain. They belong to the weights, so they live in the model folder."""

    mention: float = 0.3
    """The least probability at which an (aspect, opinion) pair is a mention."""
    clause: float = 0.5
    """The least probability at which a clause starts."""
    support: float = 0.7
    """The least probability of support at which a mention is counted for a statement."""
    opposition: float = 0.7
    """The least probability at which two statements oppose each other."""
    statement: float = 0.5
    """The least probability that the writer must give a statement before it can be shown."""
    quote: float = 0.8
    """The least probability of asserting a statement at which a clause can be quoted for it."""


class Model:
    def __init__(self, folder: Path = SHIPPED) -> None:
        try:
            about = json.loads((folder / "model.json").read_text(encoding="utf-8"))
            if about["format"] != FORMAT:
                raise ValueError(f"it has format {about['format']}, and this release reads format {FORMAT}")
            self.name: str = about["name"]
            self.thresholds = Thresholds(**about["thresholds"])
            self.judges = Judges(**{name: Judge(weights) for name, weights in about["judges"].items()})
            self.words = (folder / "statement-words.txt").read_text(encoding="utf-8").split()
            self.pieces = WordPieces(folder / "tokenizer.json")
            self.aligner = Aligner(folder / "aligner.npz")
            self.encoder, self.pairer, self.writer = (
                _session(folder / f"{graph}.onnx") for graph in ("encoder", "pairer", "writer")
            )
        except Exception as error:  # onnxruntime and tokenizers raise nothing narrower.
            raise InputError(f"{folder} is not a usable model folder: {error}") from error
        self.vocabulary = {word: index for index, word in enumerate(self.words)}


def _session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Single-thread runs side by side beat one run on several threads.
    options.enable_mem_pattern = False  # Shapes rarely repeat.
    options.log_severity_level = 3
    # The fused kernel is several times slower than the two operators that it replaces.
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
