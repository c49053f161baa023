"""Finds a student's written answers, as HTML that is safe to show.

The whole hand-in is converted as a post would be, and so is the assignment's page. An answer is
whatever lies between its question and the next, and is not the page's own.
"""

import re
import shutil
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

from coursekit.grade import code
from coursekit.grade.assignment import Assignment
from coursekit.grade.submissions import Submission
from coursekit.posts.conversion.convert import document_html
from coursekit.posts.intake.handin import PICTURES, HandIn
from coursekit.posts.sanitizing.html import Element, parse
from coursekit.project import rubric
from coursekit.project.page import INLINE
from coursekit.util import digests
from coursekit.util.errors import CourseError
from coursekit.util.text import read_text

LABEL = re.compile(r"\s*(Question \d+)\s*·\s*[\d.]+ points?")
PROMPT = re.compile(r"Your answer: double-click here, and write it\.")  # from notebook.lua
BYLINE = re.compile(r"(?is)\s*(?:names?|authors?)\s*:(.*)")
AFTER_BYLINE = re.compile(r"(?is)\s*(?:Who did what|Help from people).*")
# What the notebook has filled in: values, references and shortcodes.
FILLED_IN, GAP = (
    re.compile(rf"{INLINE.pattern}|\[?@[\w-]+\]?|\[\^[\w-]+\]:?|\{{\{{<.*?>\}}\}}"),
    "GAPINTEXT",
)
MODULE_CELL = re.compile(r"(?m)^(?:%run |%%writefile )")
CHECKING = re.compile(r"check[.(]|from \S+ import check$")  # a statement that the notebook adds


@dataclass
class Answer:
    blocks: list[Element] = field(default_factory=list)
    figures_above: list[Element] = field(default_factory=list)  # which it may refer to

    @property
    def digest(self) -> str:
        """Covers its words, code and pictures, but not printed output, which may hold timings."""
        text = " ".join(block.text_content() for block in self.blocks if not _is_output(block))
        pictures = [name for block in self.blocks for name in block.xpath(".//@src")]
        return digests.digest(" ".join([*text.split(), *pictures]).encode())


@dataclass
class Work:
    """What a marker reads of one submission."""

    html: str = ""  # all of it, unless it cannot be converted
    pictures: dict[str, bytes] = field(default_factory=dict)
    byline: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    problem: str = ""


