"""The multi-task network: one encoder, and heads that read its states."""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from whyso.analysis.scheme import KINDS, QUOTE_GRADES, SPECIFICITY, Style

WIDTH, HEADS, LAYERS = 384, 12, 6
WRITER_WIDTH, WRITER_HEADS = 256, 4
MAX_DISTANCE = 24


class Dropout(nn.Module):
    """Dropout that cuts its masks from one stored stream: on a CPU, drawing them costs a quarter of a step."""

    RATE = 0.1
    _stream = torch.empty(0)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        if len(Dropout._stream) < 2 * x.numel():
            Dropout._stream = F.dropout(torch.ones(8 * x.numel(), dtype=torch.bfloat16), self.RATE)
        start = int(torch.randint(len(Dropout._stream) - x.numel(), ()))
        return x * Dropout._stream[start : start + x.numel()].view(x.shape)


class Layer(nn.Module):
    """A BERT layer."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.attended, self.fed = nn.LayerNorm(WIDTH, eps=1e-12), nn.LayerNorm(WIDTH, eps=1e-12)
        self.drop = Dropout()

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        rows, length = x.shape[:2]
        q, k, v = (part.reshape(rows, length, HEADS, -1) for part in self.qkv(x).split(WIDTH, dim=-1))
        scores = q.transpose(1, 2) @ k.permute(0, 2, 3, 1) * (WIDTH // HEADS) ** -0.5
        weights = (scores if mask is None else scores + mask).softmax(-1)
        context = (weights @ v.transpose(1, 2)).transpose(1, 2).reshape(rows, length, WIDTH)
        x = self.attended(x + self.drop(self.merge(context)))
        out: Tensor = self.fed(x + self.drop(self.down(F.gelu(self.up(x)))))
        return out


class Encoder(nn.Module):
    """MiniLM-L6, with the heads that speak of one position or of the whole text."""

    def __init__(self, pieces: int = 30522) -> None:
        super().__init__()
        self.pieces = nn.Embedding(pieces, WIDTH).requires_grad_(False)
        self.places, self.styles = nn.Embedding(512, WIDTH), nn.Embedding(len(Style), WIDTH)
        self.norm, self.drop = nn.LayerNorm(WIDTH, eps=1e-12), Dropout()
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.tags = nn.Sequential(nn.Linear(WIDTH, 256), nn.GELU(), nn.Linear(256, SPECIFICITY + 1))
        self.memory = nn.Linear(WIDTH, WRITER_WIDTH)
        self.vector = nn.Linear(WIDTH, WIDTH, bias=False)
        nn.init.eye_(self.vector.weight)

    def forward(self, ids: Tensor, style: Tensor, real: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """States, tags, the writer's memory and the text's vector. `real` is false at padding."""
        x = self.drop(self.norm(self.pieces(ids) + self.places.weight[: ids.shape[1]] + self.styles(style)))
        mask = None if real is None else (~real[:, None, None]).bfloat16() * -1e4
        for layer in self.layers:
            x = layer(x, mask)
        mean = x.mean(1) if real is None else (x * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        return x, self.tags(x), self.memory(x), F.normalize(self.vector(mean).float(), dim=-1)

    def load_pretrained(self, path: str) -> None:
        """Start from a Hugging Face BERT checkpoint of the same shape."""
        bert = load_file(path)
        state = {
            "pieces.weight": bert["embeddings.word_embeddings.weight"],
            "places.weight": bert["embeddings.position_embeddings.weight"],
            "styles.weight": bert["embeddings.token_type_embeddings.weight"][:1].repeat(len(Style), 1),
        }
        names = {
            "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
            "merge": ["attention.output.dense"],
            "attended": ["attention.output.LayerNorm"],
            "up": ["intermediate.dense"],
            "down": ["output.dense"],
            "fed": ["output.LayerNorm"],
        }
        for part in ("weight", "bias"):
            state[f"norm.{part}"] = bert[f"embeddings.LayerNorm.{part}"]
            for n in range(LAYERS):
                for ours, theirs in names.items():
                    tensors = [bert[f"encoder.layer.{n}.{name}.{part}"] for name in theirs]
                    state[f"layers.{n}.{ours}.{part}"] = torch.cat(tensors)
        self.load_state_dict(state, strict=False)


class Pairer(nn.Module):
    """Judges (aspect, opinion) pairs: whether they belong together, their kind, and what they mean."""

    def __init__(self) -> None:
        super().__init__()
        self.join, self.distance = nn.Linear(4 * WIDTH, 512), nn.Embedding(2 * MAX_DISTANCE + 2, 512)
        nn.init.normal_(self.distance.weight, std=0.1)
        self.deepen, self.drop = nn.Linear(512, WIDTH), Dropout()
        self.kind, self.grade = nn.Linear(WIDTH, len(KINDS)), nn.Linear(WIDTH, QUOTE_GRADES)
        self.vector, self.start = nn.Linear(3 * WIDTH, WIDTH), nn.Linear(3 * WIDTH, WRITER_WIDTH)

    def forward(self, states: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Kind and quote-grade logits, the alignment vector, and the writer's first state.

        A row of `pairs` is (text, aspect start, aspect end, opinion start, opinion end).
        """
        text, a0, a1, o0, o1 = pairs.unbind(1)
        sums = F.pad(states, (0, 0, 1, 0)).cumsum(1).flatten(0, 1)
        base = text * (states.shape[1] + 1)

        def mean(start: Tensor, end: Tensor) -> Tensor:
            total = sums.index_select(0, base + end) - sums.index_select(0, base + start)
            return total / (end - start).float()[:, None]

        aspect, opinion = mean(a0, a1), mean(o0, o1)
        around = mean(torch.minimum(a0, o0), torch.maximum(a1, o1))
        gap = torch.where(a0 < o0, o0 - a1 + 1, o1 - a0 - 1).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        distance = self.distance(torch.where(a0 * o0 == 0, 2 * MAX_DISTANCE + 1, gap))
        joined = self.join(torch.cat([aspect, opinion, aspect * opinion, around], -1)) + distance
        pair = F.gelu(self.deepen(self.drop(F.gelu(joined))))
        whole = torch.cat([pair, aspect, opinion], -1)
        vector = F.normalize(self.vector(whole), dim=-1)
        return self.kind(pair), self.grade(pair), vector, self.start(whole).tanh()


