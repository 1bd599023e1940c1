"""`regugraph explain`."""

from typing import Annotated

import typer

import regugraph
from regugraph.cli import options
from regugraph.cli.output import print_table

commands = typer.Typer()


@commands.command()
def explain(
    study: options.Study,
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A pathway, a rule, a regulator or a sample.")
    ],
    analysis: options.Analysis = None,
    top: Annotated[
        int, typer.Option(min=1, help="Most regulators, rules or samples that one step reaches.")
    ] = 10,
    format: options.Format = "table",
) -> None:
    """Walk the graph from a pathway, a rule, a regulator or a sample."""
    print_table(regugraph.explain(study, name, analysis=analysis, top=top), format)
