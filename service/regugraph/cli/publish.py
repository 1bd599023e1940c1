"""`regugraph report | export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import regugraph
from regugraph.cli.options import OneAnalysis, Study

commands = typer.Typer()


class FileFormat(StrEnum):
    TSV = "tsv"
    XLSX = "xlsx"
    GRAPHML = "graphml"
    CYTOSCAPE = "cytoscape"
    SVG = "svg"
    PDF = "pdf"
    PNG = "png"


@commands.command()
def report(
    study: Study,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: STUDY-report.html.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite a file that is not a report.")
    ] = False,
) -> None:
    """Write the findings, figures and tables as one HTML file, and print its path."""
    print(regugraph.report(study, output, replace=replace))


@commands.command()
def export(
    study: Study,
    output: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Default: STUDY-export.")
    ] = None,
    formats: Annotated[
        list[FileFormat] | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="Repeat for several. Default: all but pdf and png.",
        ),
    ] = None,
    analysis: OneAnalysis = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite files that have other contents.")
    ] = False,
) -> None:
    """Write the tables, networks and figures as files, and print their paths."""
    files = regugraph.export(study, output, formats=formats, analysis=analysis, replace=replace)
    print(*files["file"], sep="\n")
