"""Any file that a user has, as text, rows or a table. Every reader of a format starts here."""

from regugraph_loaders.tables.cells import MISSING, fold, to_numbers
from regugraph_loaders.tables.files import File, checksum, open_bytes, read_lines, stem
from regugraph_loaders.tables.headers import Source, find_column, label, read_table
from regugraph_loaders.tables.rows import Row, read_rows

__all__ = [
    "MISSING",
    "File",
    "Row",
    "Source",
    "checksum",
    "find_column",
    "fold",
    "label",
    "open_bytes",
    "read_lines",
    "read_rows",
    "read_table",
    "stem",
    "to_numbers",
]
