"""What a user can choose about a summary."""

from dataclasses import dataclass

from whyso.errors import InputError


@dataclass(frozen=True)
class Settings:
    k: int = 3
    """The most quotes for one opinion."""
    opinions: int = 20
    """The most opinions for one entity."""
    min_support: int = 2
    """The fewest reviews that make an opinion."""
    max_words: int | None = None
    """The most words in an entity's statements and quotes together."""
    seed: int = 0
    """For the sampler that chooses the quotes."""

    def __post_init__(self) -> None:
        for name, least in (("k", 0), ("opinions", 1), ("min_support", 1), ("max_words", 1), ("seed", 0)):
            value = getattr(self, name)
            if not (isinstance(value, int) and value >= least) and (name, value) != ("max_words", None):
                raise InputError(f"{name.replace('_', '-')} must be a whole number of at least {least}, not {value!r}")

    def __str__(self) -> str:
        """The settings that differ from their defaults, and always `k` and `seed`."""
        shown = (
            name for name, value in vars(self).items() if name in ("k", "seed") or value != getattr(Settings, name)
        )
        return "|".join(f"{name.replace('_', '-')}:{getattr(self, name)}" for name in shown)
