"""Chooses a format and a destination."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TextIO

from whyso.errors import InputError
from whyso.output import markdown, terminal
from whyso.types import Summary

# JSON leaves these as they are, but terminals obey them and some readers end a line at them.
UNSAFE_IN_JSON = re.compile(r"[\x7f-\x9f\u2028\u2029]")


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSONL = "jsonl"


EXTENSIONS = {".txt": Format.TEXT, ".md": Format.MARKDOWN, ".markdown": Format.MARKDOWN, ".jsonl": Format.JSONL}


def format_for(path: Path | None) -> Format:
    if path and path.suffix.lower() not in EXTENSIONS:
        raise InputError(
            f"{path}: cannot tell the format from this name; end it in .txt, .md or .jsonl, or give --format"
        )
    return EXTENSIONS[path.suffix.lower()] if path else Format.TEXT


def rendered(summary: Summary, form: Format, evidence: bool = True, on_terminal: bool = False) -> str:
    if form == Format.JSONL:
        record = json.dumps(summary.to_dict(evidence), ensure_ascii=False)
        return UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", record) + "\n"
    if form == Format.MARKDOWN:
        lines = markdown.lines(summary)
    elif on_terminal:
        width = max(40, min(120, shutil.get_terminal_size().columns))
        lines = terminal.lines(summary, width, colour=not os.environ.get("NO_COLOR"))
    else:
        lines = terminal.lines(summary)
    return "\n".join(lines) + "\n"


@contextmanager
def destination(path: Path | None, inputs: Sequence[Path]) -> Iterator[TextIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None:
        yield sys.stdout
        return
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path}: is also an input, and would be overwritten")
    device = path.exists() and not path.is_file()  # /dev/null or a pipe must not be replaced by a file.
    partial = path if device else path.resolve().with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            yield file
        if not device:
            partial.replace(path.resolve())
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        if not device and partial.exists():
            partial.unlink()
