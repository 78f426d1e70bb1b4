"""The words that the text and Markdown forms share."""

import re
from collections.abc import Iterator

from whyso.types import Opinion, Review, Summary

SECTIONS = {"praise": "Praise", "complaint": "Complaints", "request": "Requests"}
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return CONTROL.sub(" ", text)


def title(summary: Summary) -> str:
    return summary.entity or "All reviews"


def tally(summary: Summary) -> str:
    counted = f"{summary.used:,} review{'' if summary.used == 1 else 's'}"
    reasons = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in summary.skipped.items())
    return f"{counted} ({summary.read - summary.used:,} skipped: {reasons})" if reasons else counted


def closing(summary: Summary) -> str:
    """What the opinions cover, or why there are none."""
    if summary.opinions:
        return f"These opinions cover {summary.coverage:.0%} of the reviews."
    return {
        "ok": "No opinion is shared by enough reviews.",
        "too_few_reviews": "Too few reviews to summarize.",
        "unsupported_language": "Only English reviews can be summarized.",
        "failed": f"Failed: {summary.error}",
    }[summary.status]


def sections(summary: Summary) -> Iterator[tuple[str, list[Opinion]]]:
    for kind, heading in SECTIONS.items():
        if opinions := [opinion for opinion in summary.opinions if opinion.kind == kind]:
            yield heading, opinions


def dissent(opinion: Opinion) -> str:
    return f"{opinion.opposed:,} disagree{'s' if opinion.opposed == 1 else ''}" if opinion.opposed else ""


def citation(review: Review) -> str:
    return f"#{review.id}" + ("" if review.rating is None else f" ★{review.rating:g}")
