"""`regugraph subtype`."""

from typing import Annotated, Literal

import typer

import regugraph
from regugraph.cli.options import Format, Method, Name, Seed, Study
from regugraph.cli.output import print_table

commands = typer.Typer()


def _number(text: str | None) -> int | Literal["auto"] | None:
    if text is None:
        return None
    try:
        return "auto" if text.casefold() == "auto" else int(text)
    except ValueError:
        raise typer.BadParameter("Give a whole number, or auto.", param_hint="--k") from None


@commands.command()
def subtype(
    study: Study,
    k: Annotated[
        str | None,
        typer.Option(
            "--k", metavar="N|auto", help="How many subtypes. Default: test for any, and choose."
        ),
    ] = None,
    group: Annotated[
        list[str] | None,
        typer.Option(metavar="G", help="A group to cluster; repeat it. Default: all but controls."),
    ] = None,
    network: Annotated[
        list[str] | None,
        typer.Option(metavar="N", help="A network to use; repeat it. Default: the only one."),
    ] = None,
    method: Method = None,
    by_group: Annotated[
        bool, typer.Option("--by-group", help="Average each diagnosis, and cluster the diagnoses.")
    ] = False,
    regulators_only: Annotated[
        bool, typer.Option("--regulators-only", help="Call regulators, and cluster nothing.")
    ] = False,
    name: Name = None,
    seed: Seed = None,
    format: Format = "table",
) -> None:
    """Call each sample's regulators, and find the patients' subtypes.

    Run again with none of --k, --group, --network and --seed, it repeats the stored settings.
    """
    table = regugraph.subtype(
        study,
        k=_number(k),
        groups=group,
        networks=network,
        method=method,
        by_group=by_group,
        regulators_only=regulators_only,
        name=name,
        seed=seed,
    )
    print_table(table, format)
