"""One loss for each thing that the network learns."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from whyso.analysis import scheme
from whyso.analysis.scheme import ALIGNS, BEGIN, END, IMPLICIT, INSIDE, NEUTRAL, OPPOSES, OUTSIDE, UNKNOWN, Range, Style
from whyso.analysis.tokens import Tokens
from whyso.training.examples import Example, Label
from whyso.training.network import Network
from whyso.training.statements import IGNORE, StatementBank, encode, padded

Losses = dict[str, Tensor]
COPY_ONLY_RATE = 0.15
"""How often a word that could be generated must be copied instead, as the nouns of a new domain will have to be."""


def mention_losses(network: Network, batch: list[Example], bank: StatementBank) -> Losses:
    """Spans and their pairing; for the project's own labels also clauses, quote grades, statements and vectors."""
    states, tags, memory, _ = encode(network, [e.tokens for e in batch], [e.style for e in batch])
    losses = {
        "aspect": _tag_loss(tags[..., scheme.ASPECT_TAGS], batch, [[m.aspect for m in e.labels] for e in batch]),
        "opinion": _tag_loss(tags[..., scheme.OPINION_TAGS], batch, [[m.opinion for m in e.labels] for e in batch]),
    }
    rows, labels = _pairs(batch, tags)
    if not rows:
        return losses
    pairs = torch.tensor(rows)
    kinds, grades, vectors, starts = network.pairer(states, pairs)
    losses["pair"] = 2 * F.cross_entropy(kinds, torch.tensor([m.kind if m else 0 for m in labels]))
    if batch[0].style != Style.REVIEW:
        return losses
    losses["clause"] = _clause_loss(tags[..., scheme.CLAUSE_START], batch)
    if real := [n for n, label in enumerate(labels) if label]:
        statements = [label.statement for label in labels if label]
        targets = torch.tensor([label.grade for label in labels if label])
        losses["grade"] = 0.3 * F.cross_entropy(grades[real], targets)
        tokens = [batch[rows[n][0]].tokens for n in real]
        losses["write"] = _writing_loss(
            network, network.writer.mark(memory, pairs[real]), starts[real], tokens, statements
        )
        losses |= bank.mention_losses(vectors[real], statements)
    return losses


def specificity_losses(network: Network, batch: list[Example]) -> Losses:
    tags = encode(network, [e.tokens for e in batch], [Style.REVIEW] * len(batch))[1]
    parts = [tags[n, 1 : e.tokens.positions[-1], scheme.SPECIFICITY] for n, e in enumerate(batch)]
    logits = torch.stack([scheme.specificity_logit(part.sum(), len(part)) for part in parts])
    return {"specificity": 3 * F.binary_cross_entropy_with_logits(logits, torch.tensor([e.specificity for e in batch]))}


def synthetic_pair_losses(network: Network, bank: StatementBank, groups: list[list[tuple[Example, Label]]]) -> Losses:
    """Section 4.4. A group is a mention, then one that aligns with it, a neutral one and an opposite one."""
    mentions = [mention for group in groups for mention in group]
    states = encode(network, [e.tokens for e, _ in mentions], [Style.REVIEW] * len(mentions))[0]
    pairs = torch.tensor([(n, *label.aspect, *label.opinion) for n, (_, label) in enumerate(mentions)])
    sentences = network.pairer(states, pairs)[2]
    opinions = bank.embed([f"{e.words(label.aspect)} is {e.words(label.opinion)}" for e, label in mentions])
    anchors = torch.arange(len(groups))[:, None]
    targets = torch.tensor([ALIGNS, NEUTRAL, OPPOSES]).repeat(len(groups))

    def loss(others: Tensor, columns: list[int], sent_sent: bool) -> Tensor:
        logits = network.aligner(sentences[::4], others, sent_sent)[anchors, 4 * anchors + torch.tensor(columns)]
        return 0.3 * F.cross_entropy(logits.flatten(0, 1), targets)

    return {"sent-opinion": loss(opinions, [0, 2, 3], False), "sent-sent": loss(sentences, [1, 2, 3], True)}


