"""What the report and the web service's pages share: templates, and values as people read them."""

from shlex import quote
from typing import Any

import jinja2
import pandas as pd

from regugraph.views import links
from regugraph.views.text import as_records
from regugraph_messages import counted, listing, printable

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
)


def environment(*loaders: jinja2.BaseLoader) -> jinja2.Environment:
    """Templates that escape all they are given. Those of `loaders` may extend the ones here."""
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*loaders, jinja2.PackageLoader("regugraph.views")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters.update(
        readable=readable, records=as_records, counted=counted, listing=listing, quoted=quote
    )
    found.globals.update(
        anchor=links.anchor,
        sample_link=links.sample_link,
        paper_link=links.paper_link,
    )
    return found


def readable(value: Any) -> str:
    """A value in a sentence or a cell: a few significant digits, and a dash for none."""
    match value:
        case list():
            return ", ".join(map(readable, value))
        case _ if pd.isna(value):
            return "\N{EN DASH}"
        case bool():
            return "yes" if value else "no"
        case float() if abs(value) >= 100 or value.is_integer():
            return f"{value:,.0f}"
        case float():
            return f"{value:.2g}" if abs(value) < 0.1 else f"{value:#.3g}"
    return printable(str(value))
