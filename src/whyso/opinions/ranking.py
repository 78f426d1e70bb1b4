"""Which opinions a summary has room for, and in what order (section 4.3)."""

from collections import Counter
from collections.abc import Iterable

from whyso.opinions.clusters import Cluster
from whyso.opinions.statements import VERDICTS
from whyso.settings import Settings
from whyso.types import OVERALL, Opinion

RESERVED = {"praise": 4, "complaint": 3, "request": 7}
"""One place in this many is kept for each kind, so that a minority is heard."""


def most_supported(clusters: list[Cluster], settings: Settings) -> list[Cluster]:
    """The clusters to show, most deserving first: by support, with places kept for each kind."""
    waiting = [cluster for cluster in clusters if len(cluster.supporting) >= settings.min_support]
    waiting.sort(key=lambda cluster: (-len(cluster.supporting), cluster.prototype.statement))
    chosen: list[Cluster] = []
    specific = Counter[str]()
    while waiting and len(chosen) < settings.opinions:
        owed = {kind for kind, every in RESERVED.items() if specific[kind] < (len(chosen) + 2) // every}
        # A verdict on the whole says least, so it takes no kept place, nor one of the first few.
        informative = [n for n, cluster in enumerate(waiting) if cluster.prototype.statement not in VERDICTS]
        preferred = [n for n in informative if waiting[n].prototype.kind in owed] or informative * (len(chosen) < 4)
        chosen.append(waiting.pop(preferred[0] if preferred else 0))
        specific[chosen[-1].prototype.kind] += chosen[-1].prototype.statement not in VERDICTS
    return chosen


def within_length(opinions: Iterable[Opinion], max_words: int | None) -> list[Opinion]:
    """Each opinion in turn, with its quotes, if it still fits."""
    kept, words = [], 0
    for opinion in opinions:
        length = len(" ".join([opinion.statement, *(quote.display for quote in opinion.rationales)]).split())
        if max_words is None or words + length <= max_words:
            kept.append(opinion)
            words += length
    return kept


def ranked(opinions: Iterable[Opinion]) -> tuple[Opinion, ...]:
    """By support, with the verdicts on the whole entity last."""
    return tuple(sorted(opinions, key=lambda opinion: (opinion.topic == OVERALL, -opinion.support, opinion.statement)))
