"""The command's options. The work, and its slow imports, wait until a command runs."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from whyso.errors import WhysoError
from whyso.output.progress import ProgressBar
from whyso.output.wording import printable, title
from whyso.output.writing import Format, destination, format_for, rendered
from whyso.settings import Settings
from whyso.version import __version__

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _column(holds: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="COL", help=f"The column with {holds}.")
    return option


def _print_version(asked: bool) -> None:
    if asked:
        print(f"whyso {__version__}")
        raise typer.Exit


@app.callback()
def whyso(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """What customer reviews say, how many say it, and why, in their own words."""


@app.command()
def summarize(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="CSV or JSON Lines, gzipped or not.", readable=False)
    ],
    text: Annotated[list[str] | None, _column("the review's text; may be repeated")] = None,
    title_column: Annotated[
        str | None, typer.Option("--title", metavar="COL", help="The column with its title.")
    ] = None,
    entity: Annotated[str | None, _column("what is reviewed; 'none' for one summary of everything")] = None,
    id: Annotated[str | None, _column("the review's id")] = None,
    rating: Annotated[str | None, _column("its rating")] = None,
    date: Annotated[str | None, _column("its date")] = None,
    k: Annotated[int, typer.Option("-k", help="The most quotes for one opinion.")] = Settings.k,
    opinions: Annotated[int, typer.Option(help="The most opinions for one entity.")] = Settings.opinions,
    min_support: Annotated[int, typer.Option(help="The fewest reviews that make an opinion.")] = Settings.min_support,
    max_words: Annotated[int | None, typer.Option(help="The most words in an entity's statements and quotes.")] = None,
    seed: Annotated[int, typer.Option(help="For the sampler that chooses the quotes.")] = Settings.seed,
    form: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="By default text, or as -o ends.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")] = None,
    evidence: Annotated[bool, typer.Option(help="Keep the sources and every counted span in JSON Lines.")] = True,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A model folder to use instead of the shipped one.")
    ] = None,
) -> None:
    """Print each entity's opinions, with how many reviews hold them and quotes that say why."""
    from whyso.reading.files import read_reviews
    from whyso.summarizer import Summarizer

    form = form or format_for(output)
    reviews = read_reviews(*files, text=text or (), title=title_column, entity=entity, id=id, rating=rating, date=date)
    summarizer = Summarizer(model, k=k, opinions=opinions, min_support=min_support, max_words=max_words, seed=seed)
    failed = False
    with destination(output, files) as out, ProgressBar(len(reviews)) as bar:
        for summary in summarizer.summarize_each(reviews, bar.advance):
            if out.isatty() or summary.error:
                bar.hide()
            print(rendered(summary, form, evidence, out.isatty()), end="", file=out, flush=True)
            if summary.error:
                failed = True
                _complain(f"{title(summary)}: {summary.error}")
    raise typer.Exit(int(failed))


def _complain(message: str) -> None:
    print(f"whyso: {printable(message)}", file=sys.stderr)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="whyso")
    except WhysoError as error:
        _complain(str(error))
        sys.exit(2)
