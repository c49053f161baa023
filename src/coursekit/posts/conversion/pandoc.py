"""Markdown to HTML by Pandoc, in its sandbox, with an allow-list applied to the parsed document."""

import json
import os
import platform
import re
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from lxml.html import defs

from coursekit.posts.conversion.references import LABEL
from coursekit.posts.conversion.state import State
from coursekit.posts.intake.handin import BIBLIOGRAPHIES
from coursekit.posts.sanitizing.html import TAGS, WITH_CONTENTS
from coursekit.posts.sanitizing.privacy import redact_home
from coursekit.util import limits
from coursekit.util.errors import CourseError
from coursekit.util.programs import program

Node = dict[str, Any]

# Pandoc's Markdown, with Jupyter's tolerance for missing blank lines, and no metadata.
MARKDOWN = (
    "markdown-yaml_metadata_block-pandoc_title_block-multiline_tables-native_divs-example_lists"
    "-blank_before_header-blank_before_blockquote+lists_without_preceding_blankline"
    "+autolink_bare_uris+gfm_auto_identifiers+emoji"
)
ALLOWED = re.compile(
    "Plain|Para|LineBlock|BlockQuote|(?:Ordered|Bullet|Definition)List|Header|HorizontalRule|Table"
    "|Figure|Div|Str|Emph|Underline|Strong|Strikeout|Su(?:per|b)script|SmallCaps|Quoted|Space"
    "|(?:Soft|Line)Break|Math|Link|Image|Note|Span"
    # The rest only describe one of those.
    "|(?:Single|Double)Quote|(?:Display|Inline)Math|Align.*|ColWidth.*|Default(?:Style|Delim)|Decimal"
    "|(?:Lower|Upper)(?:Roman|Alpha)|Period|OneParen|TwoParens"
)
DROPPED = object()
ONE_TAG = re.compile(r"</?([\w:-]+)[^<>]*>\s*")
HTML_TAGS = defs.tags | TAGS | WITH_CONTENTS | {"embed", "source", "picture", "main"}
PRINT_ONLY = re.compile(r"\\(?:newpage|pagebreak|clearpage|maketitle|renewcommand|def|Declare)")


@cache
def _command() -> list[str]:
    """Quarto's own Pandoc. Going through `quarto pandoc` would cost half a second a call."""
    tools = Path(program("quarto")).resolve().parent / "tools"
    named = Path(os.environ.get("QUARTO_PANDOC", ""))
    found = [named, tools / "pandoc.exe", tools / "pandoc", *tools.glob(f"{_processor()}/pandoc")]
    direct = next((str(path) for path in found if path.is_file()), None)
    return [direct, "+RTS", "-M2g", "-A32m", "-RTS"] if direct else [program("quarto"), "pandoc"]


def _processor() -> str:
    return platform.machine().replace("arm64", "aarch64")


def _run(text: str, *options: str) -> str:
    try:
        done = subprocess.run(
            [*_command(), "--sandbox", "--quiet", "--preserve-tabs", *options],
            input=text.encode(errors="replace"),
            capture_output=True,
            timeout=limits.PANDOC_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise CourseError(
            f"Pandoc passed the limit of {limits.PANDOC_SECONDS} s. Look for brackets or HTML tags "
            "that are opened many times and never closed."
        ) from None
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:300]
        raise CourseError(f"Pandoc could not read it: {cause}")
    return done.stdout.decode()


def to_html(markdown: str, state: State) -> str:
    limits.require_size(len(markdown), limits.TEXT, "the text")
    markdown = redact_home(markdown)  # before emphasis or highlighting cuts a path into pieces
    document = json.loads(_run(markdown, "--from", MARKDOWN, "--to=json"))
    cites = "@" in markdown or "nocite" in state.header.values
    works = _bibliography(state) if cites else {}
    closed = set(re.findall(r"</(\w+)", markdown.lower()))
    document["blocks"] = _Filter(state, set(works), closed).walk(document["blocks"])
    document["meta"] = {
        "references": {"t": "MetaList", "c": list(works.values())},
        "link-citations": {"t": "MetaBool", "c": True},
    }
    wanted = re.findall(r"@([\w*:.-]+)", " ".join(state.header.items("nocite")))
    if uncited := [_citation(key) for key in wanted if key == "*" or key in works]:
        cite = {"t": "Cite", "c": [uncited, []]}
        document["meta"]["nocite"] = {"t": "MetaInlines", "c": [cite]}
    options = ["--from=json", "--to=html", "--katex", "--wrap=none"]
    return _run(json.dumps(document), *options, *(["--citeproc"] if works else []))


