"""Static int8 quantization. Scales are fixed at export, so a sentence's output cannot depend on its batch."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

WEIGHT_LIMIT = 63
"""Seven bits: with eight, the int8 kernels of x86 processors without VNNI overflow."""


class _IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, step: Tensor, zero: Tensor, weight: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        rounded = ((x / step).round() + zero).clamp(0, 255) - zero
        return rounded * step @ (weight * scale) + bias

    @staticmethod
    def symbolic(graph: Any, x: Any, step: Any, zero: Any, weight: Any, scale: Any, bias: Any) -> Any:
        rounded = graph.op("QuantizeLinear", x, step, zero)
        centred = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("com.microsoft::MatMulIntegerToFloat", rounded, weight, step, scale, zero, centred, bias)
        return product.setType(x.type().with_sizes([None] * x.type().dim()))


class Int8Linear(nn.Module):
    """A linear layer whose input range was measured on `seen`."""

    def __init__(self, linear: nn.Linear, seen: Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach().T
        # BERT keeps a few channels far larger than the rest. Share that range with the weights (SmoothQuant).
        smooth = weight.abs().amax(1).clamp(min=1e-3) ** 0.2 / seen.abs().amax(0).clamp(min=0.1) ** 0.8
        seen, weight = seen * smooth, weight / smooth[:, None]
        low, high = seen.min().clamp(max=0), seen.max()
        scale = weight.abs().amax(0).clamp(min=1e-8) / WEIGHT_LIMIT
        rounded = _round_with_feedback(weight / scale, seen)
        self.smooth, self.step = nn.Buffer(smooth), nn.Buffer((high - low) / 255)
        self.zero = nn.Buffer((-low / self.step).round().to(torch.uint8))
        self.weight, self.scale = nn.Buffer(rounded.to(torch.int8).contiguous()), nn.Buffer(scale)
        self.bias = nn.Buffer(linear.bias.detach() + seen.mean(0) @ (weight - rounded * scale))

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = _IntegerProduct.apply(x * self.smooth, self.step, self.zero, self.weight, self.scale, self.bias)  # type: ignore[no-untyped-call]
        return out


def _round_with_feedback(weight: Tensor, seen: Tensor) -> Tensor:
    """Round row by row, letting later rows make up for each error as the inputs' correlations allow (GPTQ)."""
    moments = seen.T @ seen
    moments += 0.01 * moments.diag().mean() * torch.eye(len(moments))
    spread = torch.linalg.cholesky(torch.linalg.inv(moments.double()), upper=True).float()
    weight = weight.contiguous().clone()
    for n in range(len(weight)):
        rounded = weight[n].round().clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        weight[n + 1 :].addr_(spread[n, n + 1 :], (rounded - weight[n]) / spread[n, n])
        weight[n] = rounded
    return weight


class Int8Embedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.scale = nn.Buffer(embedding.weight.detach().abs().amax(1, keepdim=True) / 127)
        self.weight = nn.Buffer((embedding.weight.detach() / self.scale).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.weight).float() * nn.functional.embedding(ids, self.scale)


@torch.no_grad()
def quantize_linears(network: nn.Module, exercise: Callable[[], object]) -> None:
    """Replace, in place, each large linear layer that `exercise` runs. The small output layers stay exact."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)
    linears = {name: module for name, module in network.named_modules() if isinstance(module, nn.Linear)}
    # A layer without a bias starts as the identity, whose diagonal leaves no precision for the other weights.
    layers = {name: layer for name, layer in linears.items() if layer.out_features >= 64 and layer.bias is not None}
    hooks = [
        layer.register_forward_pre_hook(lambda module, inputs: seen[module].append(inputs[0].flatten(0, -2)))
        for layer in layers.values()
    ]
    exercise()
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        if layer in seen:
            network.set_submodule(name, Int8Linear(layer, torch.cat(seen.pop(layer))))
