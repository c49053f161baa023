"""What every page owes every reader, as checks on a browser tab."""

import gzip
from functools import cache
from typing import NamedTuple

from sites import ROOT

from coursekit.assets.browser_files import node_modules
from coursekit.project.site import Site

DESK, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
WCAG_21_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# A library, and what a page must have to deserve it.
ON_DEMAND = {"/assets/mermaid/": ".diagram-box", "/assets/plot/": "[data-explorer]"}
HEAVIEST = 800_000  # bytes, for a lecture's gzipped `weight`

SETTLE = """async () => {
  await document.fonts.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  for (const animation of document.getAnimations()) {
    if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
  }
}"""
UNFOLD = """() => {
  for (const details of document.querySelectorAll("main details")) details.open = true;
  for (const box of document.querySelectorAll("main .callout-collapse")) box.classList.add("show");
  for (const pane of document.querySelectorAll("main .tab-pane")) pane.classList.add("active");
}"""
# The innermost elements that stick out, other than those in a box that scrolls or clips.
TOO_WIDE = """() => {
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth <= clientWidth) return null;
  const boxed = (e) => e !== document.body &&
    (getComputedStyle(e).overflowX !== "visible" || boxed(e.parentElement));
  const out = [...document.querySelectorAll("body *")]
    .filter((e) => e.getBoundingClientRect().right > clientWidth + 1 && !boxed(e.parentElement));
  return `${scrollWidth} px, because of ${out.at(-1)?.outerHTML.slice(0, 200)}`;
}"""


@cache
def _axe_source():
    return (node_modules(Site(ROOT)) / "axe-core" / "axe.min.js").read_text("utf-8")


def axe_faults(page, rules=None):
    """The page's violations of WCAG 2.1 AA as it stands, or only those of some rules."""
    page.evaluate(SETTLE)
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe_source())
    only = {"type": "rule", "values": rules} if rules else {"type": "tag", "values": WCAG_21_AA}
    options = {"runOnly": only, "resultTypes": ["violations"], "preload": False}
    violations = page.evaluate("async (o) => (await axe.run(document, o)).violations", options)
    return [
        f"{rule['id']}: {node['html'][:160]} {' '.join(node['failureSummary'].split())[:300]}"
        for rule in violations
        for node in rule["nodes"][:3]
    ]


def visit(page, url):
    """Open a page, and wait for what it loads on demand and for its diagrams."""
    page.goto(url)
    page.wait_for_function("document.documentElement.dataset.features === 'loaded'")
    page.evaluate(SETTLE)


def fetched(page, part):
    """The addresses with `part` in them that the page has fetched."""
    addresses = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    return [address for address in addresses if part in address]


def switch_theme(page):
    """Press the theme's switch, and wait for its style sheet and for the diagrams."""
    paper = "getComputedStyle(document.body).backgroundColor"
    before, drawings = page.evaluate(paper), page.query_selector_all(".diagram-box > svg")
    page.locator(".quarto-color-scheme-toggle").dispatch_event("click")
    page.wait_for_function(f"(before) => {paper} !== before", arg=before)
    page.wait_for_function("(old) => old.every((svg) => !svg.isConnected)", arg=drawings)
    page.evaluate(SETTLE)


def page_faults(page, url):
    """All that is wrong with a page, unfolded: on a desk in both themes, and on a phone."""
    faults = []

    def note_failure(response):
        if response.status >= 400:
            faults.append(f"{response.status} for {response.url}")

    page.on("response", note_failure)
    page.set_viewport_size(DESK)
    visit(page, url)
    page.evaluate(UNFOLD)
    for figure in page.locator("[data-explorer]").all():  # it comes alive as the reader nears it
        figure.scroll_into_view_if_needed()
        figure.locator("input, select").first.wait_for()
    page.evaluate("scrollTo(0, 0)")
    faults += page.locator(".diagram-error, .katex-error").all_text_contents()
    faults += [f"first theme: {fault}" for fault in axe_faults(page)]
    faults += _sideways(page)
    switch_theme(page)
    faults += [f"second theme: {fault}" for fault in axe_faults(page, COLOUR_RULES)]
    page.set_viewport_size(PHONE)
    faults += [f"phone: {fault}" for fault in axe_faults(page)]
    faults += _sideways(page)
    for library, user in ON_DEMAND.items():
        if fetched(page, library) and not page.locator(user).count():
            faults.append(f"loads {library}, and does not use it")
    page.remove_listener("response", note_failure)
    return faults


def _sideways(page):
    cause = page.evaluate(TOO_WIDE)
    return [f"scrolls sideways at {page.viewport_size['width']} px: {cause}"] if cause else []


class Weight(NamedTuple):
    raw: int
    gzipped: int


def weight(page, url):
    """The bytes of all that a first visit fetches, less the figures and what draws them."""
    responses = {}
    page.on("response", lambda response: responses.setdefault(response.url, response))
    visit(page, url)
    page.wait_for_load_state("networkidle")
    left_out = ["_files/", *ON_DEMAND]
    bodies = [
        page.request.get(address).body()
        for address in list(responses)
        if address.startswith("http") and not any(part in address for part in left_out)
    ]
    return Weight(sum(map(len, bodies)), sum(len(gzip.compress(body, 6)) for body in bodies))
