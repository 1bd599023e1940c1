"""`regugraph db`: the local Neo4j server."""

from pathlib import Path
from typing import Annotated

import typer

import regugraph
from regugraph.cli.options import Format, Replace
from regugraph.cli.output import print_table

commands = typer.Typer(no_args_is_help=True, help="Start, stop or back up the local Neo4j server.")


@commands.command()
def start(format: Format = "table") -> None:
    """Start the server. Any command that needs it does so too."""
    print_table(regugraph.start_database(), format)


@commands.command()
def stop() -> None:
    """Stop the server. The graph stays on disk."""
    regugraph.stop_database()


@commands.command()
def status(format: Format = "table") -> None:
    """Say whether the server runs, and how to connect to it."""
    print_table(regugraph.database_status(), format)


@commands.command()
def backup(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A file or folder. Default: the home's `backups`."),
    ] = None,
    replace: Replace = False,
) -> None:
    """Save the whole graph to one file, and print its path."""
    print(regugraph.backup(file, replace=replace))


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `db backup`.")],
    discard: Annotated[
        bool, typer.Option("--discard", help="Do not save the present graph first.")
    ] = False,
) -> None:
    """Replace the whole graph with a backup, once that has proved whole."""
    regugraph.restore(file, discard=discard)
