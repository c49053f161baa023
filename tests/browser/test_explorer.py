"""Figures with controls, on a page and on a slide, in a real browser."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect
from sites import build, make_site, serve

from coursekit.assets.browser_files import node_modules
from coursekit.project.site import Site

PAGE = """---
title: Figures
format:
  html: default
  revealjs: {width: 1280, height: 720}
---

## Curves

::: {.content-visible unless-format="revealjs"}
<div style="height: 2500px"></div>
:::

```{python}
#| label: fig-curves
#| fig-cap: Curves.
#| fig-alt: A wave through points.
#| echo: false
import numpy as np
from mlcourse.explore import Menu, Pick, Slider, explore
from mlcourse.sketch import Panel, area, bars, image, line, points, rule

rng = np.random.default_rng(0)
x, noise = np.linspace(0, 6, 40), rng.normal(0, 0.3, 40)

def curves(k, wave):
    y = k * wave(x)
    return Panel(
        area(x, y - 1, y + 1, "band", 0), points(x, np.sin(x) + noise, "data", "ink"),
        line(x, y, "fit", 0), line(x, -y, "mirror", 1), rule(y=0, label="zero"),
        line([1, 1, np.nan, 2, 2], [2, 3, np.nan, 2, 3], colour="grey"),
        title=f"<b>Height</b> {k}" + " and a long story" * 4 * (k == 3),
        xlabel="time", ylabel="height",
    )

waves = Menu("Wave", {"sine": np.sin, "cosine": np.cos})
explore(curves, k=Slider("Height", [1, 2, 3], start=2, format="{} m"), wave=waves)
```

## Pixels

```{python}
#| label: fig-pixels
#| fig-cap: Pixels.
#| fig-alt: A picture that is red at the top.
#| echo: false
picture = np.zeros((32, 32, 3))
picture[:16, :, 0] = picture[16:, :, 2] = 1
rows, columns = np.indices((32, 32))

def pixels(at):
    near = np.cos(np.hypot(columns - at[0], rows - at[1]) / 6)
    return [
        Panel(image(picture), title=f"Pixel {at}"),
        Panel(image(near, colours="diverging", label="correlation"), title="Others"),
    ]

explore(pixels, at=Pick("Pixel", range(1, 32, 6), range(1, 32, 6), start=(13, 7)))
```

## Three

```{python}
#| label: fig-three
#| fig-cap: Three panels.
#| fig-alt: Regions, bars and a falling curve.
#| echo: false
up = np.meshgrid(x, x)[1]
cloud = rng.normal(3, 1, (7, 2, 5))
names = ["Adelie", "Chinstrap", "Gentoo", "Emperor"]

def three(cut):
    regions = image(up > cut, (0, 6, 0, 6), (0, 1), "diverging", opacity=0.3)
    dots = [points(*c, hollow=i == 2) for i, c in enumerate(cloud)]
    counts = bars(names, [cut, 2, 3, 1], "train"), bars(names, [2, 1, 4, 2], "test")
    steps = np.geomspace(1, 1e4, 9)
    loss = bars([10, 100], [0.1, 0.01], width=[6, 60]), line(steps, steps**-cut, dash=True)
    return [
        Panel(regions, *dots, equal=True, xlabel="x₁", ylabel="x₂", title="Regions"),
        Panel(*counts, ylabel="count", title="Species"),
        Panel(*loss, xlog=True, ylog=True, xlabel="steps", ylabel="loss"),
    ]

explore(three, cut=Slider("Cut", [1, 2, 3], start=3))
```
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = make_site(tmp_path_factory.mktemp("site"), {"index.qmd": PAGE})
    build(folder)
    return folder


@pytest.fixture(scope="module")
def address(site):
    with serve(site / "_site") as served:
        yield served


def live(page, name):
    figure = page.locator(f"#fig-{name}")
    figure.scroll_into_view_if_needed()
    expect(figure.locator("img")).to_be_hidden()
    return figure


def title(figure):
    return figure.locator("[aria-live]").first


def colour_at(locator, across, down):
    shot = Image.open(io.BytesIO(locator.screenshot())).convert("RGB")
    return shot.getpixel((int(shot.width * across), int(shot.height * down)))


def test_nothing_is_fetched_until_a_figure_is_near(page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address, wait_until="networkidle")
    assert not [url for url in asked if "/plot/" in url or ("_files/" in url and ".json" in url)]
    figure = live(page, "curves")
    expect(figure.get_by_role("img", name="A wave through points.")).to_be_visible()
    page.emulate_media(media="print")
    expect(figure.locator("img")).to_be_visible()
    expect(figure.locator(".explorer")).to_be_hidden()


