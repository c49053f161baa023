"""Escaping and quoting for the Markdown and TeX that we give Pandoc."""

import html
import re

SPECIAL = re.compile(r"[\\`*_{}\[\]<>$@^~|&#]")
SYMBOL = re.compile(r"(?<=\})\{\\(?:math(?:bb|bf|cal|frak|rm|sf)|boldsymbol)\{\\?\w+\}\}")


def escaped(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", text)


def code_block(code: str, info: str) -> str:
    """A fenced code block, whose fence is longer than any run of backticks in the code."""
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{ticks}{info}\n{code}\n{ticks}\n"


def braced(macros: str) -> str:
    r"""Put a second pair of braces round each macro that is one letter in some font.

    Without them `\hat\vx` would expand to `\hat\mathbf{x}`, which neither KaTeX nor MathJax reads.
    """
    return SYMBOL.sub(r"{\g<0>}", macros)


def diagram(source: str, alt: str) -> str:
    """Mermaid's source, as the HTML that `browser/diagrams.js` draws."""
    return f'<pre class="diagram" data-alt="{html.escape(alt)}">{html.escape(source)}</pre>'
