"""`regugraph add | predict`."""

from typing import Annotated

import typer

import regugraph
from regugraph.cli.load_studies import Assay, Probes, Samples, Scale
from regugraph.cli.options import Format, OneAnalysis, Study
from regugraph.cli.output import print_table

commands = typer.Typer()

Matrix = Annotated[str, typer.Argument(help="One sample or many, in any format of `load study`.")]


@commands.command()
def add(
    study: Study,
    matrix: Matrix,
    samples: Samples = None,
    probes: Probes = None,
    scale: Scale = None,
    assay: Assay = "expression",
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace samples whose names are in use.")
    ] = False,
    refit: Annotated[bool, typer.Option("--refit", help="Then fit each analysis again.")] = False,
    format: Format = "table",
) -> None:
    """Store new samples and score them. No earlier result moves."""
    table = regugraph.add(
        study,
        matrix,
        samples=samples,
        probes=probes,
        scale=scale,
        assay=assay,
        replace=replace,
        refit=refit,
    )
    print_table(table, format)


@commands.command()
def predict(
    study: Study,
    matrix: Matrix,
    samples: Samples = None,
    probes: Probes = None,
    scale: Scale = None,
    assay: Assay = "expression",
    analysis: OneAnalysis = None,
    format: Format = "table",
) -> None:
    """Score other samples with a study's models, and store nothing."""
    table = regugraph.predict(
        study, matrix, samples=samples, probes=probes, scale=scale, assay=assay, analysis=analysis
    )
    print_table(table, format)