def test_controls_choose_the_frame_and_nothing_else_moves(page, address):
    page.set_viewport_size({"width": 360, "height": 720})
    page.goto(address)
    figure = live(page, "curves")
    expect(title(figure)).to_have_text("<b>Height</b> 2")
    fit = figure.locator("[data-mark=line] path").first
    axis = figure.locator("[data-mark='y-axis tick label']")
    before = figure.bounding_box()["height"], axis.text_content()
    tall = fit.bounding_box()["height"]

    figure.get_by_label("Height").press("ArrowRight")
    expect(title(figure)).to_contain_text("</b> 3 and a long story")
    expect(figure.get_by_label("Height")).to_have_attribute("aria-valuetext", "3 m")
    assert fit.bounding_box()["height"] == pytest.approx(1.5 * tall, rel=0.08)
    assert (figure.bounding_box()["height"], axis.text_content()) == pytest.approx(before)

    sine = fit.get_attribute("d")
    figure.get_by_role("combobox", name="Wave").select_option("cosine")
    expect(fit).not_to_have_attribute("d", sine)
    broken = figure.locator("[data-mark=line] path").last
    assert broken.get_attribute("d").count("M") == 2


def test_a_tap_or_a_key_picks_the_nearest_pixel(browser, address):
    with browser.new_context(has_touch=True, viewport={"width": 360, "height": 720}) as phone:
        page = phone.new_page()
        page.goto(address)
        figure = live(page, "pixels")
        plot = figure.locator(".sketch-plot").first
        size = plot.bounding_box()
        plot.tap(position={"x": size["width"] * 0.8, "y": size["height"] * 0.06})
        expect(title(figure)).to_have_text("Pixel (25, 1)")
        figure.get_by_label("Pixel, row").press("End")
        expect(title(figure)).to_have_text("Pixel (25, 31)")


def test_row_zero_is_on_top_of_a_picture_and_at_the_foot_of_an_extent(page, address):
    page.goto(address)
    picture = live(page, "pixels").locator(".sketch-plot").first
    assert colour_at(picture, 0.7, 0.1) == (255, 0, 0)
    assert colour_at(picture, 0.7, 0.9) == (0, 0, 255)
    regions = live(page, "three").locator("[data-mark=image] image")
    (red, _, blue), (low_red, _, low_blue) = (colour_at(regions, 0.05, y) for y in (0.05, 0.95))
    assert red > blue and low_red < low_blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_figures_fit_a_phone_and_pass_axe(page, site, address, scheme):
    page.set_viewport_size({"width": 360, "height": 720})
    page.emulate_media(color_scheme=scheme)
    page.goto(address)
    for name in ("curves", "pixels", "three"):
        live(page, name)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.add_script_tag(path=node_modules(Site.holding(site / "index.qmd")) / "axe-core/axe.min.js")
    assert page.evaluate("axe.run('.explorer')")["violations"] == []


def test_the_still_picture_stays_if_the_frames_cannot_be_had(page, address):
    page.route("**/*_files/*.json", lambda route: route.fulfill(status=404))
    page.goto(address)
    with page.expect_console_message(lambda message: "not be made interactive" in message.text):
        page.locator("#fig-curves").scroll_into_view_if_needed()
    expect(page.locator("#fig-curves img")).to_be_visible()
    expect(page.locator(".explorer")).to_have_count(0)


def test_on_a_slide_arrow_keys_stay_with_the_control(page, address):
    page.goto(f"{address}index.slides.html#/curves")
    figure = page.locator("#curves .explorer")
    expect(title(figure)).to_have_text("<b>Height</b> 2")
    assert figure.evaluate("figure => figure.offsetHeight") <= 520
    figure.get_by_label("Height").press("ArrowLeft")
    figure.get_by_role("combobox").press("ArrowRight")
    expect(title(figure)).to_have_text("<b>Height</b> 1")
    assert page.evaluate("Reveal.getCurrentSlide().id") == "curves"


def test_an_exercise_can_draw_what_python_laid_out(page, address):
    from mlcourse._internal.layout import lay_out
    from mlcourse.sketch import Panel, points

    page.goto(address)
    drawings = [lay_out([[Panel(points(range(n), range(n)))]])[0] for n in (5, 3)]
    script = """async (drawings) => {
        const { drawPanels } = await import("./assets/course/sketch.js");
        const box = document.querySelector("h1").appendChild(document.createElement("div"));
        for (const panels of drawings) await drawPanels(box, panels);
    }"""
    page.evaluate(script, drawings)
    expect(page.locator("h1 [data-mark=dot] circle")).to_have_count(3)
