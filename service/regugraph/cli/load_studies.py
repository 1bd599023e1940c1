"""`regugraph load study | contrast`."""

from typing import Annotated, Literal

import typer

import regugraph
from regugraph.cli.options import Format, Replace, Study
from regugraph.cli.output import print_table

commands = typer.Typer()

Samples = Annotated[
    str | None, typer.Option(metavar="SHEET", help="The sample sheet, matched by name.")
]
Probes = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="The probes' genes, or a platform to download, as GPL570."),
]
Scale = Annotated[
    Literal["counts", "linear", "log"] | None,
    typer.Option(help="What the values are. Default: told from the values."),
]
Assay = Annotated[Literal["expression", "methylation"], typer.Option(help="What was measured.")]


@commands.command()
def study(
    study: Study,
    matrix: Annotated[
        str | None,
        typer.Argument(help="A file, a folder of counts, or a GEO series to download, as GSE4183."),
    ] = None,
    samples: Samples = None,
    group_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The sheet's column of groups.")
    ] = None,
    control: Annotated[
        str | None, typer.Option(metavar="GROUP", help="The group that the others are set against.")
    ] = None,
    probes: Probes = None,
    platform: Annotated[
        str | None, typer.Option(metavar="GPL", help="The platform to take, of a SOFT file's.")
    ] = None,
    scale: Scale = None,
    collapse: Annotated[
        Literal["max", "mean"] | None,
        typer.Option(
            help="A gene's brightest probe (default for expression), or the mean of its probes "
            "(default for methylation)."
        ),
    ] = None,
    assay: Assay = "expression",
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Load a matrix and its sample sheet as a study, or as a study's second assay."""
    loaded = regugraph.load_study(
        study,
        matrix,
        samples=samples,
        group_column=group_column,
        control=control,
        probes=probes,
        platform=platform,
        scale=scale,
        collapse=collapse,
        assay=assay,
        replace=replace,
    )
    print_table(loaded, format)


@commands.command()
def contrast(
    study: Study,
    file: Annotated[str, typer.Argument(help="A DESeq2, limma or edgeR table, or an RNK file.")],
    probes: Probes = None,
    network: Annotated[
        list[str] | None, typer.Option(help="A network to use. Default: the only one loaded.")
    ] = None,
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Load a ready contrast as a study of one profile, and call its regulators."""
    loaded = regugraph.load_contrast(study, file, probes=probes, networks=network, replace=replace)
    print_table(loaded, format)
