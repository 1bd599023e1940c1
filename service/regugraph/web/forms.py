"""A task as a form. Its fields are the task's, and what they offer comes from the graph."""

from contextlib import suppress
from dataclasses import dataclass
from inspect import getdoc
from typing import Any

import pandas as pd

import regugraph
from regugraph.web.rendering import render
from regugraph.web.tasks import Task
from regugraph.web.tasks.loads import LoadContrast, LoadStudy
from regugraph_messages import RegugraphError

BLANK = {"": "\N{EN DASH}"}
WIDGETS = {"boolean": "switch", "integer": "integer", "number": "number", "array": "ticks"}


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    hint: str
    widget: str
    choices: dict[str, str]
    values: list[str]
    required: bool
    rare: bool


def form(kind: type[Task], filled: dict[str, list[str]]) -> str:
    """The form, with the values in `filled`. The study is fixed unless the task makes one."""
    makes_study = kind in (LoadStudy, LoadContrast)
    study = None if makes_study else next(iter(filled.get("study", [])), None)
    schema, offers = kind.model_json_schema(), _offers(study)
    controls = []
    for name, field in schema["properties"].items():
        widget, choices = _widget(field, name in kind.file_fields(), offers.get(name))
        if name == "study" and study:
            widget = "hidden"
        controls.append(
            Control(
                name,
                field["title"],
                field.get("description", ""),
                widget,
                choices,
                filled.get(name, []),
                required=name in schema.get("required", ()),
                rare="x-rare" in field,
            )
        )
    about = (getdoc(kind) or "").split("\n\n")
    return render("form.html", task=kind, about=about, study=study, controls=controls)


def _widget(
    field: dict[str, Any], is_file: bool, offered: dict[str, str] | None
) -> tuple[str, dict[str, str]]:
    """How a field of JSON Schema is asked for, and the label of each value that it offers."""
    types = [each for each in field.get("anyOf", [field]) if each["type"] != "null"]
    first, optional = types[0], "anyOf" in field
    default = BLANK if optional else {}
    if is_file:
        return "files" if first["type"] == "array" else "file", {}
    if len(types) > 1:
        return "text", {}
    if values := first.get("enum") or ("const" in first and [first["const"]]):
        return "menu", default | {value: value for value in values}
    if first["type"] == "boolean" and optional:
        return "menu", default | {"true": "yes", "false": "no"}
    if first["type"] == "string" and offered:
        return "menu", BLANK | offered
    return WIDGETS.get(first["type"], "text"), offered or {}


def _offers(study: str | None) -> dict[str, dict[str, str]]:
    """For each field that names something in the graph, what is there."""
    status = regugraph.status()
    status = status[status["study"].isna() | (status["study"] == study)]

    def names(kind: str) -> dict[str, str]:
        return {name: name for name in status.loc[status["kind"] == kind, "name"]}

    offers = {"networks": names("network"), "genesets": names("genesets")}
    if study is None:
        return offers
    groups = _sizes(regugraph.show("samples", study)["group"])
    classes = dict(groups)
    with suppress(RegugraphError):  # it has no subtypes
        classes |= _sizes(regugraph.show("subtypes", study)["subtype"])
    return offers | {
        "groups": groups,
        "case": classes,
        "control": classes | {"rest": "rest (the other patients)"},
        "analysis": names("analysis"),
        "subtypes": names("analysis"),
    }


def _sizes(labels: pd.Series) -> dict[str, str]:
    return {name: f"{name} ({size})" for name, size in labels.value_counts().sort_index().items()}
