"""The marking pages: one for each written question, with its scheme and every student's answer."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from pathlib import Path

import lxml.html

from coursekit.assets import browser_files
from coursekit.grade import table
from coursekit.grade.answers import FILLED_IN, Work, from_markdown
from coursekit.grade.assignment import Assignment
from coursekit.grade.handed import Handed
from coursekit.grade.sheets import Row
from coursekit.posts.sanitizing.html import Element
from coursekit.project import rubric
from coursekit.project.page import INLINE, Prose
from coursekit.project.site import Site
from coursekit.render.weave import weave
from coursekit.util.errors import CourseError

FILES = "files"  # the subfolder for pictures, KaTeX and each student's whole work
BODY = r"\n((?s:.*?))^[ \t]*:{3,}[ \t]*$"
QUESTION = re.compile(rubric.QUESTION.pattern + BODY, re.MULTILINE)
SCHEME = re.compile(
    rf"^:{{3,}} *\{{(?=.*\.marking-scheme\b).*?[Qq]uestion (\d+).*{BODY}", re.MULTILINE
)
# A file of any other kind could run a script in the browser, so it is saved as text.
OPENED_AS_THEY_ARE = (".pdf", ".doc", ".docx", ".ipynb", ".zip", ".png", ".jpg", ".jpeg")
PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<link rel="stylesheet" href="{files}katex.min.css">
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: auto; padding: 1rem; }}
article {{ border-top: 2px solid #777; margin-top: 1.5rem; overflow-x: auto; }}
article > h2 {{ font-size: 1.05rem; }}
.scheme, pre {{ background: #f2f2f2; padding: 0.3rem 0.8rem; overflow-x: auto; }}
img {{ max-width: 100%; height: auto; }}
.above img {{ max-height: 14rem; width: auto; }}
[data-chart]::before {{ content: "[A Plotly chart, which only the notebook can show]"; }}
@media (min-width: 75rem) {{
  body:has(header) {{ max-width: 80rem; display: grid; grid-template-columns: 2fr 3fr; gap: 2rem; }}
  header {{ position: sticky; top: 0; align-self: start; max-height: 100vh; overflow-y: auto; }}
  main {{ min-width: 0; }}
}}
</style>
{body}
<script src="{files}katex.min.js"></script>
<script>
for (const span of window.katex ? document.querySelectorAll(".math") : []) {{
  const displayMode = span.classList.contains("display");
  const options = {{ displayMode, throwOnError: false, strict: false, maxSize: 20 }};
  try {{
    katex.render(span.textContent, span, options);
  }} catch {{}} // it is nested too deeply, so its TeX stays
}}
</script>
"""

Entry = tuple[Row, Work, Handed]


def write(site: Site, assignment: Assignment, entries: list[Entry], folder: Path) -> None:
    (files := folder / FILES).mkdir()
    with suppress(CourseError):  # without KaTeX, a formula is shown as its TeX
        katex = browser_files.node_modules(site) / "katex" / "dist"
        browser_files.copy(katex, ["katex.min.*s", "fonts/*.woff2"], files)
    links = [_save_whole(entry, files, n) for n, entry in enumerate(entries, 1)]
    asked = [found[3] for found in QUESTION.finditer(assignment.page.prose)]
    schemes = _schemes(site, assignment)
    menu = " · ".join(f'<a href="{_name(q)}">{q.name}</a>' for q in assignment.questions)
    for question, text in zip(assignment.questions, asked, strict=False):
        title = f"{question.name}, out of {rubric.number(question.points)}"
        scheme = f"**For:** {question.earned_by}\n\n{schemes.get(question.name, '')}"
        header = (
            f"<header><nav>{menu}</nav><h1>{title}</h1><p>{escape(assignment.title)}</p>"
            f"{_html(site, FILLED_IN.sub('…', text))}"
            f'<section class="scheme"><h2>Marking scheme</h2>{_html(site, scheme)}</section>'
            "</header>"
        )
        body = "\n".join([header, "<main>", *_articles(question.name, entries, links), "</main>"])
        page = PAGE.format(title=title, files=f"{FILES}/", body=body)
        (folder / _name(question)).write_text(page, "utf-8", "replace")


