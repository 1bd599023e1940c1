"""A figure as SVG inside a page, with its hover text and links."""

import re
from itertools import count
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from markupsafe import Markup

from regugraph.views.figures.drawing import Drawing, Hint
from regugraph_messages import printable

PIXELS_AN_INCH = 104
NEEDLESS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")
REFERENCE = re.compile(r"^(?:url\()?#([^)]+)")


def inline(figure: Drawing, name: str = "figure", description: str = "") -> Markup:
    """The figure's markup. Its ids start with `name`, which must be unique in the page."""
    root = fromstring(figure.as_bytes("svg"))
    _simplify(root)
    for group in list(root.iter("g")):
        hints, css_class = figure.hints.get(group.get("id", ""), ([], ""))
        if hints:
            _add_hints(group, hints)
        if css_class:
            group.set("class", css_class)
    _rename_ids(root, name)
    root.attrib = {
        "viewBox": root.attrib["viewBox"],
        "width": f"{figure.get_figwidth() * PIXELS_AN_INCH:.0f}",
        "aria-label": printable(description or name),
        "class": "drawing",
    }
    return Markup(tostring(root, encoding="unicode"))


def _simplify(root: Element) -> None:
    """Drop what a page has no use for: namespaces, metadata, the style sheet and spare digits."""
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        element.tail = None
        if element.tag != "text":
            element.text = None
        if outline := element.get("d"):
            element.set("d", " ".join(NEEDLESS_DIGITS.sub("", outline).split()))
    for parent in [root, *root.iter("defs")]:
        parent[:] = [child for child in parent if child.tag not in ("metadata", "style")]


def _add_hints(group: Element, hints: list[Hint]) -> None:
    """Wrap the group's marks, or with one hint the whole of it, in a titled link."""
    shapes = {shape for definitions in group.iter("defs") for shape in definitions}
    marks = [mark for mark in group.iter() if mark.tag in ("path", "use") and mark not in shapes]
    for mark, hint in zip([group] if len(hints) == 1 else marks, hints, strict=True):
        inner = Element(mark.tag, mark.attrib)
        inner.extend(mark)
        mark.clear()
        mark.tag, mark.attrib = ("a", {"href": hint.link}) if hint.link else ("g", {})
        SubElement(mark, "title").text = "\n".join(map(printable, hint.text.split("\n")))
        mark.append(inner)


def _rename_ids(root: Element, name: str) -> None:
    """Keep the ids that are referred to, under short names that no other figure has."""
    fresh = (f"{name}-{number}" for number in count())
    defined = [shape for definitions in root.iter("defs") for shape in definitions]
    names = {shape.attrib["id"]: next(fresh) for shape in defined if "id" in shape.attrib}
    for element in root.iter():
        if (own := element.attrib.pop("id", None)) in names:
            element.set("id", names[own])
        for key in ("href", "clip-path"):
            value = element.get(key, "")
            if (found := REFERENCE.match(value)) and found[1] in names:
                element.set(key, value.replace(found[1], names[found[1]]))
