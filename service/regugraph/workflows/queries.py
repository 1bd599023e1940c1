"""`query`: the user's own Cypher."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from regugraph.workflows.connection import connect
from regugraph_cypher.user_queries import run_query


def query(
    cypher: str,
    params: Mapping[str, Any] | None = None,
    *,
    write: bool = False,
    timeout: float | None = None,
    most_rows: int | None = None,
) -> pd.DataFrame:
    """Run Cypher, with `params` for its `$names`. It may only read, unless `write` is set.

    A query that passes `timeout` seconds or `most_rows` rows is an error, never a part answer.
    """
    return run_query(
        connect(), cypher, params or {}, write=write, timeout=timeout, most_rows=most_rows
    )
