"""RNEF, the XML that Pathway Studio exports: `node`s, and `control`s that link them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

import pandas as pd
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from regugraph_loaders.knowledge.networks.edges import Network
from regugraph_loaders.knowledge.networks.table import read_edge_table
from regugraph_loaders.tables import File, label, open_bytes
from regugraph_loaders.tables.files import is_workbook
from regugraph_messages import RegugraphError

MAX_NESTING = 32
_COLUMNS = ["regulator", "type a", "target", "type b", "control type", "effect", "pmids"]


def is_xml(path: File) -> bool:
    if is_workbook(path):
        return False
    with open_bytes(path) as content:
        start = content.read(64).replace(b"\0", b"")
    return start.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")


def read_rnef(path: File) -> Network:
    """The Expression and PromoterBinding controls. The file is streamed: exports are large."""
    try:
        rows = list(_edges(path))
    except DefusedXmlException:
        raise RegugraphError(
            f"{label(path)} declares XML entities, which RNEF has no need of. Export it again."
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise RegugraphError(f"{label(path)} is not well-formed XML: {error}.") from None
    if not rows:
        raise RegugraphError(
            f"{label(path)} is XML, but not RNEF with a control from one node to another. "
            "Of XML formats, only Pathway Studio's is read; export others as SIF or a table."
        )
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype=str)
    return read_edge_table(table, label(path))


def _edges(path: File) -> Iterator[tuple[str, ...]]:
    # A local id holds within its own resnet only.
    nodes: dict[str | None, tuple[str, str]] = {}
    controls: list[tuple[list[str | None], list[str | None], tuple[str, str, str]]] = []
    for element in _elements(path):
        if element.tag == "node":
            name = _value(element, "Name") or element.get("urn", "")
            nodes[element.get("local_id")] = name, _value(element, "NodeType")
        elif element.tag == "control":
            facts = _value(element, "ControlType"), _value(element, "Effect"), _pmids(element)
            controls.append((_links(element, "in"), _links(element, "out"), facts))
        else:
            for regulators, targets, facts in controls:
                if unknown := {*regulators, *targets} - nodes.keys():
                    raise RegugraphError(
                        f'{label(path)} links to a node "{unknown.pop()}" that it does not hold. '
                        "Export it again, with its entities."
                    )
                yield from ((*nodes[a], *nodes[b], *facts) for a in regulators for b in targets)
            nodes, controls = {}, []


def _elements(path: File) -> Iterator[Element]:
    """Each finished node, control and resnet, which is then forgotten."""
    parents: list[Element] = []
    with open_bytes(path) as content:
        for event, element in iterparse(content, events=("start", "end")):
            if event == "start":
                parents.append(element)
                if len(parents) > MAX_NESTING:
                    raise RegugraphError(
                        f"{label(path)} nests its XML past the limit of {MAX_NESTING} levels."
                    )
                continue
            parents.pop()
            # Attachments hold a drawing's layout, with tags of the same names.
            drawn = any(parent.tag == "attachments" for parent in parents)
            if element.tag in ("node", "control", "resnet") and not drawn:
                yield element
                if parents:
                    parents[-1].remove(element)


def _values(element: Element, name: str) -> list[str]:
    attributes = element.findall("attr")
    return [each.get("value", "").strip() for each in attributes if each.get("name") == name]


def _value(element: Element, name: str) -> str:
    return next(iter(_values(element, name)), "")


def _links(control: Element, direction: str) -> list[str | None]:
    return [link.get("ref") for link in control.findall("link") if link.get("type") == direction]


def _pmids(control: Element) -> str:
    """From `PMID`, or from `TextRef`, which reads `info:pmid/123#abs:4`."""
    places = (text for text in _values(control, "TextRef") if text.startswith("info:pmid/"))
    cited = (place.removeprefix("info:pmid/").partition("#")[0] for place in places)
    return ";".join([*_values(control, "PMID"), *cited])
