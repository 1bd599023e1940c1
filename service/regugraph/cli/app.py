"""The `regugraph` command: its subcommands, and the one place where an error becomes a message."""

import atexit
import gc
import logging
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from regugraph.cli import (
    additions,
    browse,
    db,
    demo,
    explain,
    explore,
    history,
    load_knowledge,
    load_studies,
    pathways,
    publish,
    serve,
    show,
    subtypes,
)
from regugraph.cli.terminal import Terminal, say
from regugraph_messages import RegugraphError, logger


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        terminal = Terminal()
        logger.addHandler(terminal)
        logger.setLevel(logging.DEBUG)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # `| head` has seen enough, and Typer leaves quietly
        except (RegugraphError, OSError) as error:
            say(str(error))
            raise typer.Exit(1) from None
        finally:
            logger.removeHandler(terminal)
            terminal.close()


app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 110},
)
load = typer.Typer(no_args_is_help=True, help="Put genes, networks, gene sets or studies in.")
load.add_typer(load_knowledge.commands)
load.add_typer(load_studies.commands)

app.add_typer(demo.commands)
app.add_typer(load, name="load")
for module in (subtypes, pathways, show, explain, explore, additions, history):
    app.add_typer(module.commands)
for module in (browse, publish, serve):
    app.add_typer(module.commands)
app.add_typer(db.commands, name="db")


def print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("regugraph"))
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, help="Print the version.")
    ] = False,
) -> None:
    """Active regulators, disease subtypes and pathway activity networks, in Neo4j.

    Start with `regugraph demo`.
    """


def main() -> None:
    # Collecting pandas' and NumPy's objects at exit would take a fifth of a short command.
    atexit.register(gc.freeze)
    app(prog_name="regugraph")
