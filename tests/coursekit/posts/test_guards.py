"""Nothing in a post runs, reads outside it or reaches another host, however it came."""

import json
import tempfile
from pathlib import Path

import pytest
from handins import PLOTLY, Imported, code, display, notebook, page, picture, stream, write
from hypothesis import given
from hypothesis import strategies as st

from coursekit.errors import CourseError
from coursekit.posts import sanitize
from coursekit.posts.charts import clean_chart
from coursekit.posts.diagrams import clean_diagram
from coursekit.posts.store import load
from coursekit.posts.svg import clean_svg

AWAY = "https://example.invalid/MARK"
LIVE = [
    "<script>MARK()</script>",
    "<ScRiPt src=MARK></script>",
    "<img src=a.png onerror=MARK()>",
    "[x](javascript:MARK())",
    '<a href=" jAva&#9;script:MARK()">x</a>',
    "[x](data:text/html,MARK)",
    "[x]{onclick='MARK()'}",
    "::: {#quarto-header .navbar .fixed-top style='position:fixed' data-explorer=MARK}\nx\n:::",
    "```{=html}\n<iframe srcdoc='<script>MARK()</script>'></iframe>\n```",
    "`<svg onload=MARK()></svg>`{=html}",
    f"<style>body {{ background: url({AWAY}) }}</style>",
    f"<p style='background:url({AWAY})'>x</p>",
    f"<meta http-equiv=refresh content='0;url={AWAY}'><base href={AWAY}><link href={AWAY}>",
    f"<form action={AWAY}><input name=x formaction={AWAY}></form>",
    f"<img srcset={AWAY}>",
    "<math><mtext><table><mglyph><style><img src=x onerror=MARK()></style>",
    "<noscript><p title='</noscript><img src=x onerror=MARK()>'>",
    "<b onclick=MARK()>&#27;&#x01;&#xFFFE;&#0000008</b>&#12;",
    "<!--><script>MARK()</script>-->",
    "</article></main><div data-chart='../MARK.json'></div>",
]
BITS = [
    *("\n", "\n\n", " ", "    ", "word", "é", "\x00", "\ud800", "\r", "&", "<", ">", "\\", "\t"),
    *("$", "$$", "`", "```", "```mermaid\n", "```{python}\n", "#| label: fig-a\n", "%%{", "---"),
    *("# ", "- ", "> ", ":::", "::: {.callout-note}\n", "::: {#fig-a}\n", "|", "[", "](", ")", "!"),
    *("<div>", "</div>", "<table>", "<td>", "<pre>", "<a href=#x>", "<p>", "<svg>", "<!--", "<h1>"),
    *("@fig-a", "[^1]", "{{< ", " >}}", r"\begin{align}", "/home/", "a.png", "<pre class=diagram>"),
]
soup = st.lists(st.sampled_from(BITS + LIVE), max_size=25).map("".join)


def assert_inert(post):
    """By a stricter and simpler rule than the sanitizer's own."""
    for element in list(post.body.iter())[1:]:
        assert element.tag not in (
            "script",
            "style",
            "iframe",
            "form",
            "meta",
            "svg",
            "link",
            "base",
        )
        for name, value in element.items():
            assert not name.startswith("on")
            if name in ("src", "data-chart"):
                assert value in post.post.files
            elif name == "href":
                assert value.startswith(("#p--", "https://")) or value in post.post.files
            elif name == "id":
                assert value.startswith("p--")
            elif name not in ("alt", "title"):
                assert not any(word in value for word in ("MARK", "fixed", "navbar"))
    assert not any(b"MARK" in data for data in post.post.files.values())


@pytest.mark.parametrize("markup", LIVE)
def test_script_is_taken_from_prose_and_from_outputs(tmp_path, markup):
    outputs = [display({kind: markup}) for kind in ("text/html", "text/markdown", "text/plain")]
    text = notebook("Before", markup, code(markup, *outputs), "After")
    post = Imported(tmp_path, {"a.ipynb": text, "a.png": picture()})
    assert_inert(post)
    assert post.text.startswith("Before") and post.text.endswith("After")


@given(soup, soup, soup)
def test_any_notebook_gives_an_inert_post_that_passes_the_check(markdown, html, log):
    cell = code(log, display({"text/html": html}), stream(log))
    text = notebook("# T\nFirst", markdown, cell, code("", stream("Last")))
    with tempfile.TemporaryDirectory() as folder:
        post = Imported(Path(folder), {"a.ipynb": text, "a.png": picture()})
        assert_inert(post)
        assert "First" in post.text
        post.post.write(Path(folder, "slug"))
        assert load(Path(folder, "slug")) == post.post