def _tag_loss(logits: Tensor, batch: list[Example], spans: Sequence[list[Range]]) -> Tensor:
    targets = []
    for example, marked in zip(batch, spans, strict=True):
        tags = [IGNORE] * len(example.tokens.ids)
        for at in example.tokens.positions[:-1]:
            inside = [span for span in marked if span[0] <= at < span[1]]
            tags[at] = OUTSIDE if not inside else BEGIN if any(span[0] == at for span in inside) else INSIDE
        targets.append(tags)
    return 3 * F.cross_entropy(logits.transpose(1, 2), padded(targets, IGNORE, logits.shape[1]))


def _clause_loss(logits: Tensor, batch: list[Example]) -> Tensor:
    rows = [n for n, e in enumerate(batch) for _ in e.tokens.positions[:-1]]
    columns = [at for e in batch for at in e.tokens.positions[:-1]]
    targets = [float(at in e.clause_starts) for e in batch for at in e.tokens.positions[:-1]]
    return 5 * F.binary_cross_entropy_with_logits(logits[rows, columns], torch.tensor(targets))


def _pairs(batch: list[Example], tags: Tensor) -> tuple[list[tuple[int, ...]], list[Label | None]]:
    """Pairs of the labelled spans, and of those that the tagger made up, which the pairer learns to refuse."""
    guesses = scheme.best_tags(tags.detach().numpy())
    rows: list[tuple[int, ...]] = []
    labels = []
    for n, example in enumerate(batch):
        gold = {(label.aspect, label.opinion): label for label in example.labels}
        sides = []
        for side, guess in enumerate(guesses):
            known = sorted({pair[side] for pair in gold} - {IMPLICIT})
            seen = {span: span for span in known}  # What the pairer is shown, and the span that it stands for.
            for span in scheme.tagged_spans(guess[n], example.tokens.positions)[: len(known) + 2]:
                touched = [other for other in known if scheme.overlap(span, other)]
                if not touched:
                    seen[span] = span
                elif len(touched) == 1 and touched[0] in seen and random.random() < 0.5:
                    seen[span] = seen.pop(touched[0])
            sides.append(seen)
        for aspect, opinion in scheme.candidate_pairs(sides[0], list(sides[1]), example.style):
            rows.append((n, *aspect, *opinion))
            labels.append(gold.get((sides[0].get(aspect, IMPLICIT), sides[1].get(opinion, IMPLICIT))))
    return rows, labels


def _writing_loss(
    network: Network, memory: Tensor, start: Tensor, tokens: list[Tokens], statements: list[str]
) -> Tensor:
    size = len(network.vocabulary)
    sources, targets = [], []
    for sentence, statement in zip(tokens, statements, strict=True):
        source = sentence.sources(network.vocabulary)
        copies = {
            word: source[at] for word, at in zip(sentence.words, sentence.positions, strict=False) if source[at] >= 0
        }
        target = [copies.get(word, network.vocabulary.get(word, UNKNOWN)) for word in statement.split()]
        for n, word in enumerate(target):
            if word < size and word in source and random.random() < COPY_ONLY_RATE:
                stand_in = size + len(sentence.words) + n
                source, target = ([stand_in if other == word else other for other in ids] for ids in (source, target))
        sources.append([END, *source[1:]] if max(source) < 0 else source)
        targets.append([*target, END][: scheme.MAX_STATEMENT_WORDS + 1])
    wanted = padded(targets, IGNORE)
    copyable = padded(sources, -1, memory.shape[1])
    previous = F.pad(wanted[:, :-1].clamp(min=END), (1, 0), value=END)
    probabilities, _ = network.writer(memory, copyable, start, start, previous)
    writes = torch.cat([torch.arange(size).expand(len(wanted), -1), copyable], -1)
    likelihood: Tensor = (probabilities * (writes[:, None] == wanted[..., None])).sum(-1)
    return -(likelihood[wanted != IGNORE] + 1e-9).log().mean()
