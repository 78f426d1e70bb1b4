"""Which written statements may be shown, and how they are spelled."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from whyso.analysis.analyzer import Analysis, Mention
from whyso.analysis.scheme import ENTITY
from whyso.analysis.subject import Subject
from whyso.analysis.tokens import WORD, fold
from whyso.types import OVERALL, Kind

VERDICTS = (f"{ENTITY} is good", f"{ENTITY} is bad")
BROKEN = re.compile(r"'(?:s|re) (?:is|are)\b| [st] | (?:is|are|the|and) ?$")  # "soup's is good", "does t fit", "@ is".
MAX_CANDIDATES = 300
"""Only the most often written statements are weighed, which keeps the work linear in the number of reviews."""


@dataclass(frozen=True)
class Candidate:
    statement: str
    kind: Kind
    written: float
    """How often the writer chose these words, each time counted by its certainty."""


def candidate_statements(analysis: Analysis) -> list[Candidate]:
    """The statements that the writer was sure of at least once, most often written first."""
    authors: dict[str, list[Mention]] = defaultdict(list)
    for mention in analysis.mentions:
        authors[mention.statement].append(mention)
    found = [
        Candidate(
            statement,
            cast(Kind, Counter(m.finding.kind for m in mentions).most_common(1)[0][0]),
            sum(m.finding.certainty for m in mentions),
        )
        for statement, mentions in authors.items()
        if max(m.finding.certainty for m in mentions) >= analysis.model.thresholds.statement and _well_formed(statement)
    ]
    return sorted(found, key=lambda candidate: (-candidate.written, candidate.statement))[:MAX_CANDIDATES]


def _well_formed(statement: str) -> bool:
    words = statement.split()
    return len(set(words)) == len(words) >= 2 and ENTITY not in words[1:] and not BROKEN.search(statement)


def spelled(statement: str, subject: Subject, sentences: Iterable[str]) -> str:
    """The statement as it is shown, with names ("Instagram", "TV") in the case that the `sentences` give them."""
    words = subject.name(statement.split()) + (["overall"] if statement in VERDICTS and not subject.noun else [])
    spellings: dict[str, Counter[str]] = {word: Counter({word: 1}) for word in words}
    for sentence in sentences:
        if not (sentence.isupper() or sentence.istitle()):
            for word in WORD.findall(sentence)[1:]:
                if fold(word) in spellings:
                    spellings[fold(word)][word] += 1
    first, *rest = (spellings[word].most_common(1)[0][0] for word in words)
    return " ".join([first.capitalize() if first.islower() else first, *rest])


def topic(statement: str, subject: Subject, mentions: Sequence[Mention], vocabulary: set[str]) -> str:
    """The statement's subject, or else the aspect that its mentions name most. Singular where reviews have that too."""
    if statement in VERDICTS:
        return OVERALL
    words = statement.split()
    verb = next((n for n, word in enumerate(words) if word in ("is", "are")), 0)
    if words[0] == ENTITY:
        return subject.noun or "general"
    aspects = Counter(fold(m.sentence[slice(*m.finding.aspect)]) for m in mentions if m.finding.aspect)
    named = (aspect for aspect, _ in aspects.most_common() if f" {aspect} " in f" {statement} ")
    name = " ".join(words[:verb]) or next(named, subject.noun or "general")
    return name.removesuffix("s") if name.removesuffix("s") in vocabulary else name
