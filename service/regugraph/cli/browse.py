"""`regugraph browse`: the graph in Neo4j Browser."""

from pathlib import Path
from typing import Annotated

import typer

import regugraph
from regugraph.cli.options import Analysis

commands = typer.Typer()


@commands.command()
def browse(
    study: Annotated[str | None, typer.Argument(metavar="STUDY", help="The study's name.")] = None,
    analysis: Analysis = None,
    class_: Annotated[
        str | None, typer.Option("--class", help="Whose PAN to draw. Default: the case's.")
    ] = None,
    assay: Annotated[str | None, typer.Option(help="The PAN's assay. Default: expression.")] = None,
    clusters: Annotated[
        bool, typer.Option("--clusters", help="Draw the regulator clusters.")
    ] = False,
    regulator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Draw this regulator's neighbourhood.")
    ] = None,
    open_: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the link as well as print it.")
    ] = True,
    export: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Only write the style and the saved queries here."),
    ] = None,
) -> None:
    """Open Neo4j Browser on a study's pathway activity network (PAN)."""
    import webbrowser

    if export:
        print(*regugraph.export_browser_files(export), sep="\n")
        return
    link = regugraph.browse(
        study, analysis=analysis, class_=class_, assay=assay, clusters=clusters, regulator=regulator
    )
    print(link)
    if open_:
        webbrowser.open(link)
