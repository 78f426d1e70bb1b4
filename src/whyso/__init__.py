"""What customer reviews say, how many say it, and why, in their own words."""

from importlib import import_module
from typing import TYPE_CHECKING

from whyso.errors import InputError, WhysoError
from whyso.types import Opinion, Review, Span, Summary
from whyso.version import __version__

if TYPE_CHECKING:
    from whyso.reading.files import read_reviews
    from whyso.summarizer import Summarizer, summarize

__all__ = [
    "InputError",
    "Opinion",
    "Review",
    "Span",
    "Summarizer",
    "Summary",
    "WhysoError",
    "__version__",
    "read_reviews",
    "summarize",
]

# Imported at first use, so that `whyso --help` does not wait for numpy and onnxruntime.
_LAZY = {"read_reviews": "whyso.reading.files", "Summarizer": "whyso.summarizer", "summarize": "whyso.summarizer"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'whyso' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)
