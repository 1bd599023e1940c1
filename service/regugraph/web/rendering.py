"""The pages' templates, which extend the report's."""

from typing import Any
from urllib.parse import urlencode

import jinja2

from regugraph.views.pages import environment


def url(path: str, /, **query: Any) -> str:
    """Users' names go in the query, where a slash or `..` is text like any other."""
    given = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in query.items()
        if value not in (None, "")
    }
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


_templates = environment(jinja2.PackageLoader("regugraph.web"))
_templates.globals["url"] = url


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(template).render(values)
