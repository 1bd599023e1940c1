"""`regugraph pathways`."""

from typing import Annotated

import typer

import regugraph
from regugraph.cli import options
from regugraph.cli.output import print_table

commands = typer.Typer()


@commands.command()
def pathways(
    study: options.Study,
    case: Annotated[str, typer.Option(help="A group, or a discovered subtype.")],
    control: Annotated[str, typer.Option(help="The same, or `rest` for the other patients.")],
    genesets: Annotated[
        list[str] | None, typer.Option(help="A collection; repeatable. Default: the only one.")
    ] = None,
    method: options.Method = None,
    name: options.Name = None,
    subtypes: Annotated[
        str | None,
        typer.Option(metavar="ANALYSIS", help="Whose subtypes are meant. Default: the latest."),
    ] = None,
    block: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Permute within it, or `none`. Default: `batch`."),
    ] = None,
    unpaired: Annotated[
        bool | None, typer.Option("--unpaired", help="Permute across patients, not within them.")
    ] = None,
    fdr: Annotated[float | None, typer.Option(help="A set passes below it. Default: 0.05.")] = None,
    permutations: Annotated[int | None, typer.Option(help="Default: 1,000.")] = None,
    min_size: Annotated[
        int | None, typer.Option(help="Fewest measured genes in a set. Default: 15.")
    ] = None,
    max_size: Annotated[
        int | None, typer.Option(help="Most measured genes in a set. Default: 500.")
    ] = None,
    max_pathways: Annotated[
        int | None, typer.Option(help="Most kept from an assay. Default: 40; published: all.")
    ] = None,
    support: Annotated[
        float | None, typer.Option(help="Least share of its class a rule holds for. Default: 0.25.")
    ] = None,
    confidence: Annotated[
        float | None, typer.Option(help="Least confidence of a rule. Default: 0.8.")
    ] = None,
    lift: Annotated[
        float | None, typer.Option(help="A rule's lift must be above it. Default: 1.")
    ] = None,
    top: Annotated[int | None, typer.Option(help="Rules kept a class. Default: 250.")] = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    format: options.Format = "table",
) -> None:
    """Find the pathways, rules and pathway activity networks that tell two classes apart.

    With no setting but the contrast, an analysis that exists is refitted with its stored ones.
    """
    with regugraph.workers(jobs, scheduler):
        table = regugraph.pathways(
            study,
            case=case,
            control=control,
            genesets=genesets,
            method=method,
            name=name,
            subtypes=subtypes,
            block=block,
            unpaired=unpaired,
            fdr=fdr,
            permutations=permutations,
            min_size=min_size,
            max_size=max_size,
            max_pathways=max_pathways,
            support=support,
            confidence=confidence,
            lift=lift,
            top=top,
            seed=seed,
        )
    print_table(table, format)
