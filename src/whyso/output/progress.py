"""A progress bar on standard error."""

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY = 1.0
"""Seconds. Shorter work needs no bar."""


class ProgressBar:
    def __init__(self, reviews: int) -> None:
        self._total, self._done, self._began = reviews, 0.0, time.monotonic()
        self._bar: Progress | None = None

    def advance(self, reviews: float) -> None:
        self._done += reviews
        if not sys.stderr.isatty() or time.monotonic() - self._began < DELAY:
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(f"Reading {self._total:,} reviews", total=self._total)
        self._bar.update(self._bar.task_ids[0], completed=self._done)
        self._bar.start()

    def hide(self) -> None:
        """Clear the bar until the next advance, so that results are not printed into it."""
        if self._bar:
            self._bar.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.hide()