class Writer(nn.Module):
    """Writes a mention's statement, each word copied from its sentence or taken from a small vocabulary."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.size = words
        self.words, self.roles = nn.Embedding(words, WRITER_WIDTH), nn.Embedding(4, WRITER_WIDTH)
        nn.init.normal_(self.words.weight, std=0.3)
        nn.init.normal_(self.roles.weight, std=0.3)
        self.from_input = nn.Linear(2 * WRITER_WIDTH, 3 * WRITER_WIDTH)
        self.from_state = nn.Linear(WRITER_WIDTH, 3 * WRITER_WIDTH)
        self.query, self.mix = nn.Linear(WRITER_WIDTH, WRITER_WIDTH), nn.Linear(3 * WRITER_WIDTH, WIDTH)
        self.generate, self.point = nn.Linear(WIDTH, words), nn.Linear(WIDTH, WRITER_WIDTH)
        self.drop = Dropout()

    def mark(self, memory: Tensor, pairs: Tensor) -> Tensor:
        """Each pair's sentence, with its aspect and opinion marked."""
        text, a0, a1, o0, o1 = pairs[..., None].unbind(1)
        at = torch.arange(memory.shape[1])
        roles = ((at >= a0) & (at < a1)).long() + 2 * ((at >= o0) & (at < o1)).long()
        marked: Tensor = memory.index_select(0, text[:, 0]) + self.roles(roles)
        return marked

    def forward(
        self, memory: Tensor, sources: Tensor, start: Tensor, state: Tensor, previous: Tensor
    ) -> tuple[Tensor, Tensor]:
        """After each of the `previous` words: probabilities over the vocabulary, then the positions; the last state."""
        copied = (sources[:, None] == previous[..., None]).float()
        read = copied / copied.sum(-1, keepdim=True).clamp(min=1) @ memory
        word = self.words(torch.where(previous < self.size, previous, 1))
        states = []
        for given in self.from_input(self.drop(torch.cat([word, read], -1))).unbind(1):  # A GRU.
            (reset_a, keep_a, new_a), (reset_b, keep_b, new_b) = (
                part.split(WRITER_WIDTH, -1) for part in (given, self.from_state(state))
            )
            new = (new_a + (reset_a + reset_b).sigmoid() * new_b).tanh()
            state = new + (keep_a + keep_b).sigmoid() * (state - new)
            states.append(state)
        steps = torch.stack(states, 1)
        rows, count, width = steps.shape[0], len(states), WRITER_WIDTH // WRITER_HEADS
        hidden = (sources < 0).float()[:, None] * -1e4
        keys = memory.reshape(rows, -1, WRITER_HEADS, width).transpose(1, 2)
        query = self.query(steps).reshape(rows, count, WRITER_HEADS, width).transpose(1, 2)
        weights = (query @ keys.transpose(2, 3) * width**-0.5 + hidden[:, None]).softmax(-1)
        context = (weights @ keys).transpose(1, 2).reshape(rows, count, WRITER_WIDTH)
        out = self.drop(F.gelu(self.mix(torch.cat([steps, context, start[:, None].expand_as(steps)], -1))))
        pointed = self.point(out) @ memory.transpose(1, 2) * width**-0.5 + hidden
        return torch.cat([self.generate(out), pointed], -1).softmax(-1), state


