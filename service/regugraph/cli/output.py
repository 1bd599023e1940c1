"""Results, on stdout."""

import sys
from typing import TYPE_CHECKING

from regugraph.cli.options import TableFormat

if TYPE_CHECKING:
    import pandas as pd


def print_table(table: "pd.DataFrame", format: TableFormat = "table") -> None:
    from regugraph.views import text  # it needs pandas, and `--help` must not

    render = {"table": text.as_columns, "tsv": text.as_tsv, "json": text.as_json}[format]
    sys.stdout.write(render(table))
