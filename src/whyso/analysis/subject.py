"""What the reviewers call the thing that they review: "hotel", "app", "shoes"."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from whyso.analysis.inference import Finding
from whyso.analysis.scheme import ENTITY

POINTED_AT = re.compile(r"\b[Tt]h(is|ese) ([a-z]{3,})\b")
VAGUE = {"one", "ones", "thing", "things", "stuff", "purchase", "stay", "visit", "experience", "location"}
PLURAL_VERBS = {"is": "are", "has": "have", "does": "do"}


@dataclass(frozen=True)
class Subject:
    noun: str | None = None
    plural: bool = False

    def absorb(self, statement: str) -> str:
        """Where the entity is a case, which one sentence alone cannot tell, "case is sturdy" is "@ is sturdy"."""
        subject, _, predicate = statement.partition(" ")
        verb, _, rest = predicate.partition(" ")
        if self.noun and subject.removesuffix("s") == self.noun.removesuffix("s"):
            for singular, plural in PLURAL_VERBS.items():
                if verb in (singular, plural):
                    return f"{ENTITY} {singular} {rest}"
        return statement

    def name(self, words: list[str]) -> list[str]:
        """A statement's words with the noun in place of "@". Where none agrees: "Easy to use", "Runs small"."""
        if words[0] != ENTITY:
            return words
        verb, *rest = words[1:]
        if self.noun and (not self.plural or verb in PLURAL_VERBS):
            return [self.noun, PLURAL_VERBS[verb] if self.plural else verb, *rest]
        return rest if verb == "is" else [verb, *rest]


def find_subject(findings: Mapping[str, list[Finding]]) -> Subject:
    """The noun that the model most often takes for the entity, among those that follow "this" or "these"."""
    named = Counter[str]()
    for sentence, found in findings.items():
        for finding in found:
            if finding.aspect:  # A noun that is as often a part, like an airline's "flight", scores nothing.
                named[sentence[slice(*finding.aspect)].lower()] += 1 if finding.statement.startswith(ENTITY) else -1
    pointed = Counter(match.groups() for sentence in findings for match in POINTED_AT.finditer(sentence))
    scores = {key: count * named[key[1]] for key, count in pointed.items() if key[1] not in VAGUE}
    if not scores or max(scores.values()) < 2:
        return Subject()
    number, noun = max(scores, key=scores.__getitem__)
    return Subject(noun, plural=number == "ese")
