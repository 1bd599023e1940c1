"""`regugraph show | validate`."""

from typing import Annotated

import typer

import regugraph
from regugraph.cli.options import Analysis, Format, Jobs, OneAnalysis, RunId, Scheduler, Seed, Study
from regugraph.cli.output import print_table

commands = typer.Typer()

WHAT = "subtypes, regulators, clusters, pathways, rules, pan, accuracy... Omit it to list all."


@commands.command()
def show(
    what: Annotated[str | None, typer.Argument(help=WHAT)] = None,
    study: Annotated[str | None, typer.Argument(help="The study's name.")] = None,
    analysis: Analysis = None,
    run: RunId = None,
    sample: Annotated[str | None, typer.Option(help="Of this sample.")] = None,
    group: Annotated[str | None, typer.Option(help="Of this group of the sheet.")] = None,
    subtype: Annotated[str | None, typer.Option(help="Of this subtype.")] = None,
    cluster: Annotated[str | None, typer.Option(help="Of this regulator cluster.")] = None,
    regulator: Annotated[str | None, typer.Option(help="Only this regulator.")] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="rest|control|GROUP",
            help="What a group or subtype is set against. Default: the other patients.",
        ),
    ] = None,
    assay: Annotated[str | None, typer.Option(help="Only this assay.")] = None,
    top: Annotated[int | None, typer.Option(min=1, help="Only this many of the best.")] = None,
    format: Format = "table",
) -> None:
    """Print a table of results."""
    if what is None:
        return print_table(regugraph.tables(), format)
    if study is None:
        raise typer.BadParameter("Name the table and then the study.", param_hint="STUDY")
    table = regugraph.show(
        what,
        study,
        analysis=analysis,
        run=run,
        sample=sample,
        group=group,
        subtype=subtype,
        cluster=cluster,
        regulator=regulator,
        against=against,
        assay=assay,
        top=top,
    )
    return print_table(table, format)


@commands.command()
def validate(
    study: Study,
    analysis: OneAnalysis = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Subsamples, or repeats of the cross-validation.")
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = "table",
) -> None:
    """Resample the subtypes, and cross-validate the pathway classifiers."""
    with regugraph.workers(jobs, scheduler):
        table = regugraph.validate(study, analysis=analysis, repeats=repeats, seed=seed or 0)
    parts = [rows.dropna(axis=1, how="all") for _, rows in table.groupby("analysis", sort=False)]
    for part in parts if format == "table" and parts else [table]:
        print_table(part, format)