junk = st.recursive(
    st.none() | st.integers() | st.text("ab", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name"), inner),
    max_leaves=3,
)


@given(st.data())
def test_a_notebook_with_any_one_part_damaged_is_read_or_refused(data):
    figure = {PLOTLY: {"data": [{"x": [1]}], "layout": {}}}
    outputs = stream("x"), display(figure), display({"image/png": "AA"})
    parent = tree = json.loads(notebook("Text", code("f()", *outputs, tags=["a"]), title="T"))
    while True:
        key = data.draw(
            st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent))))
        )
        if not (
            isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 4))
        ):
            break
        parent = parent[key]
    parent[key] = data.draw(junk)
    with tempfile.TemporaryDirectory() as folder:
        try:
            assert_inert(Imported(Path(folder), {"a.ipynb": json.dumps(tree)}))
        except CourseError as error:
            assert "damaged" in str(error) or "empty" in str(error)


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("{{< include ../secret.md >}} {{< include OUT/secret.md >}} {{< include .env >}}", ""),
        ("{{< include link.md >}} ![](link.png) ![](linked/secret.png)", "image: link.png"),
        ("![](../secret.png) ![](OUT/secret.png) <img src='file://OUT/secret.png'>", ""),
        ("![](%2e%2e/secret.png) ![](..\\secret.png) [x](.env) ![](.env)", "image: ../secret.png"),
        (
            "{{< env POST_SECRET >}} {{< embed ../secret.md >}}",
            "subtitle: '{{< env POST_SECRET >}}'",
        ),
        ("\\input{OUT/secret.md}\n\n\\usepackage{OUT/secret}\n\n$\\x$", ""),
        ("[@k]", "bibliography: [../secret.bib, OUT/secret.bib]\ncsl: ../secret.md\nnocite: '@*'"),
        ("```{.python include=../secret.md}\n```", "include-in-header: ../secret.md"),
    ],
)
def test_a_post_reads_nothing_outside_itself(tmp_path, monkeypatch, text, more):
    monkeypatch.setenv("POST_SECRET", "PRIVATE")
    secrets = {"secret.md": "PRIVATE", "secret.png": picture(), "post/.env": "PRIVATE"}
    secrets |= {"secret.bib": "@book{k, title={PRIVATE}}", "secret.sty": r"\def\x{PRIVATE}"}
    write(tmp_path, secrets)
    for name, target in {"link.md": "secret.md", "link.png": "secret.png", "linked": "."}.items():
        (tmp_path / "post" / name).symlink_to(tmp_path / target)
    source = page(f"Words.\n\n{text}", more=more).replace("OUT", str(tmp_path))
    post = Imported(tmp_path / "post", {"a.qmd": source})
    assert "PRIVATE" not in repr(post.post) and not post.post.files


def test_settings_that_would_act_are_named_and_dropped(tmp_path):
    post = Imported(tmp_path, {"a.qmd": page(more="filters: [x.lua]\naliases: [/index.html]")})
    assert "aliases, filters" in post.notes
    assert post.post.body == Imported(tmp_path, {"a.qmd": page()}).post.body


def test_no_part_of_a_post_keeps_an_account_s_name(tmp_path):
    path = "C:\\Users\\kim_q_\\a.csv"
    error = {"output_type": "error", "traceback": ["\x1b[32m/home/\x1b[1mkim\x1b[0m/a.py"]}
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text>{path}</text></svg>'
    forms = [{"text/html": f"<b title='{path}'>{path}</b>"}, {"image/svg+xml": svg}]
    forms.append({PLOTLY: {"data": [{"name": path}]}})
    cell = code(f"open({path!r})", error, *map(display, forms))
    post = Imported(tmp_path, {"a.ipynb": notebook(page(f"## {path}", title=path), cell)})
    assert "kim" not in repr(post.post) and len(post.post.files) == 2


RANDOM, HEX = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6", "0123456789abcdef" * 3  # made up


@pytest.mark.parametrize(
    "secret",
    [
        *(f"{prefix}{RANDOM}" for prefix in ("hf_", "ghp_", "sk-", "sk-proj-", "sk-ant-api03-")),
        *(f"{prefix}{RANDOM}" for prefix in ("AIza", "glpat-", "xoxb-1", "KGAT_", "API_KEY = '")),
        "AKIA" + RANDOM[:16].upper(),
        f'{{"username": "kim", "key": "{HEX[:32]}"}}',
        f"wandb.login(key='{HEX[:40]}')",
        f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{RANDOM * 2}",
    ],
    ids=lambda secret: secret[:9],
)
def test_a_post_with_an_access_token_is_refused(tmp_path, secret):
    with pytest.raises(CourseError, match="in cell 3") as refusal:
        Imported(tmp_path, {"a.ipynb": notebook("# T", code("x"), code(f"# key\n{secret}"))})
    assert secret[-12:] not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.ipynb", notebook("# T", code("x", stream("KEY"))), "the output of cell 2"),
        ("a.ipynb", notebook(code("", display({PLOTLY: {"data": [{"name": "KEY"}]}}))), "cell 1"),
        ("a.ipynb", notebook("# T", "[data](https://example.org/?token=KEY)"), "cell 2"),
        ("a.qmd", page("Words.\n\n```{python}\nlogin('KEY')\n```"), "line 11"),
        ("a.qmd", page(title="KEY"), "line 2"),
    ],
)
def test_the_refusal_says_where_the_token_is(tmp_path, name, text, place):
    with pytest.raises(CourseError, match=place):
        Imported(tmp_path, {name: text.replace("KEY", f"hf_{RANDOM}")})


