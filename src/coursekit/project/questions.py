"""Finds the concept questions in a page's prose, and refuses one that is malformed."""

import hashlib
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from coursekit.project.page import Prose
from coursekit.util import qmd
from coursekit.util.errors import CourseError
from coursekit.util.qmd import Line

OPTION = re.compile(r" ?[-+*][ \t]+\[([ xX]?)\](?:[ \t]+|$)")


@dataclass(frozen=True)
class Option:
    text: str
    reason: str
    right: bool


@dataclass(frozen=True)
class Question:
    text: str
    options: list[Option]
    indent: str
    lines: slice  # its place among the lines of its prose, with both fences

    @property
    def id(self) -> str:
        """A digest of the question and its options, however their lines are wrapped."""
        words = " ".join([self.text, *(option.text for option in self.options)]).split()
        return f"question-{hashlib.sha256(' '.join(words).encode()).hexdigest()[:10]}"


def in_prose(prose: Prose) -> Iterator[Question]:
    if "concept-question" not in prose.text:
        return
    lines = list(qmd.numbered(prose.text, prose.file, prose.line))
    markup = qmd.markup_lines(lines)
    for opening in markup:
        if "concept-question" not in qmd.div_classes(opening.text):
            continue
        depth, marked = 1, []
        for line in markup:
            if fence := qmd.DIV.fullmatch(line.text):
                depth += 1 if fence["attributes"] else -1
            if depth == 0:
                break
            marked.append(line)
        else:
            raise _fault(opening, "has no closing :::, or has an executable cell before it")
        place = slice(opening.number - prose.line, line.number - prose.line + 1)
        yield _question(lines[place], set(marked), place)


def _question(lines: list[Line], markup: set[Line], place: slice) -> Question:
    opening, *body, _ = lines
    indent = opening.text[: opening.text.index(":")]
    texts = [line.text.removeprefix(indent) for line in body]
    starts = [n for n, line in enumerate(body) if line in markup and OPTION.match(texts[n])]
    if not 2 <= len(starts) <= 5:
        raise _fault(opening, f"needs 2 to 5 options, as `- [ ] …`, and has {len(starts)}")
    options = [
        _option(body[start], texts[start:end])
        for start, end in zip(starts, [*starts[1:], len(body)], strict=True)
    ]
    if (right := sum(option.right for option in options)) != 1:
        raise _fault(opening, f"needs exactly one option marked [x], and has {right}")
    if not (text := "\n".join(texts[: starts[0]]).strip()):
        raise _fault(opening, "has no question before its options")
    return Question(text, options, indent, place)


def _option(first: Line, texts: list[str]) -> Option:
    """An option is the first paragraph of its list item, and the rest is its reason."""
    blank = next((n for n, text in enumerate(texts) if not text.strip()), len(texts))
    words = OPTION.sub("", "\n".join(text.strip() for text in texts[:blank]), count=1).strip()
    reason = "\n".join(texts[blank:]).expandtabs(4)
    if not words:
        raise _fault(first, "has an empty option")
    if not reason.strip():
        raise _fault(first, "has an option with no reason. Put one after a blank line, indented")
    if re.search(r"\n *\n\S", f"\n{reason}"):
        raise _fault(first, "has text after this option that is not indented under it")
    return Option(words, textwrap.dedent(reason).strip(), "x" in texts[0].partition("]")[0].lower())


def _fault(line: Line, message: str) -> CourseError:
    return CourseError(f"{line.file}:{line.number}: this concept question {message}.")
