"""The theme, in a browser, on a small site that has one of everything."""

from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect
from readers import (
    DESK,
    HEAVIEST,
    PHONE,
    axe_faults,
    fetched,
    page_faults,
    switch_theme,
    visit,
    weight,
)
from sites import build, make_site, serve

pytestmark = pytest.mark.long

PAGES = Path(__file__).parent / "pages"
LECTURE = "lectures/01-everything.html"
THEMES = ["light", "dark"]

# For each label of each diagram: its text, its height on the screen, and its contrast with what
# lies behind it. axe cannot judge the last in an SVG.
LABELS = """() => [...document.querySelectorAll(".diagram-box :is(.nodeLabel, span.edgeLabel)")]
  .filter((label) => label.textContent).map((label) => {
    const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
      .map((c, n) => [0.2126, 0.7152, 0.0722][n] * (c / 255) ** 2.2).reduce((a, b) => a + b, 0.05);
    const shape = label.closest(".node")?.querySelector("rect, circle, polygon, path");
    const paper = getComputedStyle(document.body).backgroundColor;
    const style = getComputedStyle(label.querySelector("p") ?? label);
    const ratio = luminance(style.color) / luminance(shape ? getComputedStyle(shape).fill : paper);
    const size = parseFloat(style.fontSize) * label.closest("svg").getScreenCTM().a;
    return { text: label.textContent, size, contrast: Math.max(ratio, 1 / ratio) };
  })"""


FAR = """---
title: Far
---

[Above.]{style="display: block; height: 20000px"}

![A line.](line.png){width=100 height=100}

```{mermaid}
flowchart LR
  a --> b
```
"""


def make(folder):
    written = {
        "index.qmd": "---\ntitle: Home\n---\n\n" + "Welcome.\n\n" * 40 + "## Contents\n",
        "lectures/01-everything.qmd": (PAGES / "everything.qmd").read_text("utf-8"),
        "diagrams.qmd": (PAGES / "diagrams.qmd").read_text("utf-8"),
        "far.qmd": FAR,
    }
    Image.new("RGB", (100, 100)).save(folder / "line.png")
    settings = make_site(folder, written) / "_quarto.yml"
    menu = "left: [{text: Lectures, href: 'index.qmd#contents'}]"
    settings.write_text(settings.read_text("utf-8").replace("left: []", menu), "utf-8")
    return folder


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    site = make(tmp_path_factory.mktemp("site"))
    build(site)
    with serve(site / "_site") as address:
        yield address


@pytest.mark.parametrize("name", [LECTURE, "diagrams.html"])
def test_a_page_serves_every_reader(page, url, name):
    assert page_faults(page, url + name) == []


def test_the_checks_notice_a_bad_page(page, url):
    bad = '<p style="width: 2000px; color: #888; background: #999">Faint</p><img src="no.png">'
    text = page.request.get(url).text().replace("</main>", f"{bad}</main>")
    page.route(url, lambda route: route.fulfill(body=text, content_type="text/html"))
    faults = "\n".join(page_faults(page, url))
    for expected in ["404 for", "image-alt", "second theme: color-contrast", "sideways at 360"]:
        assert expected in faults


@pytest.mark.parametrize("theme", THEMES)
def test_the_sidebar_opens_on_a_phone(page, url, theme):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size(PHONE)
    visit(page, url + LECTURE)
    page.get_by_role("button", name="Toggle sidebar navigation").click()
    expect(page.locator("#quarto-sidebar.show")).to_be_visible()
    assert axe_faults(page) == []


def test_a_phones_menu_closes_after_a_link_to_the_same_page(page, url):
    page.set_viewport_size(PHONE)
    visit(page, url)
    assert page.locator(".navbar").bounding_box()["height"] < 2 * 44
    page.get_by_role("button", name="Toggle navigation").click()
    link = page.locator(".navbar-collapse.show").get_by_role("link", name="Lectures")
    assert link.bounding_box()["height"] >= 44
    link.click()
    expect(page.locator(".navbar-collapse")).to_be_hidden()
    expect(page.get_by_role("heading", name="Contents")).to_be_in_viewport()


def test_the_keyboard_opens_a_callout_and_scrolls_an_equation(page, url):
    page.set_viewport_size(PHONE)
    visit(page, url + LECTURE)
    page.get_by_role("button", name="A hint").press("Enter")
    expect(page.get_by_text("The hidden hint.")).to_be_visible()
    page.locator("#eq-long .math").press("ArrowRight")
    page.wait_for_function("document.querySelector('#eq-long .math').scrollLeft > 0")
    page.set_viewport_size(DESK)
    expect(page.locator(".math[tabindex]")).to_have_count(0)


def test_an_equation_does_not_run_into_its_number(page, url):
    page.set_viewport_size(PHONE)
    visit(page, url + LECTURE)
    *_, last, number = (p.bounding_box() for p in page.locator("#eq-long .katex-html > *").all())
    assert last["x"] + last["width"] < number["x"]


def test_a_comma_stays_with_its_formula_which_can_still_break(page, url):
    visit(page, url + LECTURE)
    faults = page.locator("#comma p").evaluate("""(p) => {
      const formula = p.querySelector(".math"), comma = document.createRange(), faults = [];
      const last = formula.querySelector(".katex-html > :last-child");
      comma.setStart(formula.nextSibling, 0);
      comma.setEnd(formula.nextSibling, 1);
      for (let width = 80; width < 300; width++) {
        p.style.width = `${width}px`;
        const parted = comma.getBoundingClientRect().left < last.getBoundingClientRect().right - 1;
        if (parted || p.scrollWidth > width) faults.push(width);
      }
      return faults;
    }""")
    assert faults == []