class Aligner(nn.Module):
    """Section 4.4's three-way alignment as matrix products. `whyso.analysis.alignment` applies the result."""

    def __init__(self) -> None:
        super().__init__()
        self.claim, self.counter = nn.Linear(WIDTH, WIDTH, bias=False), nn.Linear(WIDTH, WIDTH, bias=False)
        nn.init.eye_(self.claim.weight)
        nn.init.eye_(self.counter.weight)
        # For Sent-Opinion and Sent-Sent pairs, the (log scale, threshold) of the aligns and the opposes logit.
        self.calibration = nn.Parameter(torch.tensor([[[3.0, 0.75], [3.0, 0.85]], [[2.5, 0.5], [2.5, 0.6]]]))

    def forward(self, x: Tensor, y: Tensor, sent_sent: bool = False) -> Tensor:
        """The logits of (aligns, neutral, opposes) for each x with each y."""
        aligns, opposes = (
            scale.exp() * (x @ F.normalize(side(y), dim=-1).T - threshold)
            for side, (scale, threshold) in zip(
                (self.claim, self.counter), self.calibration[int(sent_sent)], strict=True
            )
        )
        return torch.stack([aligns, torch.zeros_like(aligns), opposes], -1)


class Network(nn.Module):
    def __init__(self, vocabulary: list[str]) -> None:
        super().__init__()
        self.vocabulary = {word: index for index, word in enumerate(vocabulary)}
        self.encoder, self.pairer = Encoder(), Pairer()
        self.writer, self.aligner = Writer(len(vocabulary)), Aligner()

    def restore(self, weights: dict[str, Tensor], vocabulary: list[str]) -> None:
        """Take a checkpoint's weights. Its vocabulary may be another, where labels were added since."""
        shared = [(self.vocabulary[word], n) for n, word in enumerate(vocabulary) if word in self.vocabulary]
        ours, theirs = torch.tensor(shared).unbind(1)
        state = self.state_dict()
        for name, value in weights.items():
            if name.startswith(("writer.words.", "writer.generate.")):
                state[name][ours] = value[theirs]
            else:
                state[name].copy_(value)
