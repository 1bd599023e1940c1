"""`regugraph load genes | network | genesets | alterations`."""

from typing import Annotated, Literal

import typer

import regugraph
from regugraph.cli.options import Format, Replace, Study
from regugraph.cli.output import print_table

commands = typer.Typer()

Name = Annotated[str | None, typer.Option(help="Its name in the graph. Default: the file's.")]


@commands.command()
def genes(
    file: Annotated[str, typer.Argument(help="A gene table, or `hgnc` to download that.")],
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Load the gene table that maps old symbols, Entrez and Ensembl ids. Load it first."""
    print_table(regugraph.load_genes(file, replace=replace), format)


@commands.command()
def network(
    file: Annotated[str, typer.Argument(help="A file, or `collectri` or `trrust` to download.")],
    name: Name = None,
    relation: Annotated[
        Literal["expression", "promoter-binding"] | None,
        typer.Option(help="The type of its edges. Default: the file's own, else expression."),
    ] = None,
    confidence: Annotated[
        str | None,
        typer.Option(metavar="LEVELS", help="DoRothEA's levels to keep, as ABC. Default: all."),
    ] = None,
    tf: Annotated[
        bool | None,
        typer.Option(
            "--tf/--no-tf",
            help="Whether its regulators are transcription factors. Default: if it is known to.",
        ),
    ] = None,
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Load a network of regulators and their targets, or FamPlex's families and complexes."""
    loaded = regugraph.load_network(
        file, name=name, relation=relation, confidence=confidence, tf=tf, replace=replace
    )
    print_table(loaded, format)


@commands.command()
def genesets(
    file: Annotated[
        str, typer.Argument(help="A file, or `reactome`, `msigdb` or `hallmark` to download.")
    ],
    name: Name = None,
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Load a collection of gene sets: GMT, GMX, or a table of set and gene."""
    print_table(regugraph.load_genesets(file, name=name, replace=replace), format)


@commands.command()
def alterations(
    study: Study,
    files: Annotated[
        list[str],
        typer.Argument(help="cBioPortal's mutation, copy-number and panel files, or their folder."),
    ],
    reference: Annotated[
        bool, typer.Option("--reference", help="They are another cohort's, not the study's.")
    ] = False,
    whole_exome: Annotated[
        bool, typer.Option("--whole-exome", help="Samples on no panel had every gene sequenced.")
    ] = False,
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Load mutations and copy numbers, which `show` then puts beside each regulator."""
    loaded = regugraph.load_alterations(
        study, *files, reference=reference, whole_exome=whole_exome, replace=replace
    )
    print_table(loaded, format)