class Reader:
    def __init__(self, assignment: Assignment, macros: str) -> None:
        self.assignment, self.macros = assignment, macros
        page, self.questions = assignment.page, len(assignment.questions)
        self.cells = {cell.code.strip() for cell in page.cells}
        self.statements = {line for cell in page.cells for line in code.statements(cell.code)}

    @cached_property
    def _page_text(self) -> re.Pattern[str]:
        """Matches the words of any paragraph, list or table of the assignment's page."""
        page = self.assignment.page
        # In a notebook, each caption and footnote is a paragraph that starts with its number.
        numbered = [str(cell.options.get("fig-cap", "")) for cell in page.cells]
        numbered += re.findall(r"(?s)\^\[(.*?)\](?![(\]])", page.prose)
        text = "\n\n".join([page.prose, *(f"{GAP} {each}" for each in numbered if each)])
        html, _ = from_markdown(FILLED_IN.sub(f" {GAP} ", _labelled(text)), self.macros)
        patterns = [_words(block).split(GAP) for block in _blocks(html)]
        # A short text with gaps in it could match a student's own.
        sure = (parts for parts in patterns if len("".join(parts)) > 20 * (len(parts) > 1))
        return re.compile("|".join(".{0,60}".join(map(re.escape, parts)) for parts in sure))

    def read(self, submission: Submission) -> Work:
        main = submission.main
        if main.problem or main.is_script or not main.is_code:
            return Work()
        try:
            with tempfile.TemporaryDirectory() as folder:
                work = Work(*document_html(_laid_out(submission, Path(folder)), self.macros))
            blocks = _blocks(work.html)
            work.byline, work.answers = self._byline(blocks), self._answers(blocks)
        except (CourseError, OSError) as error:
            return Work(problem=f"Its written answers cannot be shown: {error}")
        return work

    def _byline(self, blocks: list[Element]) -> str:
        """What follows `Names:`, in its own paragraph or in a next one that the student wrote."""
        for place, block in enumerate(blocks, 1):
            if found := BYLINE.match(block.text_content()):
                below = (b.text_content() for b in blocks[place:][:1] if not self._is_given(b))
                lines = AFTER_BYLINE.sub("", found[1].strip() or next(below, "")).split("\n")
                return ", ".join(filter(None, (line.strip(" ,") for line in lines)))[:300]
        return ""

    def _answers(self, blocks: list[Element]) -> dict[str, Answer]:
        answers: dict[str, Answer] = {}
        answer, figures = Answer(), list[Element]()
        headings = [block for block in blocks if block.tag == "h2"]
        # The page's own, which end the notebook.
        references = next((h for h in headings[-1:] if h.text_content() == "References"), None)
        is_own = has_begun = False
        has_ended = True  # the page has gone on, so a figure now leads up to the next question
        for block in blocks:
            text = block.text_content()
            if label := LABEL.match(text):
                answer = answers.setdefault(label[1], Answer(figures_above=figures))
                figures, has_begun, has_ended = [], False, False
                if not text[label.end() :].strip():
                    continue
            if block is references and len(answers) == self.questions:
                break
            if not _is_output(block):  # an output goes with its cell
                is_own = not self._is_given(block)
            if is_own and (PROMPT.sub("", text).strip() or block.xpath(".//img | .//@data-chart")):
                answer.blocks.append(block)
            has_begun |= is_own
            has_ended |= has_begun and not is_own
            if (has_ended or not is_own) and _is_output(block) and block.xpath(".//img"):
                figures.append(block)
        return answers

    def _is_given(self, block: Element) -> bool:
        """Whether it came with the notebook, or is an exercise that a check marks."""
        if "sourceCode" not in block.classes:
            return not block.xpath(".//img") and bool(self._page_text.fullmatch(_words(block)))
        cell = block.text_content()
        is_exercise = code.names(cell).assigned & self.assignment.answers.keys()
        statements = code.statements(cell)
        is_new = (s not in self.statements and not CHECKING.match(s) for s in statements)
        is_unchanged = not any(is_new) if statements else cell.strip() in self.cells
        return bool(is_exercise or is_unchanged or MODULE_CELL.search(cell))


def from_markdown(text: str, macros: str) -> tuple[str, dict[str, bytes]]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "text.md")).write_text(f"{text}\n", "utf-8")
        return document_html(HandIn(path.name, path, path.parent, is_folder=False), macros)


def _laid_out(submission: Submission, folder: Path) -> HandIn:
    """The document with its pictures, under the names that the student gave them."""
    main = submission.main
    pictures = (f for f in submission.others if f.path.suffix.lower() in PICTURES and not f.fault)
    for file in [*pictures, main]:
        (path := folder / file.unzipped).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.path, path)
    if path.suffix.lower() == ".qmd":
        path.write_text(_labelled(read_text(path, path.name)), "utf-8")
    return HandIn(main.name, path, folder, is_folder=False)


def _labelled(text: str) -> str:
    """Quarto Markdown with its questions labelled, as they are in a notebook."""
    numbers = count(1)
    text = re.sub(r"(?m)^(\(\w\)) ", r"\n**\1** ", text)  # there, (a) does not start a list
    return rubric.QUESTION.sub(lambda q: f"{q[0]}\n\nQuestion {next(numbers)} · 0 points\n", text)


def _blocks(html: str) -> list[Element]:
    """The paragraphs, cells and so on, taken out of any box that holds a question."""
    body = parse(html)
    for paragraph in body.xpath(".//p"):
        if LABEL.match(paragraph.text_content()) or BYLINE.match(paragraph.text_content()):
            for box in list(paragraph.iterancestors())[:-2]:  # less <body> and <html>
                box.drop_tag()
    for parent in [body, *body]:  # text that is in no element gets a paragraph
        if (text := parent.text if parent is body else parent.tail) and text.strip():
            paragraph = body.makeelement("p")
            paragraph.text, parent.tail = text, None
            body.insert(0 if parent is body else body.index(parent) + 1, paragraph)
    return list(body)


def _is_output(block: Element) -> bool:
    return bool(block.find_class("cell-output"))


def _words(block: Element) -> str:
    return re.sub(r"[\W_]+", "", block.text_content())
