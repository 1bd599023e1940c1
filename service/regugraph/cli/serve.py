"""`regugraph serve`."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that users reach it by; repeat it."),
    ] = None,
    max_upload: Annotated[
        int, typer.Option(metavar="MIB", min=1, help="The most that one request may upload.")
    ] = 2048,
    max_rows: Annotated[int, typer.Option(min=1, help="The most rows in one answer.")] = 100_000,
    query_timeout: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, max=86_400, help="The longest a query may run.")
    ] = 30,
) -> None:
    """Serve the graph as web pages and as an HTTP API.

    The token is REGUGRAPH_TOKEN, or else one that is made and kept in a file.
    """
    from regugraph.web import app, settings  # FastAPI is slow to import

    limits = settings.Limits(upload_mib=max_upload, rows=max_rows, query_seconds=query_timeout)
    app.serve(host, port, allow_host or [], limits)
