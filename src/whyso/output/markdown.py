"""A summary as Markdown."""

import re
from collections.abc import Iterator

from whyso.output import wording
from whyso.types import Summary

# Markup, and what would turn an address into a link.
ACTIVE = re.compile(r"[\\`*_\[\]<>&|~$#@]|:(?=//)|(?<=www)\.")


def lines(summary: Summary) -> Iterator[str]:
    yield f"## {_escaped(wording.title(summary))}"
    yield ""
    yield f"{wording.tally(summary)}. {_escaped(wording.closing(summary))}"
    yield ""
    sources = {review.id: review for review in summary.sources}
    for heading, opinions in wording.sections(summary):
        yield f"### {heading}"
        yield ""
        for opinion in opinions:
            counts = filter(None, [f"{opinion.support:,} of {summary.used:,}", wording.dissent(opinion)])
            yield f"- **{_escaped(opinion.statement)}**: {', '.join(counts)}"
            for quote in opinion.rationales:
                yield f"  - “{_escaped(quote.display)}” ({_escaped(wording.citation(sources[quote.review_id]))})"
        yield ""


def _escaped(text: str) -> str:
    return ACTIVE.sub(r"\\\g<0>", wording.printable(text))
