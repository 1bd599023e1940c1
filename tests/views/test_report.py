"""The report of a study that has every analysis, in a real browser."""

import pytest
from playwright.sync_api import expect

import regugraph
from regugraph.views import report as reports

# Labels that leave their figure, and pairs of labels that cover each other.
MISPLACED = """figure => {
  const frame = figure.getBoundingClientRect(), faults = [];
  const labels = [...figure.querySelectorAll('text')].filter(text => text.textContent.trim())
    .map(text => [text.textContent, text.getBoundingClientRect()]);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  labels.forEach(([name, box], n) => {
    if (shared(box, frame, 'left', 'right') < box.width - 2
        || shared(box, frame, 'top', 'bottom') < box.height - 2) faults.push(name);
    for (const [other, its] of labels.slice(0, n))
      if (shared(box, its, 'left', 'right') > 1 && shared(box, its, 'top', 'bottom') > 3)
        faults.push(`${name} on ${other}`);
  });
  return faults;
}"""


@pytest.fixture(scope="module")
def report(study, tmp_path_factory):
    regugraph.validate(study, repeats=1)
    return regugraph.report(study, tmp_path_factory.mktemp("report"))


@pytest.fixture
def page(chromium, report):
    """The open report. It must log no error, and ask for nothing but itself."""
    page, faults, requests = chromium.new_page(offline=True), [], []
    page.set_default_timeout(120_000)
    page.on("console", lambda line: faults.append(line.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert faults == []
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]


def test_it_opens_on_the_findings_and_has_every_figure(page, names):
    expect(page.locator("h1")).to_have_text(names.study)
    expect(page.locator("h2").first).to_have_text("Findings")
    labels = page.locator("svg.drawing").evaluate_all("all => all.map(svg => svg.ariaLabel)")
    of_subtypes = "cluster-activities subtype-regulators group-regulators discriminating-subtypes"
    each_assay = "pathways pathway-activities pathway-sets pan accuracy "
    expected = f"{of_subtypes} stability survival {each_assay * 2} methylation"
    assert [label.split()[0] for label in labels] == expected.split()


def test_the_findings_have_the_numbers_of_the_tables(page, study):
    findings = " ".join(page.locator(".findings").all_inner_texts())
    accuracy = regugraph.show("accuracy", study, assay="expression")
    sets = accuracy["accuracy"][accuracy["markers"] == "pathway-sets"].mean()
    passed = (regugraph.show("enrichment", study, assay="expression")["q"] < 0.05).sum()
    leader = regugraph.show("regulators", study, subtype="S2")["regulator"][0]
    assert "no evidence that subtypes exist" in findings
    assert f"S2: 10 patients; most activated: {leader}," in findings
    assert "Survival differs between the subtypes" in findings
    assert f"{passed} of 40 gene sets differ" in findings
    assert f"classify {sets:.0%} of held-out samples correctly in expression" in findings
    expect(page.locator(".findings .caution").first).to_contain_text('follow "batch"')
    expect(page.locator("svg text", has_text="Batch")).to_have_count(2)  # the bar and its key


def test_no_label_is_clipped_or_covers_another(page):
    assert page.locator("svg.drawing").evaluate_all(f"all => all.flatMap({MISPLACED})") == []


def test_names_stay_text_and_the_sheet_stays_private(page, report, names):
    assert page.locator("script, #planted, h1 b").count() == 0
    drawn = page.locator("svg text").all_text_contents()
    assert names.case in drawn and names.control in drawn
    assert names.pathway in page.locator("svg title").all_text_contents()
    assert "Private" not in report.read_text(encoding="utf-8")


def test_ids_are_unique_and_every_link_within_the_page_leads_somewhere(page):
    ids = page.locator("[id]").evaluate_all("all => all.map(one => one.id)")
    links = page.locator("[href^='#']").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links} <= set(ids)


def test_a_column_of_the_heatmap_leads_to_its_samples_page(page, study, names):
    expect(page.locator(".sample:visible")).to_have_count(0)
    page.locator(".columns-of-samples").first.locator("a", has_text="<img").click()
    [subtype] = regugraph.show("subtypes", study, sample=names.sample)["subtype"]
    best = regugraph.show("regulators", study, sample=names.sample)["regulator"][0]
    for text in (names.sample, f"subtype {subtype}", best, "in-sample"):
        expect(page.locator(".sample:visible")).to_contain_text(text)


def test_the_switch_leaves_the_edges_of_one_class_only(page, study):
    edges = regugraph.show("pan", study, assay="expression")
    figure = page.locator("figure", has=page.locator(".switch")).first
    drawn = figure.locator(".edges path")
    shown = "all => all.filter(e => getComputedStyle(e.closest('.edges')).display != 'none').length"
    assert drawn.evaluate_all(shown) == len(edges)
    figure.get_by_role("checkbox").check()
    assert drawn.evaluate_all(shown) == edges["exclusive"].sum()
    assert 0 < edges["exclusive"].sum() < len(edges)


def test_only_a_report_is_overwritten_without_being_told(study, report, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(reports, "render_report", lambda _: report.read_text(encoding="utf-8"))
    (thesis := tmp_path / "thesis.html").write_text("three years of work")

    refused = cli("report", study, "--output", thesis)
    assert refused.exit_code == 1 and "--replace" in refused.stderr
    assert thesis.read_text() == "three years of work"

    assert cli("report", study, "--output", thesis, "--replace").stdout == f"{thesis}\n"
    assert cli("report", study, "--output", thesis).exit_code == 0
    assert thesis.read_bytes() == report.read_bytes()
    assert list(tmp_path.iterdir()) == [thesis]


def test_an_unknown_study_leaves_no_file(study, cli, tmp_path):
    result = cli("report", "nothing", "--output", tmp_path / "new" / "report.html")
    assert result.exit_code == 1 and 'no study "nothing"' in result.stderr
    assert list(tmp_path.iterdir()) == []