def test_diagrams_are_readable_on_a_phone_in_both_themes(page, url):
    page.set_viewport_size(PHONE)
    visit(page, url + "diagrams.html")
    page.get_by_role("button", name="In a callout").click()
    page.get_by_role("tab", name="Second").click()
    for _ in THEMES:
        labels = page.evaluate(LABELS)
        assert {"is fitted by", "Clustering", "has a", "give a"} <= {x["text"] for x in labels}
        assert [x for x in labels if x["size"] < 10.9 or x["contrast"] < 4.5] == []
        switch_theme(page)


def test_a_diagrams_links_are_followed_by_keyboard_in_both_themes(page, url):
    visit(page, url + "diagrams.html")
    for _ in THEMES:
        page.get_by_role("group", name="A map with links").focus()
        page.keyboard.press("Tab")
        link = page.get_by_role("link", name="The first lecture")
        expect(link).to_be_focused()
        expect(link.locator("rect").first).to_have_css("stroke-width", "3px")
        expect(link.locator("p")).to_have_css("text-decoration-line", "underline")
        switch_theme(page)
    link.press("Enter")
    page.wait_for_url(url + LECTURE)


def test_a_diagram_links_neither_a_missing_page_nor_a_script(page, url):
    visit(page, url + "diagrams.html")
    box = page.get_by_role("group", name="A map with links")
    for text in ["Dropped", "Script"]:
        box.get_by_text(text).click()
    assert page.url == url + "diagrams.html"
    assert page.evaluate("window.ran") is None
    expect(box.get_by_role("link")).to_have_count(1)


def test_the_dark_theme_prints_everything_in_dark_ink(page, url):
    page.emulate_media(color_scheme="dark")
    visit(page, url + LECTURE)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 640, "height": 900})  # A4, less its margins
    for text in ["The hidden hint.", "The second tab.", "A margin note", "An axolotl"]:
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.get_by_text("An axolotl")).to_have_css("color", "rgb(32, 36, 43)")
    expect(page.locator("h1.title")).to_be_visible()
    for selector in ["#quarto-header", "#quarto-sidebar", ".page-links"]:
        expect(page.locator(selector)).to_be_hidden()
    folded = page.locator("details.code-fold summary").first
    expect(folded).to_be_visible()
    assert "folded" in folded.evaluate("(e) => getComputedStyle(e, '::after').content")
    cut_off = "(boxes) => boxes.filter((b) => b.scrollWidth > b.clientWidth + 1).map((b) => b.id)"
    assert page.locator("main, main :is(pre, .cell, .math.display)").evaluate_all(cut_off) == []


def test_diagrams_print_in_the_light_theme(page, url):
    page.emulate_media(color_scheme="dark")
    visit(page, url + "diagrams.html")
    ink = "getComputedStyle(document.querySelector('.nodeLabel')).color"
    on_screen = page.evaluate(ink)
    page.evaluate(f"addEventListener('beforeprint', () => window.printed = {ink})")
    page.pdf()
    assert page.evaluate("printed") == "rgb(32, 36, 43)" != on_screen == page.evaluate(ink)


def test_a_lecture_is_light_as_a_host_sends_it(page, url):
    assert weight(page, url + LECTURE).gzipped < HEAVIEST


@pytest.mark.parametrize("size", [DESK, PHONE])
def test_the_usual_icons_need_no_font_and_others_get_it(page, url, size):
    page.set_viewport_size(size)
    visit(page, url + LECTURE)
    assert not fetched(page, "bootstrap-icons.woff")
    with page.expect_request("**/bootstrap-icons.woff*"):
        page.locator("main").evaluate("(main) => (main.innerHTML = `<i class='bi bi-github'></i>`)")


def test_the_fonts_of_formulas_do_not_wait_for_the_script_that_sets_them(page, url):
    visit(page, url)
    assert not fetched(page, "katex")
    held = []
    page.route("**/katex.min.js", lambda route: held.append(route))
    with page.expect_response("**/KaTeX_Math-Italic.woff2"):
        page.goto(url + LECTURE, wait_until="commit")
    page.locator("main .math").first.wait_for()
    held[0].continue_()
    page.wait_for_function("document.documentElement.dataset.features === 'loaded'")
    assert len(fetched(page, "KaTeX_Math-Italic")) == 1


def test_far_figures_and_mermaid_wait_for_the_fonts_and_then_come_unasked(page, url):
    held, asked = [], []
    page.route("**/source-serif-4-latin-wght-normal.woff2", lambda route: held.append(route))
    page.on("request", lambda request: asked.append(request.url))
    with page.expect_response("**/figures.js"), page.expect_response("**/diagrams.js"):
        page.goto(url + "far.html", wait_until="domcontentloaded")
    page.wait_for_timeout(300)
    assert not [address for address in asked if "mermaid" in address or ".png" in address]
    held[0].continue_()
    page.wait_for_function("document.querySelector('main img').naturalWidth > 0")
    page.locator(".diagram-box svg").wait_for()


@pytest.mark.parametrize(("path", "theme"), [("gone", "light"), ("lectures/a/b/c.html", "dark")])
def test_the_404_page_leads_home_from_any_depth(page, url, path, theme):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size(PHONE)
    assert page.goto(url + path).status == 404
    home = page.get_by_role("link", name="home page")
    expect(home).to_have_attribute("href", url)
    assert axe_faults(page) == []
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    home.click()
    expect(page.locator("h1.title")).to_have_text("Home")
    expect(page.locator("body")).to_have_css("background-color", paper)
