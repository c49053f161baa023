"""Photographs, SVG, charts and diagrams keep only what they show."""

import io
import json

from handins import (
    Imported,
    page,
    picture,
)
from PIL import Image

from coursekit.posts.sanitizing.charts import clean_chart
from coursekit.posts.sanitizing.diagrams import clean_diagram
from coursekit.posts.sanitizing.svg import clean_svg
from coursekit.posts.storage.post import load

AWAY = "https://example.invalid/MARK"


def test_a_photograph_is_turned_upright_and_loses_its_camera_s_records(text):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Kim's phone"})
    [stored] = text("![](p.jpg)", {"p.jpg": picture(kind="JPEG", exif=exif)}).pictures
    assert b"Kim" not in stored
    assert Image.open(io.BytesIO(stored)).size == (30, 40)


def test_svg_keeps_only_its_drawing():
    source = f"""<!DOCTYPE svg [<!ENTITY e "MARK">]><?xml-stylesheet href="{AWAY}"?>
    <svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" onload="MARK()">
    <script>MARK()</script><h:script xmlns:h="http://www.w3.org/1999/xhtml">MARK()</h:script>
    <foreignObject>MARK</foreignObject><style>@import "{AWAY}";</style><text>&e;</text>
    <a x:href="javascript:MARK()"><set attributeName="href" to="MARK"/><use x:href="#p"/></a>
    <image href="{AWAY}"/><path id="p" d="M0 0" fill="url({AWAY})" clip-path="url(#c)"/></svg>"""
    cleaned, changed = clean_svg(source.encode())
    assert changed and b"MARK" not in cleaned
    assert all(part in cleaned for part in (b'href="#p"', b'd="M0 0"', b"url(#c)"))
    assert clean_svg(cleaned) == (cleaned, False)


def test_an_svg_with_a_prefix_passes_the_check(tmp_path):
    svg = '<n:svg xmlns:n="http://www.w3.org/2000/svg"><n:circle r="1"/></n:svg>'
    post = Imported(tmp_path, {"a.md": page("![](a.svg)"), "a.svg": svg}).post
    post.write(tmp_path / "slug")
    assert len(load(tmp_path / "slug").files) == 1


def test_a_chart_keeps_only_its_data():
    button = {"method": "relayout", "args": [{"images[0].source": AWAY}]}
    layout = {"images": [{"source": AWAY}], "updatemenus": [{"buttons": [button]}]}
    traces = [{"type": "image", "source": AWAY}, {"name": f"<a href='{AWAY}'>x</a><br><unk>"}]
    cleaned = clean_chart({"data": traces, "layout": layout, "config": {"topojsonURL": AWAY}})
    assert "MARK" not in json.dumps(cleaned)
    assert cleaned["data"][1]["name"] == "x<br>&lt;unk&gt;"
    assert clean_chart(cleaned) == cleaned


def test_a_diagram_loses_its_settings_and_actions():
    source = (
        "---\ntitle: Kept\nconfig:\n  themeCSS: MARK\n---\n%%%%{a}%%{init: {'x': 'MARK'}}%%\n"
        f'flowchart LR\n  A["<img src={AWAY}>"] --> B; click A call MARK()\n  click B "{AWAY}"'
    )
    cleaned = clean_diagram(source)
    assert "MARK" not in cleaned and "Kept" in cleaned and "--> B" in cleaned
    assert clean_diagram(cleaned) == cleaned