def test_placeholders_digests_and_unpublished_cells_are_not_tokens(tmp_path):
    harmless = f"hf_{'x' * 34} sk-learn hf_hub_download sha256={HEX} risk-{RANDOM} key='{HEX}'"
    hidden = code(f"#| include: false\nlogin('hf_{RANDOM}')")
    post = Imported(tmp_path, {"a.ipynb": notebook(code(harmless), hidden)})
    assert post.text == harmless


def test_a_picture_on_another_site_becomes_a_link(tmp_path):
    post = Imported(tmp_path, {"a.md": page(f"![A cat]({AWAY}.png) ![](//example.invalid/b.png)")})
    assert not post.pictures and post.texts("//a")[0] == "Picture: A cat"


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


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    chart = display({PLOTLY: {"data": [{"x": [1]}]}})
    text = notebook(page("![](a.png) ![](b.svg)\n\n```mermaid\ngraph LR\nA\n```"), code("", chart))
    files = {"a.ipynb": text, "a.png": picture(), "b.svg": "<svg><circle r='1'/></svg>"}
    return Imported(tmp_path_factory.mktemp("sound"), files).post


@pytest.mark.parametrize(
    ("pattern", "change"),
    [
        ("body.html", lambda old: old + b"<script>x()</script>"),
        ("body.html", lambda old: old + b"</body></html><script>x()</script>"),
        ("body.html", lambda old: old.replace(b"<img", b"<img onload=x()")),
        ("body.html", lambda old: old + b"<img src='../../assets/a.png'>"),
        ("body.html", lambda old: old + b"<p id=quarto-header>/home/kim/a</p>"),
        ("body.html", lambda old: old.replace(b"graph", b"%%{init: {}}%%\ngraph")),
        ("body.html", lambda old: b"\xff"),
        ("post.json", lambda old: old[:-9]),
        ("post.json", lambda old: old.replace(b'"format": 1', b'"format": 2')),
        ("post.json", lambda old: old.replace(b'"image": "', b'"image": "../')),
        ("post.json", lambda old: old.replace(b"{", b'{"filters": [],')),
        ("*.png", lambda old: b"<html><script>x()</script>"),
        ("*.svg", lambda old: old.replace(b"<circle", b"<circle onclick='x()'")),
        ("????????????????.json", lambda old: old.replace(b'"x"', b'"type":"scattergeo","x"')),
    ],
)
def test_a_folder_that_was_edited_fails_the_check(tmp_path, sound, pattern, change):
    sound.write(tmp_path / "slug")
    [path] = (tmp_path / "slug").glob(pattern)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(CourseError, match=path.name):
        load(tmp_path / "slug")


@pytest.mark.parametrize("name", ["index.qmd", ".env", "_extensions/a.lua", f"{'0' * 16}.png"])
def test_a_folder_with_a_stray_file_fails_the_check(tmp_path, sound, name):
    sound.write(tmp_path / "slug")
    with pytest.raises(CourseError, match=name.split("/")[0]):
        load(write(tmp_path / "slug", {name: picture()}))


def test_a_link_in_place_of_a_file_fails_the_check(tmp_path, sound):
    sound.write(tmp_path / "slug")
    (tmp_path / "slug/body.html").symlink_to((tmp_path / "slug/body.html").rename(tmp_path / "b"))
    with pytest.raises(CourseError, match="link"):
        load(tmp_path / "slug")


def test_a_checkout_with_windows_s_line_ends_passes(tmp_path, sound):
    sound.write(tmp_path / "slug")
    for path in (tmp_path / "slug").glob("*o*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load(tmp_path / "slug") == sound


@given(soup)
def test_sanitized_html_cannot_close_the_page_around_it(html):
    framed = sanitize.parse(f"<main><div>{sanitize.sanitize(html, [])}</div><hr></main>")
    assert [element.tag for element in framed[0]] == ["div", "hr"]
