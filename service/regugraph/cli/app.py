"""The `regugraph` command: its subcommands, and the one place where an error becomes a message."""

import logging
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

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
)
load = typer.Typer(no_args_is_help=True, help="Put genes, networks, gene sets or studies in.")
app.add_typer(load, name="load")

for parent, name, modules in [
    (load, None, ["load_knowledge", "load_studies"]),
    (
        app,
        None,
        [
            "demo",
            "subtypes",
            "pathways",
            "validate",
            "additions",
            "show",
            "explore",
            "explain",
            "history",
        ],
    ),
    (app, None, ["browse", "publish", "serve"]),
    (app, "db", ["db"]),
]:
    for module in modules:
        try:
            commands = import_module(f"regugraph.cli.{module}").commands
        except ModuleNotFoundError:
            continue
        parent.add_typer(commands, name=name) if name else parent.add_typer(commands)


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
    app(prog_name="regugraph")
