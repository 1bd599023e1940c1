import re
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import regugraph

MARKUP = '<img src=x id="planted">/../&é'


@pytest.fixture
def page(service, chromium):
    """A browser that has signed in. It must see no error, and ask no other host."""
    with chromium.new_page(base_url=service.url) as page:
        page.set_default_timeout(300_000)
        expect.set_options(timeout=300_000)
        page.goto("/")
        page.get_by_label("Token").fill(service.token)
        press(page, "Sign in")
        expect(page.get_by_role("heading", name="Studies")).to_be_visible()
        faults = []
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda it: it.url.startswith(service.url) or faults.append(it.url))
        yield page
        assert faults == []


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def run(page, name, outcome="done"):
    """Send the form, and watch the job's page until it ends."""
    press(page, name)
    state = page.locator(".state").filter(has_text=re.compile("done|failed"))
    assert state.inner_text() == outcome, page.inner_text("main")


def upload_study(page, files, name, control):
    page.get_by_label("Study", exact=True).fill(name)
    page.get_by_label("Matrix").set_input_files(files.matrix)
    page.get_by_label("Sample sheet").set_input_files(files.sheet)
    page.get_by_label("Control group").fill(control)


def test_a_user_goes_from_upload_to_report_through_the_pages_alone(graph, page, files, truth):
    for action, file in [("Load a network", files.network), ("Load gene sets", files.pathways)]:
        follow(page, action)
        page.get_by_label("File").set_input_files(file)
        run(page, action)
        follow(page, "Back to the studies")

    follow(page, "Upload a study")
    upload_study(page, files, "trial", control="normal")
    run(page, "Upload a study", "failed")
    expect(page.get_by_role("alert")).to_contain_text('sheet.csv has no group "normal"')
    follow(page, "Back to the form")
    expect(page.get_by_label("Study", exact=True)).to_have_value("trial")
    upload_study(page, files, "trial", control="healthy")
    run(page, "Upload a study")

    follow(page, "Find subtypes")
    page.get_by_label("Number of subtypes").fill("3")
    page.get_by_label("tumour (29)").check()
    run(page, "Find subtypes")
    expect(page.locator("main")).to_contain_text("S3: 9 patients")

    follow(page, "Go to the study")
    follow(page, "Find pathways")
    page.get_by_label("Case", exact=True).select_option("tumour")
    page.get_by_label("Control", exact=True).select_option("healthy")
    page.get_by_text("More settings").click()
    page.get_by_label("Permutations").fill("200")
    run(page, "Find pathways")
    assert regugraph.runs("trial")["settings"].iloc[-1]["permutations"] == 200

    follow(page, "Read the report")
    driver = truth.drivers["A"][0]
    expect(page.locator("main")).to_contain_text(driver)
    expect(page.locator("main")).to_contain_text(regugraph.show("pathways", "trial")["pathway"][0])
    expect(page.locator("svg.drawing").first).to_be_visible()

    follow(page, "← Back to the study")
    follow(page, "Add samples")
    page.get_by_label("Matrix").set_input_files(files.newcomer)
    run(page, "Add samples")
    expect(page.get_by_role("row").filter(has_text=files.late)).to_contain_text("S3")
    follow(page, "Read the report")
    expect(page.locator("body")).to_contain_text(files.late)

    follow(page, "← Back to the study")
    follow(page, "regulators")
    page.get_by_label("subtype").fill("S1")
    press(page, "Filter")
    best = regugraph.show("regulators", "trial", subtype="S1")["regulator"][0]
    expect(page.locator("tbody td").first).to_have_text(best)
    follow(page, best)
    target = page.locator("svg a text").first
    name = target.text_content()
    assert name in truth.network.query("source == @best")["target"].tolist()
    target.click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("table").first).to_contain_text(best)


def test_names_from_users_files_stay_text(graph, page, files, truth, service):
    regulator, group, first = f"R{MARKUP}", f"G{MARKUP}", truth.sheet["sample"][0]
    rename = {"SIM-R01": regulator, "tumour": group, first: "=1+1"}
    regugraph.load_network(truth.network.replace(rename), name=MARKUP)
    matrix, sheet = truth.expression.rename(columns=rename), truth.sheet.replace(rename)
    regugraph.load_study(MARKUP, matrix, samples=sheet, control="healthy")

    def check(text):
        expect(page.locator("main")).to_contain_text(text)
        assert page.locator("#planted").count() == 0

    page.reload()
    check(MARKUP)
    follow(page, MARKUP)
    follow(page, "Find subtypes")
    check(group)
    page.get_by_label(group).check()
    run(page, "Find subtypes")
    check(group)
    follow(page, "Go to the study")
    with page.expect_download() as saved:
        follow(page, "Save it")
    assert saved.value.suggested_filename == "img-src-x-id-planted-..-é.html"
    follow(page, "Sample sheet")
    check(group)
    with page.expect_download() as saved:
        follow(page, "Download")
    assert "'=1+1" in pd.read_csv(Path(saved.value.path()), sep="\t")["sample"].tolist()
    follow(page, "Network")
    page.get_by_label("Gene or regulator").fill(regulator)
    press(page, "Show")
    expect(page.locator("svg.drawing")).to_be_visible()
    check(regulator)


def test_the_api_docs_work_with_no_other_host(page):
    follow(page, "API")
    page.locator(".opblock-summary-path", has_text="/api/tables").click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text("The sample sheet.")
