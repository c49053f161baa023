"""A hand-in, made into a post in memory. Nothing in it is run, and nothing is written."""

import json
import re
from dataclasses import dataclass
from datetime import date

from coursekit import markup
from coursekit.errors import CourseError
from coursekit.fingerprint import digest
from coursekit.posts import embeds, layout, markdown, pandoc, pictures, references
from coursekit.posts.bylines import FORMULA
from coursekit.posts.dates import read_date
from coursekit.posts.draft import Draft
from coursekit.posts.handin import DOCUMENTS, HandIn, folded
from coursekit.posts.header import READ, Header, one_line, split_header
from coursekit.posts.notebook import read_notebook
from coursekit.posts.sanitize import Element, difference, inner, parse, sanitize
from coursekit.posts.store import LONGEST, Details, Post, files_used
from coursekit.posts.summary import shorten
from coursekit.posts.tokens import refuse_tokens
from coursekit.util.terminal import printable

AUTHOR_LINE = re.compile(
    r"(?i)[#*_ ]*(?:authors?|by)[*_ ]*:[*_ ]*((?:[^\W\d_]|[.'’ ,&-]){2,80})[*_ \\]*"
)


@dataclass(frozen=True)
class Overrides:
    title: str | None = None
    authors: tuple[str, ...] = ()
    day: date | None = None
    macros: str = ""  # the site's


@dataclass(frozen=True)
class Converted:
    post: Post
    dated: bool  # false if the date is only today's
    notes: list[str]


def convert(handin: HandIn, given: Overrides) -> Converted:
    try:
        return _convert(Draft(handin), given)
    except RecursionError:
        raise CourseError("it is damaged: its contents are nested too deeply to read.") from None


def _convert(draft: Draft, given: Overrides) -> Converted:
    text, header = _read(draft), draft.header
    if header.is_draft or (header.is_draft is None and draft.handin.draft_in):
        where = "its header" if header.is_draft else draft.handin.draft_in
        raise CourseError(f"{where} marks it as a draft. To publish it, take that mark out.")
    day = given.day or read_date(header.text("date"))
    macros = markup.braced("\n".join(draft.macros))
    html = draft.release(pandoc.to_html(printable(f"{macros}\n\n{text}"), draft))
    body = embeds.fragment(html, draft)
    formulas = body.find_class("math")
    expanded = pandoc.expand_macros([formula.text or "" for formula in formulas], given.macros)
    for formula, tex in zip(formulas, expanded, strict=True):
        formula.text = tex
    heading = layout.take_title(body, header.text("title"))
    layout.arrange(body)
    embeds.take_pictures(body, draft)
    references.number(body, draft)
    embeds.check_links(body, draft)
    references.link_within(body)
    html = _settled(inner(body), draft)
    body = parse(html)
    if not (body.text_content().strip() or files_used(body)):
        raise CourseError("it is empty: there is nothing to publish, apart from any title.")

    stem = draft.handin.document.stem
    title = one_line(given.title or "") or header.text("title") or one_line(heading)
    if not title:
        title = one_line(re.sub(r"[_-]+", " ", stem)) or "Untitled"
        draft.note("note", "it has no title or heading, so it has its file's name. Use --title.")
    authors = list(filter(None, map(one_line, given.authors))) or header.items("author")
    authors = authors or _labelled_author(text)
    if not authors:
        draft.note("note", "it names no author. Use --author.")
    if not day:
        draft.note("note", "it gives no date, so it has the day of its first import. Use --date.")
    image = _thumbnail(body, draft)
    description = header.text("description") or header.text("subtitle")
    said = [html, heading, *(header.items(key) for key in sorted(READ))]
    details = Details(
        format=1,
        title=shorten(_with_macros(title, given.macros), LONGEST),
        authors=[shorten(name, LONGEST) for name in authors[:50]],
        date=day or date.today(),
        categories=[shorten(name, LONGEST) for name in header.categories[:50]],
        description=shorten(_with_macros(description, given.macros), LONGEST),
        image=image,
        content=digest(json.dumps(said).encode()),
        origin=digest(folded(one_line(stem)).encode()),
    )
    files = {
        name: draft.files[name] for name in sorted({*files_used(body), *filter(None, [image])})
    }
    post = Post(details, html, files)
    refuse_tokens(post.texts(), draft.sources)
    return Converted(post, day is not None, _report(draft))


def _read(draft: Draft) -> str:
    path = draft.handin.document
    text = draft.text_of(path)
    if not text.strip():
        raise CourseError("the file is empty: there is nothing to publish.")
    if re.match(r"%PDF-|\{\\rtf|(?i:\s*<!doctype html)", text):
        raise CourseError(
            "this is a PDF, rich text or a saved web page, renamed, and not a valid notebook or "
            "Markdown. Hand in the notebook (.ipynb) itself."
        )
    if path.suffix.lower() == ".ipynb" or re.match(r'\s*\{\s*"(?:cells|nbformat)"', text):
        return read_notebook(text, draft)
    draft.sources = [(f"line {n}", line) for n, line in enumerate(text.split("\n"), 1)]
    header, text = split_header(text)
    draft.header = header or Header()
    return markdown.prepare(text, draft)


def _settled(html: str, draft: Draft) -> str:
    """A browser rearranges misnested tags. What is stored must be what a build will find clean."""
    for _ in range(5):
        html, before = sanitize(html, draft.files), html
        if html == before:
            break
    if fault := difference(html, sanitize(html, draft.files)):
        raise CourseError(f"its HTML is too tangled to be made safe, at {fault}.")
    return f"{html.strip()}\n"


def _labelled_author(text: str) -> list[str]:
    """`Author: …` among the opening lines. A bare "By …" may as well be "By Gradient Descent"."""
    lines = [line for line in text.partition("```")[0].split("\n") if line.strip()][:5]
    return [one_line(found[1]) for line in lines if (found := AUTHOR_LINE.fullmatch(line))][:1]


def _with_macros(line: str, macros: str) -> str:
    return FORMULA.sub(
        lambda found: f"${pandoc.expand_macros([found[1]], macros)[0].strip()}$", line
    )


def _thumbnail(body: Element, draft: Draft) -> str | None:
    names = body.xpath("//img/@src")
    for address in draft.header.items("image")[:1]:
        try:
            names = [embeds.picture(address, draft)]
        except ValueError as error:
            draft.note("left out", f"the thumbnail {address[:80]}: {error}")
    if not names or names[0].endswith(".svg"):
        return str(names[0]) if names else None
    return draft.keep(pictures.thumbnail(draft.files[names[0]]), "webp")


def _report(draft: Draft) -> list[str]:
    handin = draft.handin
    if draft.header.repaired:
        draft.note("repaired", "the header is not valid YAML, and was read line by line")
    if ignored := draft.header.ignored:
        draft.note("left out", f"header settings, which a post cannot set: {', '.join(ignored)}")
    if handin.unsafe:
        names = _some(handin.unsafe)
        draft.note("left out", f"unsafe zip entries (links, repeats, or outside the zip): {names}")
    unused = [path for path in handin.files if path not in handin.used and path.name != ".DS_Store"]
    if unused:
        unused.sort(key=lambda path: path.suffix.lower() not in DOCUMENTS)
        names = _some([path.relative_to(handin.root).as_posix() for path in unused])
        draft.note("left out", f"files that the post does not show: {names}")
    return [f"{note} ({n} times)" if n > 1 else note for note, n in draft.notes.items()]


def _some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8:,} more" if names[8:] else "")
