"""Appendix A.1: complete clauses, else the whole sentence."""

from collections.abc import Sequence
from itertools import pairwise

from whyso.analysis.scheme import Range

MIN_WORDS = 2
# What stands between two clauses and belongs to neither. "So quiet" and "While small, …" need their first word.
JOINERS = {*",;:-–—&+*•>/", "and", "but", "plus", "however"}
DANGLING = JOINERS | {"(", "so", "yet", "or", "although", "though", "while", "as", "then"}
NEVER_LAST = {"i", "we", "they", "the", "an", "my", "our"}


def clauses(words: Sequence[str], starts: Sequence[int]) -> list[Range]:
    """The ranges of words between the `starts`, without what joins them. A fragment stays with its neighbour."""
    bounds = [0]
    for start in starts:
        shortest = min(_length(words[bounds[-1] : start]), _length(words[start:]))
        if shortest >= MIN_WORDS and words[start - 1] not in NEVER_LAST:
            bounds.append(start)
    return [_trimmed(words, start, end) for start, end in pairwise([*bounds, len(words)])]


def _length(words: Sequence[str]) -> int:
    return sum(word[0].isalnum() and word not in JOINERS for word in words)


def _trimmed(words: Sequence[str], start: int, end: int) -> Range:
    while end - start > 1 and (words[start] in JOINERS or words[start] in ".!?)"):
        start += 1
    while end - start > 1 and words[end - 1] in DANGLING:
        end -= 1
    return start, end
