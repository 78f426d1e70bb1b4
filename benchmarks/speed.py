"""A whole warm summary against one bare encoder pass over the same sentences, and against sumy's LexRank."""

import statistics
import subprocess
import sys
import time

import numpy as np
import onnxruntime
from common import arguments, corpus, table
from huggingface_hub import hf_hub_download
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.summarizers.lex_rank import LexRankSummarizer
from tokenizers import Tokenizer

import whyso
from whyso.analysis.sentences import sentences
from whyso.analysis.tokens import WORD

STOCK = "Xenova/all-MiniLM-L6-v2"
BATCH_TOKENS = 512
LEXRANK_SENTENCES = 3000  # It is quadratic: past this it takes many minutes.
PEAK = """
import sys, whyso
whyso.summarize([r for r in whyso.read_reviews(sys.argv[1]) if r.entity == sys.argv[2]], model=sys.argv[3] or None)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


class BarePass:
    """The stock int8 encoder on every core, in length-sorted batches. Tokenising is left out of its time."""

    def __init__(self, texts):
        tokenizer = Tokenizer.from_file(hf_hub_download(STOCK, "tokenizer.json"))
        tokenizer.no_padding()
        self.session = onnxruntime.InferenceSession(hf_hub_download(STOCK, "onnx/model_quantized.onnx"))
        batches = [[]]
        for ids in sorted((encoding.ids for encoding in tokenizer.encode_batch(texts)), key=len):
            if batches[-1] and (len(batches[-1]) + 1) * len(ids) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append(ids)
        arrays = [np.array([ids + [0] * (len(batch[-1]) - len(ids)) for ids in batch]) for batch in batches]
        self.inputs = [{"input_ids": a, "attention_mask": np.sign(a), "token_type_ids": a * 0} for a in arrays]

    def __call__(self):
        for inputs in self.inputs:
            self.session.run(None, inputs)


class Words:
    """Stands in for sumy's tokenizer, which downloads NLTK's data."""

    @staticmethod
    def to_words(text):
        return [word for word in WORD.findall(text) if word[0].isalnum()]


def lexrank(texts):
    LexRankSummarizer()(ObjectDocumentModel([Paragraph([Sentence(text, Words) for text in texts])]), 10)


def seconds(work):
    time.sleep(0.2)  # Lets the last job's threads stop spinning.
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(args, name, entity, rounds):
    reviews = corpus(args.data, name)[entity]
    texts = [text[a:b] for review in reviews for text in review.fields.values() for a, b in sentences(text)]
    bare, summarizer = BarePass(texts), whyso.Summarizer(args.model)
    times = [(seconds(bare), seconds(lambda: summarizer.summarize(reviews))) for _ in range(rounds + 1)][1:]
    stock, ours = (statistics.median(column) for column in zip(*times, strict=True))
    peer = f"{seconds(lambda: lexrank(texts)) / stock:.1f}×" if len(texts) <= LEXRANK_SENTENCES else "not run"
    path = args.data / "reviews/corpora" / f"{name}.jsonl.gz"
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, path, entity, args.model or ""])) / 1024
    counts = f"{len(reviews):,}", f"{len(texts):,}"
    return (
        f"{name}: {entity}",
        *counts,
        f"{stock:.2f} s",
        f"{ours:.2f} s",
        f"{ours / stock:.2f}×",
        peer,
        f"{peak:.0f} MB",
    )


if __name__ == "__main__":
    args = arguments(__doc__).parse_args()
    product, hotel = (next(iter(corpus(args.data, name))) for name in ("fewsum-amazon", "space-dev"))
    cases = [
        ("fewsum-amazon", product, 15),
        ("space-dev", hotel, 9),
        ("airlines", "British Airways", 2),
        ("app-threads", "Threads", 1),
    ]
    header = ["Entity", "Reviews", "Sentences", "Bare pass", "whyso", "whyso / bare", "LexRank / bare", "Peak memory"]
    table(header, [measure(args, *case) for case in cases])
