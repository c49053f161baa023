"""A cell with Quarto's options, as Markdown. The options only choose what is shown."""

import re
from html import escape
from typing import Any, NamedTuple

from coursekit.posts.conversion.state import State
from coursekit.posts.intake.header import Header, read_settings
from coursekit.posts.sanitizing.diagrams import clean_diagram
from coursekit.util import markup, qmd

Options = dict[str, Any]


class Output(NamedTuple):
    """One output of a cell, converted."""

    markdown: str
    is_figure: bool = False


def split_options(source: str, state: State) -> tuple[Options, str]:
    lines = source.split("\n")
    found = qmd.options(lines)
    given = read_settings(found.yaml).values
    return state.header.cell_defaults | given, "\n".join(lines[found.code :]).rstrip("\n")


def is_on(options: Options, key: str, default: bool = True) -> bool:
    value = options.get(key)
    return value.lower() not in ("false", "no", "off") if isinstance(value, str) else default


def texts(options: Options, key: str) -> list[str]:
    return Header(options).items(key)


def fenced(text: str, info: str) -> str:
    return f"\n\n{markup.code_block(text, info)}\n"


def cell(code: str, language: str, options: Options, outputs: list[Output]) -> str:
    if not is_on(options, "include"):
        return ""
    text = fenced(code, f"{{.{language}}}") if code.strip() and is_on(options, "echo") else ""
    if text and is_on(options, "code-fold", default=False):
        summary = escape("".join(texts(options, "code-summary")[:1]) or "Code")
        opened = " open" if options["code-fold"] == "show" else ""
        start = fenced(
            f'<details class="code-fold"{opened}><summary>{summary}</summary>', "{=html}"
        )
        text = start + text + fenced("</details>", "{=html}")
    return text + _captioned(options, outputs)


def diagram(source: str, options: Options, state: State) -> str:
    if (cleaned := clean_diagram(source)).split() != source.split():
        state.note("left out", "a Mermaid diagram's settings, links and click actions")
    html = markup.diagram(cleaned, "".join(texts(options, "fig-alt")[:1]))
    return _captioned(options, [Output(state.placeholder(html), is_figure=True)])


def _captioned(options: Options, outputs: list[Output]) -> str:
    """A div whose last paragraph is its caption, which is how Quarto writes a figure."""
    label = re.sub(r"[^\w-]", "", "".join(texts(options, "label")[:1]))
    label = label if label.startswith(("fig-", "tbl-")) else ""
    captions = texts(options, "fig-cap") or texts(options, "tbl-cap")
    parts = [output.markdown for output in outputs]
    figures = [n for n, output in enumerate(outputs) if output.is_figure]
    figures = figures or list(range(len(outputs)))[-1:]
    if not (figures and (label or captions)):
        return "".join(parts)
    for n, caption in zip(figures, texts(options, "fig-subcap"), strict=False):
        parts[n] = _figure("", parts[n], caption)
    if len(captions) > 1:
        for count, (n, caption) in enumerate(zip(figures, captions, strict=False), 1):
            parts[n] = _figure(label and f"{label}-{count}", parts[n], caption)
    else:
        span = slice(figures[0], figures[-1] + 1)
        parts[span] = [_figure(label, "".join(parts[span]), "".join(captions))]
    return "".join(parts)


def _figure(label: str, content: str, caption: str) -> str:
    return f"\n\n::: {{{label and '#'}{label} .captioned}}\n{content}\n\n{caption}\n\n:::\n\n"
