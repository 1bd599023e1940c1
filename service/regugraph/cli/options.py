"""Arguments and options that several commands share."""

from typing import Annotated, Literal

import typer

TableFormat = Literal["table", "tsv", "json"]

Format = Annotated[
    TableFormat, typer.Option("--format", help="Only `table` may be cut short or rounded.")
]
Study = Annotated[str, typer.Argument(metavar="STUDY", help="The study's name.")]
Analysis = Annotated[
    str | None, typer.Option(help="The analysis's name. Default: the latest of its kind.")
]
OneAnalysis = Annotated[str | None, typer.Option(help="Only this analysis.")]
RunId = Annotated[str | None, typer.Option("--run", help="A run's id, from `regugraph runs`.")]
Name = Annotated[
    str | None, typer.Option("--name", help="The analysis's name. Default: from what was asked.")
]
Method = Annotated[
    Literal["robust", "published"] | None,
    typer.Option(help="`robust` is the default; `published` is the paper, step for step."),
]
Seed = Annotated[int | None, typer.Option(min=0, help="Seed of the random draws. Default: 0.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what has this name.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Workers. Default: one for each core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the draws on this Dask cluster.")
]
