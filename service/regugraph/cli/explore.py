"""`regugraph neighbours | query | status`."""

import json
from typing import Annotated, Any

import typer

import regugraph
from regugraph.cli.options import Analysis, Format
from regugraph.cli.output import print_table

commands = typer.Typer()


@commands.command()
def neighbours(
    name: Annotated[str, typer.Argument(help="A gene, complex, family or chemical.")],
    up: Annotated[bool, typer.Option("--up", help="Only towards its regulators.")] = False,
    down: Annotated[bool, typer.Option("--down", help="Only towards its targets.")] = False,
    depth: Annotated[int, typer.Option(min=1, help="How many steps to walk.")] = 1,
    network: Annotated[
        list[str] | None, typer.Option(help="A network to walk; repeat it. Default: all.")
    ] = None,
    study: Annotated[str | None, typer.Option(help="Add each regulator's activity there.")] = None,
    sample: Annotated[str | None, typer.Option(help="The activity in this sample.")] = None,
    analysis: Analysis = None,
    format: Format = "table",
) -> None:
    """List what regulates a gene and what it regulates, with sign and PMIDs."""
    table = regugraph.neighbours(
        name,
        direction="both" if up == down else "up" if up else "down",
        depth=depth,
        networks=network,
        study=study,
        sample=sample,
        analysis=analysis,
    )
    print_table(table, format)


@commands.command()
def query(
    cypher: Annotated[str, typer.Argument(help="The query.")],
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="A value for $K: JSON if it reads as that, else text."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow more than reading.")] = False,
    format: Format = "table",
) -> None:
    """Run your own Cypher. It is read-only unless you pass --write."""
    print_table(regugraph.query(cypher, dict(map(_parameter, param or [])), write=write), format)


@commands.command()
def status(
    study: Annotated[str | None, typer.Argument(help="Only this study.")] = None,
    format: Format = "table",
) -> None:
    """List what the graph holds, and which analyses are due a refit."""
    print_table(regugraph.status(study), format)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise typer.BadParameter(f'"{text}" is not NAME=VALUE.', param_hint="--param")
    try:
        return name, json.loads(value, parse_constant=str)
    except ValueError:
        return name, value
