"""A trained network to a model folder: three int8 ONNX graphs, the aligner's matrices and the vocabularies."""

import json
import random
import shutil
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from whyso.analysis.judges import Judges
from whyso.analysis.model import FORMAT, Thresholds
from whyso.analysis.scheme import QUOTE_GRADES, UNKNOWN
from whyso.training.fit import Trainer, batches
from whyso.training.losses import mention_losses
from whyso.training.network import WIDTH, WRITER_WIDTH, Network
from whyso.training.quantize import Int8Embedding, quantize_linears


class _PairGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.pairer = network.pairer

    def forward(self, states: Tensor, pairs: Tensor) -> tuple[Tensor, ...]:
        kinds, grades, vectors, starts = self.pairer(states, pairs)
        return kinds.softmax(-1), grades.softmax(-1).reshape(-1, QUOTE_GRADES), vectors, starts


class _WriteGraph(nn.Module):
    """One greedy step: the likeliest next word, whether generated or copied, and its probability."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.writer = network.writer

    def forward(
        self, memory: Tensor, sources: Tensor, pairs: Tensor, start: Tensor, state: Tensor, previous: Tensor
    ) -> tuple[Tensor, ...]:
        sources, size = sources.index_select(0, pairs[:, 0]), self.writer.size
        both, state = self.writer(self.writer.mark(memory, pairs), sources, start, state, previous[:, None])
        generated, copied = both[:, 0, :size] * (torch.arange(size) != UNKNOWN), both[:, 0, size:]
        probability, word = torch.cat([generated, copied * 0], -1).scatter_add(1, sources.clamp(min=0), copied).max(-1)
        return word, probability, state


def export(trainer: Trainer, folder: Path, name: str) -> None:
    """Quantizes the trainer's network in place."""
    network, bank = trainer.network.eval(), trainer.bank
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(
        folder / "aligner.npz",
        **{key.removesuffix(".weight"): value.numpy() for key, value in network.aligner.state_dict().items()},
    )
    random.seed(0)

    def exercise() -> None:
        for batch in batches(random.sample(trainer.reviews, min(1000, len(trainer.reviews)))):
            mention_losses(network, batch, bank)
        for batch in batches(random.sample(trainer.public, min(100, len(trainer.public)))):
            mention_losses(network, batch, bank)
        bank.embed(random.choices(list(bank.index), k=300))

    quantize_linears(network, exercise)
    network.encoder.set_submodule("pieces", Int8Embedding(network.encoder.pieces))

    ids, pairs = torch.ones(2, 7, dtype=torch.long), torch.tensor([[0, 1, 2, 3, 4]] * 3)
    state = torch.zeros(3, WRITER_WIDTH)
    text, pair = {0: "texts", 1: "positions"}, {0: "pairs"}
    _save(
        network.encoder,
        folder / "encoder.onnx",
        {"ids": (ids, text), "style": (torch.tensor(0), {})},
        ["states", "tags", "memory", "vector"],
    )
    _save(
        _PairGraph(network),
        folder / "pairer.onnx",
        {"states": (torch.zeros(2, 7, WIDTH), text), "pairs": (pairs, pair)},
        ["kinds", "grades", "vectors", "starts"],
    )
    _save(
        _WriteGraph(network),
        folder / "writer.onnx",
        {
            "memory": (torch.zeros(2, 7, WRITER_WIDTH), text),
            "sources": (ids, text),
            "pairs": (pairs, pair),
            "start": (state, pair),
            "state": (state.clone(), pair),
            "previous": (torch.zeros(3, dtype=torch.long), pair),
        },
        ["word", "probability", "next_state"],
    )
    shutil.copyfile(trainer.tokenizer, folder / "tokenizer.json")
    (folder / "statement-words.txt").write_text("\n".join(network.vocabulary) + "\n", encoding="utf-8")
    judges = {judge.name: {"alignment": 1} for judge in fields(Judges)}  # Until `calibrate` fits them.
    about = {"format": FORMAT, "name": name, "thresholds": asdict(Thresholds()), "judges": judges}
    (folder / "model.json").write_text(json.dumps(about, indent=2) + "\n")


def _save(module: nn.Module, path: Path, inputs: dict[str, tuple[Tensor, dict[int, str]]], outputs: list[str]) -> None:
    torch.onnx.export(
        module.eval(),
        tuple(example for example, _ in inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: axes for name, (_, axes) in inputs.items()}
        | {name: {0: f"{name}_rows"} for name in outputs},
        opset_version=17,
        custom_opsets={"com.microsoft": 1},
        dynamo=False,
    )