def expand_macros(formulas: list[str], macros: str) -> list[str]:
    """Expand the site's macros in formulas alone: in prose they would alter a Windows path."""
    defined = set(re.findall(r"^\\\w+\*?\{?(\\[a-zA-Z]+)", macros, re.MULTILINE))
    using = [tex for tex in formulas if defined.intersection(re.findall(r"\\[a-zA-Z]+", tex))]
    if not using:
        return formulas
    text = macros + "".join(f"\n\n{n} $${tex}$$" for n, tex in enumerate(using))
    expanded = {}
    for block in json.loads(_run(text, "--from", MARKDOWN, "--to=json"))["blocks"]:
        match block.get("c"):
            case [{"t": "Str", "c": number}, _, {"t": "Math", "c": [_, tex]}]:
                expanded[number] = tex
    new = {tex: expanded.get(str(n), tex) for n, tex in enumerate(using)}
    return [new.get(tex, tex) for tex in formulas]


def _citation(key: str) -> Node:
    blank = {"citationPrefix": [], "citationSuffix": [], "citationNoteNum": 0, "citationHash": 0}
    return blank | {"citationId": key, "citationMode": {"t": "NormalCitation"}}


def _bibliography(state: State) -> dict[str, Node]:
    """The entries of the post's bibliographies, by key."""
    handin, sources, works = state.handin, [], {}
    for name in state.header.items("bibliography"):
        if path := handin.find(name, tuple(BIBLIOGRAPHIES)):
            sources.append((name, state.text_of(path), BIBLIOGRAPHIES[path.suffix.lower()]))
        else:
            state.note("left out", f"the bibliography {name}: it is not in the hand-in")
    if state.header.references:
        sources.append(("in the header", f"---\n{state.header.references}\n---\n", "markdown"))
    for name, text, kind in sources:
        try:
            meta = json.loads(_run(text, "--from", kind, "--to=json"))["meta"]
            for work in meta.get("references", {}).get("c", []):
                key = work["c"]["id"]["c"]
                works[key if isinstance(key, str) else key[0]["c"]] = work
        except (CourseError, LookupError, TypeError) as error:
            state.note("left out", f"the bibliography {name}: {error}")
    return works


class _Filter:
    """Applies the allow-list to Pandoc's syntax tree, and resolves citations."""

    def __init__(self, state: State, keys: set[str], closed: set[str]) -> None:
        self.state, self.keys, self.closed = state, keys, closed

    def walk(self, value: Any) -> Any:
        if isinstance(value, list):
            return [new for item in value if (new := self.walk(item)) is not DROPPED]
        if not isinstance(value, dict):
            return value
        kind, content = value["t"], value.get("c", [])
        if kind in ("Code", "CodeBlock"):
            (name, classes, _), code = content
            return {"t": kind, "c": [[name, classes[:1], []], code]}
        if kind in ("RawInline", "RawBlock"):
            return self._raw(value, *content)
        if kind == "Cite":
            return self._cite(value, *content)
        if not ALLOWED.fullmatch(kind):
            return DROPPED
        if kind == "Div":  # the last paragraph may run up to the closing colons
            content[1] = [b | {"t": "Para"} if b["t"] == "Plain" else b for b in content[1]]
        return {"t": kind, "c": self.walk(content)} if isinstance(value.get("c"), list) else value

    def _raw(self, node: Node, form: str, text: str) -> Any:
        if form in ("html", "html5"):
            # <unk> is a word, and a <style> that is never closed would swallow the post.
            tag = (found := ONE_TAG.fullmatch(text)) and found[1].lower()
            if not tag or (tag in HTML_TAGS and tag not in WITH_CONTENTS - self.closed):
                return node
        elif form != "tex" or PRINT_ONLY.match(text):
            return DROPPED
        elif re.match(r"\\(?:eq)?ref\{", text) and node["t"] == "RawInline":
            return {"t": "Math", "c": [{"t": "InlineMath"}, text]}
        word = {"t": "Str", "c": text}
        return word if node["t"] == "RawInline" else {"t": "Plain", "c": [word]}

    def _cite(self, node: Node, citations: list[Node], typed: list[Node]) -> Node:
        keys = [citation["citationId"] for citation in citations]
        inlines = []
        if all(LABEL.match(key) for key in keys):
            for key in keys:
                link = {"t": "Link", "c": [["", ["xref"], []], [], [f"#{key}", ""]]}
                inlines += [{"t": "Str", "c": ", "}, link]
        elif missing := [key for key in keys if key not in self.keys]:
            if self.keys or typed[0].get("c", "").startswith("["):  # not an @handle
                self.state.note(
                    "note", f"the citation @{missing[0]} is in no `bibliography` of the header"
                )
        else:
            for citation in citations:
                for part in ("citationPrefix", "citationSuffix"):
                    citation[part] = self.walk(citation[part])
            return node
        return {"t": "Span", "c": [["", [], []], inlines[1:] or self.walk(typed)]}
