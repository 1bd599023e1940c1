"""How Neo4j Browser draws the graph.

A later rule overrides an earlier one, and Browser appends a colour of its own for any label that
has none. So each label of a PAN node has a colour, and the directions come after the rest.
"""

import re
from pathlib import Path

GRASS = Path(__file__).with_name("regugraph.grass")


def style_rules() -> dict[str, dict[str, str]]:
    """The style sheet's properties, by selector."""
    rules = re.findall(r"^(\S+) \{(.*)\}$", GRASS.read_text(), re.MULTILINE)
    return {name: dict(re.findall(r"([\w-]+): '?([^';]*)'?;", body)) for name, body in rules}
