"""Where a text's sentences are."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from whyso.analysis.tokens import WORD

MAX_WORDS = 63
"""Words and punctuation marks in one window. At eight pieces a word at most, no window outgrows the encoder."""

LINE = re.compile(r"[^\r\n]+")
TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
PAUSES = {*".!?;,:…–—-", "but", "and", "so"}


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The (start, end) of each sentence. One that is too long for the encoder comes as several windows."""
    for line in LINE.finditer(text):
        for found in get_sentence_boundaries("en", line[0]):
            if sentence := TRIMMED.search(text, line.start() + found["start_index"], line.start() + found["end_index"]):
                yield from _windows(text, *sentence.span())


def _windows(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if end - start > MAX_WORDS:
        words, first = list(WORD.finditer(text, start, end)), 0
        while len(words) - first > MAX_WORDS:
            # Cut at the last pause, and leave at least a third of a window on each side.
            cuts = range(min(first + MAX_WORDS, len(words) - MAX_WORDS // 3), first + MAX_WORDS // 3, -1)
            first = next((n for n in cuts if words[n - 1][0] in PAUSES), cuts[0])
            yield start, words[first - 1].end()
            start = words[first].start()
    yield start, end
