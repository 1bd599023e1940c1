"""`regugraph demo`."""

from typing import Annotated, Literal

import typer

import regugraph
from regugraph.cli.options import Format
from regugraph.cli.output import print_table

commands = typer.Typer()


@commands.command()
def demo(
    cohort: Annotated[
        Literal["colon"] | None,
        typer.Argument(help="`colon` downloads the first paper's cohort. Default: a simulation."),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the demos' data.")] = False,
    format: Format = "table",
) -> None:
    """Run both analyses on a simulated study, or on a public one."""
    run = regugraph.remove_demos if remove else regugraph.demo_colon if cohort else regugraph.demo
    print_table(run(), format)
