"""The training recipe and its loop."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from whyso.analysis.scheme import IMPLICIT, KINDS
from whyso.analysis.tokens import WordPieces
from whyso.training import examples, losses
from whyso.training.examples import Example, Label
from whyso.training.network import Network
from whyso.training.statements import StatementBank, batch_width

log = logging.getLogger(__name__)
BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_PIECES, MAX_PIECES, STATEMENT_ROWS = 1024, 200, 128
REFRESH_STEPS, CHECKPOINT_STEPS = 700, 250

Step = Callable[[], losses.Losses]


@dataclass(frozen=True)
class Stage:
    """A learning rate, and how many times each kind of data is seen."""

    name: str
    rate: float
    public: float = 0
    reviews: float = 0
    statements: float = 0
    specificity: float = 0
    synthetic_pairs: float = 0
    decays: bool = True
    accumulate: int = 1
    """Batches to an update."""


RECIPE = (
    Stage("public", 2.5e-4, public=3, specificity=1),
    Stage("reviews", 2.5e-4, public=0.5, reviews=2.2, statements=0.5, specificity=1),
    Stage(
        "alignment", 2.2e-4, public=0.4, reviews=0.9, statements=3.5, specificity=0.4, synthetic_pairs=0.1, decays=False
    ),
    Stage("final", 1.8e-4, public=1.6, reviews=3.2, statements=9, specificity=2, synthetic_pairs=0.15, accumulate=2),
)


class Trainer:
    def __init__(self, data: Path, labels: Path, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.tokenizer = Path(hf_hub_download(BASE_MODEL, "tokenizer.json"))
        self.pieces = WordPieces(self.tokenizer)
        self.reviews = examples.review_examples(data, labels, self.pieces)
        self.public = [
            e for path in examples.public_files(data, "train") for e in examples.public_examples(path, self.pieces)
        ]
        self.specificity = examples.specificity_examples(data, self.pieces)
        torch.manual_seed(0)
        self.network = Network(examples.statement_vocabulary(self.reviews))
        self.network.encoder.load_pretrained(hf_hub_download(BASE_MODEL, "model.safetensors"))
        statements = (label.statement for example in self.reviews for label in example.labels)
        self.bank = StatementBank(self.network, self.pieces, statements, examples.read_relations(labels))

    def run(self, stage: Stage) -> None:
        """Train one stage, from its checkpoint if it has one."""
        random.seed(stage.name)
        steps = self._steps(stage)
        body = {*self.network.encoder.layers.parameters(), *self.network.encoder.places.parameters()}
        heads = [p for p in self.network.parameters() if p.requires_grad and p not in body]
        groups = [
            {"params": [p for p in self.network.parameters() if p in body], "peak": stage.rate},
            {"params": heads, "peak": 4 * stage.rate},
        ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        checkpoint, done = self.folder / f"{stage.name}.pt", 0
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            self.network.restore(saved["weights"], saved["vocabulary"])
            if saved["optimizer"] is None:
                return
            optimizer.load_state_dict(saved["optimizer"])
            done = saved["step"]
        self.network.train()
        history, began = defaultdict(list), time.monotonic()
        for number, step in enumerate(steps[done:], done):
            if stage.reviews and (number == done or number % REFRESH_STEPS == 0):
                self.bank.refresh()
            decay = 1.1 * (1 - number / len(steps)) if stage.decays else 1
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min((number + 1) / 150, 1, decay)
            parts = step()
            torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
            if (number + 1) % stage.accumulate == 0:
                torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0 * stage.accumulate, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
            for name, value in parts.items():
                history[name].append(value.item())
            if (finished := number + 1 == len(steps)) or (number + 1) % CHECKPOINT_STEPS == 0:
                means = " ".join(f"{name} {sum(values) / len(values):.3f}" for name, values in sorted(history.items()))
                log.info("%s %d/%d %.0fs %s", stage.name, number + 1, len(steps), time.monotonic() - began, means)
                history.clear()
                self._save(checkpoint, number + 1, None if finished else optimizer)

    def _save(self, path: Path, step: int, optimizer: torch.optim.Optimizer | None) -> None:
        state = {"weights": self.network.state_dict(), "vocabulary": list(self.network.vocabulary), "step": step}
        torch.save(state | {"optimizer": optimizer and optimizer.state_dict()}, path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)

    def _steps(self, stage: Stage) -> list[Step]:
        network, bank = self.network, self.bank
        tagging = partial(losses.mention_losses, network, bank=bank)
        tasks: list[tuple[float, Callable[[], list[Step]]]] = [
            (stage.public, lambda: [partial(tagging, batch) for batch in batches(self.public)]),
            (stage.reviews, lambda: [partial(tagging, batch) for batch in batches(self.reviews)]),
            (stage.statements, lambda: [partial(bank.statement_losses, batch) for batch in _statement_batches(bank)]),
            (
                stage.specificity,
                lambda: [partial(losses.specificity_losses, network, b) for b in batches(self.specificity)],
            ),
            (
                stage.synthetic_pairs,
                lambda: [
                    partial(losses.synthetic_pair_losses, network, bank, b) for b in _synthetic_batches(self.public)
                ],
            ),
        ]
        timed: list[tuple[float, Step]] = []
        for epochs, epoch in tasks:
            steps: list[Step] = []
            for begun in range(int(epochs) + (epochs % 1 > 0)):
                fresh = epoch()
                steps += random.sample(fresh, round(len(fresh) * min(1, epochs - begun)))
            timed += [((n + random.random()) / len(steps), step) for n, step in enumerate(steps)]
        return [step for _, step in sorted(timed, key=lambda pair: pair[0])]


def batches(pool: list[Example]) -> Iterator[list[Example]]:
    """Texts of about one length, so that little is padding, and always as many of them as that length allows."""
    by_width = defaultdict(list)
    for example in random.sample(pool, len(pool)):
        if 2 < len(example.tokens.ids) <= MAX_PIECES:
            by_width[batch_width(len(example.tokens.ids))].append(example)
    waiting: list[Example] = []
    for width in sorted(by_width):
        waiting += by_width[width]
        rows = BATCH_PIECES // max(width, 12)
        while len(waiting) >= rows:
            yield waiting[:rows]
            del waiting[:rows]
    if waiting:
        yield waiting


def _statement_batches(bank: StatementBank) -> Iterator[list[str]]:
    """Small neighbourhoods, so that a batch holds statements that are hard to tell apart."""
    texts = list(bank.relations)
    anchors = random.choices(texts, [len(bank.relations[text]) for text in texts], k=len(texts) // 4)
    for start in range(0, len(anchors), STATEMENT_ROWS // 4):
        yield bank.with_neighbours(anchors[start : start + STATEMENT_ROWS // 4], 4)[:STATEMENT_ROWS]


def _synthetic_batches(pool: list[Example]) -> Iterator[list[list[tuple[Example, Label]]]]:
    """Section 4.4's samples. Aligned and opposite mentions share the aspect too, as categories are coarse."""
    praise, complaint = KINDS.index("praise"), KINDS.index("complaint")
    mentions = [
        (example, label)
        for example in pool
        for label in example.labels
        if label.category and label.kind in (praise, complaint) and IMPLICIT not in (label.aspect, label.opinion)
        if len(example.tokens.ids) <= 28
    ]
    alike = defaultdict(list)
    for example, label in mentions:
        alike[example.words(label.aspect), label.category, label.kind].append((example, label))
    groups = []
    for example, label in random.sample(mentions, len(mentions)):
        aspect = example.words(label.aspect)
        aligned = [other for other in alike[aspect, label.category, label.kind] if other[0] is not example]
        opposite = alike[aspect, label.category, praise + complaint - label.kind]
        neutral = [
            m for m in random.choices(mentions, k=20) if m[1].kind == label.kind and m[1].category != label.category
        ]
        if aligned and opposite and neutral:
            groups.append([(example, label), random.choice(aligned), neutral[0], random.choice(opposite)])
    for start in range(0, len(groups), 10):
        yield groups[start : start + 10]
