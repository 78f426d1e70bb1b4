"""Every labelled statement with its vector, and the losses that teach alignment from them."""

import random
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from whyso.analysis.scheme import ALIGNS, NEUTRAL, Style
from whyso.analysis.tokens import Tokens, WordPieces
from whyso.training.examples import Relations
from whyso.training.network import Network

IGNORE = -100
UNRELATED = 0.55
"""A pair that nobody labelled counts as neutral where the pretrained encoder finds it less alike than this."""


def batch_width(length: int) -> int:
    """Batches come in few shapes, as torch compiles its bfloat16 kernels anew for each."""
    step = 2 if length <= 40 else 8
    return -(-length // step) * step


def padded(rows: Sequence[Sequence[int]], value: int, width: int = 0) -> Tensor:
    width = width or max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows])


def encode(network: Network, texts: list[Tokens], styles: list[Style]) -> list[Tensor]:
    """The encoder's outputs. It trains in bfloat16; the heads, whose shapes vary more, in float32."""
    ids = padded([text.ids for text in texts], 0, batch_width(max(len(text.ids) for text in texts)))
    with torch.autocast("cpu", torch.bfloat16, enabled=network.training):
        return [output.float() for output in network.encoder(ids, torch.tensor(styles)[:, None], ids > 0)]


class StatementBank:
    """Mentions are trained against stored statement vectors, so that their batches need not encode statements."""

    def __init__(self, network: Network, pieces: WordPieces, statements: Iterable[str], relations: Relations) -> None:
        """`network` must still be the pretrained one: its vectors are kept, as a teacher for words without labels."""
        self.network, self.pieces, self.relations = network, pieces, relations
        self.index = {
            text: n for n, text in enumerate(sorted({*statements, *relations}, key=lambda s: (len(pieces(s).ids), s)))
        }
        self.refresh()
        self.pretrained = self.vectors.clone()

    def embed(self, statements: list[str]) -> Tensor:
        """Most statements are short, so the longest quarter is encoded apart."""
        tokens = [self.pieces(text) for text in statements]
        order = torch.tensor([len(text.ids) for text in tokens]).argsort(stable=True)
        parts = [part.tolist() for part in order.tensor_split([len(order) * 3 // 4]) if len(part)]
        vectors = [encode(self.network, [tokens[n] for n in part], [Style.STATEMENT] * len(part))[3] for part in parts]
        return torch.cat(vectors)[order.argsort()]

    @torch.no_grad()
    def refresh(self) -> None:
        texts, training = list(self.index), self.network.training
        self.network.encoder.eval()
        self.vectors = torch.cat([self.embed(texts[n : n + 256]) for n in range(0, len(texts), 256)])
        self.network.train(training)

    def with_neighbours(self, statements: Iterable[str], most: int) -> list[str]:
        """The statements, and for each some that it was compared with."""
        chosen = dict.fromkeys(statements)
        for statement in list(chosen):
            compared = list(self.relations.get(statement, ()))
            chosen |= dict.fromkeys(random.sample(compared, min(most, len(compared))))
        return list(chosen)

    def statement_losses(self, statements: list[str]) -> dict[str, Tensor]:
        vectors, rows = self.embed(statements), [self.index[text] for text in statements]
        self.vectors[rows] = vectors.detach()
        claims = self.with_neighbours(statements, 8)
        stored = self.vectors[[self.index[text] for text in claims[len(statements) :]]]
        return {
            "relation": 2 * self._alignment_loss(vectors, statements, torch.cat([vectors, stored]), claims),
            "pretrained": 0.5 * (1 - (vectors * self.pretrained[rows]).sum(-1)).mean(),
        }

    def mention_losses(self, vectors: Tensor, statements: list[str]) -> dict[str, Tensor]:
        """A mention stands to every claim as its labelled statement does."""
        claims = self.with_neighbours(statements, 16)
        own, stored = (self.vectors[[self.index[text] for text in texts]] for texts in (statements, claims))
        return {
            "support": 0.5 * self._alignment_loss(vectors, statements, stored, claims),
            "meaning": 2 * (1 - (vectors * own).sum(-1)).mean(),
        }

    def _alignment_loss(self, x: Tensor, premises: list[str], y: Tensor, claims: list[str]) -> Tensor:
        rows, columns = (self.pretrained[[self.index[text] for text in texts]] for texts in (premises, claims))
        targets = torch.where((rows @ columns.T).float() < UNRELATED, NEUTRAL, IGNORE)
        column = {text: n for n, text in enumerate(claims)}
        known = [(row, column[premise], ALIGNS) for row, premise in enumerate(premises)]
        for row, premise in enumerate(premises):
            related = self.relations.get(premise, {})
            known += [(row, column[claim], related[claim]) for claim in related.keys() & column.keys()]
        at_row, at_column, relation = torch.tensor(known).unbind(1)
        targets[at_row, at_column] = relation
        logits = self.network.aligner(x, y).flatten(0, 1)
        return F.cross_entropy(logits, targets.flatten(), reduction="sum") / len(known)
