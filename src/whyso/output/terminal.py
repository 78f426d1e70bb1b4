"""A summary as text, for a terminal or a file."""

import textwrap
from collections.abc import Iterator

from whyso.output import wording
from whyso.output.wording import printable
from whyso.types import Summary

BAR_WIDTH = 20
COLOURS = {"praise": "32", "complaint": "31", "request": "36"}
BOLD, DIM = "1", "2"


def lines(summary: Summary, width: int = 100, colour: bool = False) -> Iterator[str]:
    def styled(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour and text else text

    yield f"{styled(printable(wording.title(summary)), BOLD)} · {wording.tally(summary)}"
    yield ""
    sources = {review.id: review for review in summary.sources}
    longest = max((len(opinion.statement) for opinion in summary.opinions), default=0)
    for heading, opinions in wording.sections(summary):
        yield styled(heading, BOLD)
        for opinion in opinions:
            count = f"{opinion.support:>{len(f'{summary.used:,}')},}"
            bar = styled(_bar(opinion.support / summary.used), COLOURS[opinion.kind])
            statement = styled(opinion.statement.ljust(longest), BOLD)
            yield f"  {statement}  {count}  {bar}  {styled(wording.dissent(opinion), DIM)}".rstrip()
            for quote in opinion.rationales:
                cited = printable(wording.citation(sources[quote.review_id]))
                *above, last = textwrap.wrap(
                    f"“{printable(quote.display)}”",
                    width,
                    initial_indent=" " * 4,
                    subsequent_indent=" " * 5,
                    break_on_hyphens=False,
                )
                yield from above
                yield last + ("  " if len(last) + len(cited) + 2 <= width else "\n     ") + styled(cited, DIM)
        yield ""
    yield printable(wording.closing(summary))
    yield ""


def _bar(share: float) -> str:
    """A full bar is every review."""
    whole, eighths = divmod(max(1, round(share * BAR_WIDTH * 8)), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()
