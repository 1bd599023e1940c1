"""`regugraph refit | runs | diff | remove`."""

import sys
from typing import Annotated, Literal

import typer

import regugraph
from regugraph.cli.options import Format, OneAnalysis, Study
from regugraph.cli.output import print_table
from regugraph.cli.terminal import say
from regugraph_messages import RegugraphError

commands = typer.Typer()


@commands.command()
def refit(study: Study, analysis: OneAnalysis = None, format: Format = "table") -> None:
    """Fit a study's analyses again, with their stored settings."""
    print_table(regugraph.refit(study, analysis=analysis), format)


@commands.command()
def runs(
    study: Annotated[str | None, typer.Argument(help="Only this study.")] = None,
    make_current: Annotated[
        str | None, typer.Option(metavar="RUN", help="Go back to this run of the study.")
    ] = None,
    format: Format = "table",
) -> None:
    """List the history of runs, or make an earlier one current."""
    if make_current is None:
        return print_table(regugraph.runs(study), format)
    if study is None:
        raise typer.BadParameter("--make-current needs the run's study.", param_hint="STUDY")
    return print_table(regugraph.make_current(study, make_current), format)


@commands.command()
def diff(
    study: Study,
    old: Annotated[str | None, typer.Argument(help="A run. Default: the one before.")] = None,
    new: Annotated[str | None, typer.Argument(help="A run. Default: the current one.")] = None,
    analysis: OneAnalysis = None,
    format: Format = "table",
) -> None:
    """Compare two runs: the samples that moved, and the results that came or went."""
    print_table(regugraph.diff(study, old, new, analysis=analysis), format)


@commands.command()
def remove(
    what: Annotated[Literal["run", "study", "network", "genesets", "sample"], typer.Argument()],
    name: Annotated[str, typer.Argument(help="Its name, or the run's id.")],
    study: Annotated[str | None, typer.Option(help="The study that has the sample.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    format: Format = "table",
) -> None:
    """Remove a run, study, network, collection or sample, after saying what depends on it."""
    print_table(regugraph.remove(what, name, study=study, dry_run=True), format)
    if not yes:
        print("Remove it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            say("\n")
            raise RegugraphError("Nothing was removed. Answer y, or pass --yes.")
    regugraph.remove(what, name, study=study)
