"""Text to the encoder's word pieces, remembering which word each piece came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

# Spans and statements are made of these, so that neither can begin or end inside a word.
WORD = re.compile(r"\d+(?:[.,:/]\d+)+\w*|\w+(?:['’-]\w+)*|[^\w\s]")
MAX_WORD_PIECES = 8  # Nothing is learned from the rest of a URL or of "soooooo…o".


@dataclass(frozen=True, slots=True)
class Tokens:
    """One text as the encoder reads it. A *position* is an index into `ids`."""

    ids: list[int]
    """Word pieces, between a start and an end marker."""
    words: list[str]
    """The words and punctuation marks, lower-cased."""
    offsets: list[tuple[int, int]]
    """Where each word stands in the text."""
    positions: list[int]
    """The position of each word's first piece, and last that of the end marker."""

    def sources(self, vocabulary: Mapping[str, int]) -> list[int]:
        """What copying each position writes: a vocabulary id, or past those the index of a word; -1 for nothing."""
        sources = [-1] * len(self.ids)
        first: dict[str, int] = {}
        for index, word in enumerate(self.words):
            if word[0].isalnum():
                sources[self.positions[index]] = vocabulary.get(word) or len(vocabulary) + first.setdefault(word, index)
        return sources


def fold(word: str) -> str:
    """The spelling under which a word is compared."""
    return word.lower().replace("’", "'")


class WordPieces:
    """The encoder's tokenizer, applied word by word."""

    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._whole: dict[str, int] = self._tokenizer.get_vocab()

    def __call__(self, text: str) -> Tokens:
        ids, words, offsets, positions = [self._whole["[CLS]"]], [], [], []
        for match in WORD.finditer(text):
            word = fold(match[0])
            if (whole := self._whole.get(word)) is not None:
                pieces = [whole]
            elif not (pieces := self._tokenizer.encode(word, add_special_tokens=False).ids[:MAX_WORD_PIECES]):
                continue  # A control character or a lone accent.
            words.append(word)
            offsets.append(match.span())
            positions.append(len(ids))
            ids += pieces
        positions.append(len(ids))
        ids.append(self._whole["[SEP]"])
        return Tokens(ids, words, offsets, positions)
