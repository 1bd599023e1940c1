"""The docs' examples run, and their links and lists are whole."""

import re
from pathlib import Path

import pytest

import regugraph

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_examples_and_cypher_recipes_run(graph):
    *examples, with_py2neo = blocks("python.md", "python")
    exec("\n".join(examples + [with_py2neo] * graph.uri.startswith("bolt")), {})
    values = {
        "study": "demo",
        "sample": "T01",
        "analysis": "tumour-vs-healthy",
        "class": "tumour",
        "regulator": regugraph.show("regulators", "demo", subtype="S1")["regulator"][0],
    }
    recipes = blocks("graph.md", "cypher")
    assert len(recipes) >= 6
    for recipe in recipes:
        assert not regugraph.query(recipe, values).empty, recipe


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_command_and_table_is_documented():
    from typer.main import get_command

    from regugraph.cli.app import app

    text = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in get_command(app).commands.items():
        for full in [f"{name} {sub}" for sub in getattr(command, "commands", ())] or [name]:
            assert f"`{full}" in text
    assert [table for table in regugraph.tables()["table"] if f"`{table}`" not in text] == []