def _name(question: rubric.Item) -> str:
    return f"{question.name.lower().replace(' ', '-')}.html"


def _html(site: Site, markdown: str) -> str:
    try:
        return from_markdown(markdown, site.macros)[0]
    except CourseError:  # Pandoc is missing
        return f"<pre>{escape(markdown)}</pre>"


def _schemes(site: Site, assignment: Assignment) -> dict[str, str]:
    """Each question's marking scheme, from the solution's page."""
    if not (page := assignment.solution_page):
        return {}
    prose = page.prose
    if any(INLINE.search(found[2]) for found in SCHEME.finditer(prose)):
        with suppress(CourseError):
            prose = "".join(b.text for b, _ in weave(site, page) if isinstance(b, Prose))
    return {f"Question {found[1]}": found[2] for found in SCHEME.finditer(prose)}


def _save_whole(entry: Entry, files: Path, number: int) -> str:
    """Save all of a student's work, as a page if it can be one. Returns its address."""
    row, work, main = entry
    for name, content in work.pictures.items():
        (files / name).write_bytes(content)
    suffix = main.path.suffix.lower()
    if work.html:
        page = PAGE.format(title=escape(table.label(row)), files="", body=work.html)
        (path := files / f"work-{number}.html").write_text(page, "utf-8", "replace")
    else:
        path = files / f"work-{number}{suffix if suffix in OPENED_AS_THEY_ARE else '.txt'}"
        if not main.path.is_symlink():
            with suppress(OSError):  # the row has a note
                shutil.copyfile(main.path, path)
    return f"{FILES}/{path.name}"


def _articles(question: str, entries: list[Entry], links: list[str]) -> Iterator[str]:
    """One for each student, or group whose answers are identical. Those to mark come first."""
    groups = table.Groups([row for row, _, _ in entries])

    def has_changed(row: Row) -> bool:
        group = groups.sharing(row, question)
        return any(re.search(rf"{question}\b", each["changed"]) for each in group)

    def is_marked(each: tuple[Entry, str]) -> bool:
        return bool(groups.typed(row := each[0][0], question)) and not has_changed(row)

    for (row, work, main), link in sorted(zip(entries, links, strict=True), key=is_marked):
        if (group := groups.sharing(row, question))[0] is not row:
            continue
        parts = [f"<article><h2>{escape(' · '.join(map(table.label, group)))}</h2>"]
        if len(group) > 1:
            parts.append("<p><em>One answer for the group. Type its mark in any one row.</em></p>")
        if has_changed(row):
            parts.append("<p><mark>This answer has changed since it was last graded.</mark></p>")
        if marks := groups.typed(row, question):
            parts.append(f"<p><em>Mark so far: {escape(' or '.join(marks))}</em></p>")
        if not (answer := work.answers.get(question)):
            parts.append(f"<p><em>{question} was not found. Look in the file.</em></p>")
        else:
            parts.append(_shown(answer.blocks) or "<p><em>Nothing is written here.</em></p>")
            if figures := _shown(answer.figures_above):
                parts.append(
                    f'<div class="above"><p><em>Above the question:</em></p>{figures}</div>'
                )
        parts.append(f'<p><a href="{link}">{escape(main.path.name)}</a></p></article>')
        yield "\n".join(parts)


def _shown(blocks: list[Element]) -> str:
    for picture in (
        picture for block in blocks for picture in block.xpath("descendant-or-self::*[@src]")
    ):
        picture.set("src", f"{FILES}/{picture.get('src').removeprefix(f'{FILES}/')}")
    return "".join(
        lxml.html.tostring(block, encoding="unicode", with_tail=False) for block in blocks
    )
