"""Scores whyso's output on the audit set, from the verdicts that a model gave it by labels/AUDIT.md.

Verdicts belong to one exact output. When the output changes, `--sheets DIR` writes what the labeller must read, and
the answers go to labels/audit/verdicts/<name>.txt under the sheet's first line.
"""

import hashlib
import re
from collections import Counter
from pathlib import Path

from common import LABELS, arguments, audit_sets, percent, table

import whyso

TOP = 10
MEASURES = {
    "Top opinions found": ("found", "top"),
    "Counted reviews that support": ("right", "counted"),
    "Supporting reviews counted": ("right", "supporting"),
    "Well formed": ("formed", "opinions"),
    "Repeats": ("repeats", "opinions"),
    "Quotes that support": ("supportive", "quotes"),
    "Quotes with a detail": ("detailed", "quotes"),
}


def letter(index):
    return chr(ord("A") + index % 26) * (1 + index // 26)


def output_lines(summary, reviews):
    number = {review.id: n for n, review in enumerate(reviews, 1)}
    for n, opinion in enumerate(summary.opinions, 1):
        counted = " ".join(map(str, sorted(number[span.review_id] for span in opinion.evidence)))
        yield f"{n}. ({opinion.kind}) {opinion.statement}: counted {counted}"
        yield from (f"    quote: {quote.display}" for quote in opinion.rationales)


def sheet(entry, reviews, output):
    yield f"output {hashlib.sha256(output.encode()).hexdigest()[:12]}"
    yield f"\n# Reviews of a {entry['domain']}: {entry['entity']}"
    yield from (f"[{n}] " + " ".join(" | ".join(review.fields.values()).split()) for n, review in enumerate(reviews, 1))
    yield "\n# Step 1 labels"
    yield from (
        f"{letter(n)}. {o['statement']}: {' '.join(map(str, o['reviews']))}" for n, o in enumerate(entry["opinions"])
    )
    yield f"\n# Output\n{output}"


def tally(entry, summary, verdicts):
    n, matched = Counter(), set()
    for opinion, line in zip(summary.opinions, verdicts, strict=True):
        given = {key: re.findall(r"\w+", value) for key, value in re.findall(r"(\w+)=(.*?)(?= \w+=|$)", line)}
        quotes, right = "".join(given["quotes"]), opinion.support - len(given["wrong"])
        matched |= set(given["matches"])
        n.update(opinions=1, formed=int(given["formed"] == ["y"]), repeats=int(bool(given["repeats"])))
        n.update(counted=opinion.support, right=right, supporting=right + len(given["missed"]))
        n.update(quotes=len(quotes), detailed=quotes.count("d"), supportive=len(quotes) - quotes.count("n"))
    sizes = [len(opinion["reviews"]) for opinion in entry["opinions"]]
    top = [index for index in sorted(range(len(sizes)), key=lambda i: -sizes[i])[:TOP] if sizes[index] >= 3]
    n.update(top=len(top), found=sum(letter(index) in matched for index in top))
    return n


def main():
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--sheets", type=Path, help="write the labeller's sheets here instead of scoring")
    args = parser.parse_args()
    summarizer, domains = whyso.Summarizer(args.model), {}
    for entry, reviews in audit_sets(args.data, args.split):
        summary, name = summarizer.summarize(reviews), f"{entry['name']}.txt"
        lines = list(sheet(entry, reviews, "\n".join(output_lines(summary, reviews))))
        if args.sheets:
            (args.sheets / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
            continue
        judged, *verdicts = (LABELS / "audit/verdicts" / name).read_text(encoding="utf-8").strip().splitlines()
        if judged != lines[0]:
            parser.exit(1, f"The verdicts on {entry['name']} are for another output: label it again with --sheets.\n")
        domains.setdefault(entry["domain"], Counter()).update(tally(entry, summary, verdicts))
    if domains:
        domains["all"] = sum(domains.values(), Counter())
        rows = [
            (name, *(percent(n[part], n[whole]) for part, whole in MEASURES.values())) for name, n in domains.items()
        ]
        table(["Domain", *MEASURES], rows)


if __name__ == "__main__":
    main()
