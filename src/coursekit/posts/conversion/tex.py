"""Rewrites the mathematics that Jupyter's MathJax accepts, for Pandoc and KaTeX."""

import re

from coursekit.posts.conversion.state import State

_GROUP = r"\{(?:[^{}\\]|\\.)*+\}"
for _ in range(5):  # braces within braces
    _GROUP = rf"\{{(?:[^{{}}\\]|\\.|{_GROUP})*+\}}"
MACRO = re.compile(
    r"\\(?:(?:new|renew|provide)command|DeclareMathOperator)\*?\s*(?:\{\s*\\\w+\s*\}|\\\w+)"
    rf"\s*(?:\[[^\]\n]*\]\s*){{0,2}}{_GROUP}|\\g?def\s*\\[a-zA-Z]+(?:#\d)*\s*{_GROUP}",
    re.DOTALL,
)
_BLOCKS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"
_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[\s\S])"
FORMULA = (
    r"(?P<display>\$\$(?:(?!\$\$|\n\s*\n#)[^`]){1,8000}+\$\$)"
    rf"|(?P<block>\\begin\{{(?P<name>(?:{_BLOCKS}|aligned|gathered|split|cases|array|\w?matrix)\*?)\}}"
    r"[^`]{0,8000}?\\end\{(?P=name)\})"
    rf"|\\{{1,2}}\[(?P<square>(?=[^\]]{{0,200}}?[=^_]|\s){_PARAGRAPH}{{1,2000}}?)\\{{1,2}}\]"
    r"|\\{1,2}\((?P<round>[^\n]{1,500}?)\\{1,2}\)"
    rf"|\$(?P<inline>(?:\\.|(?![$`]){_PARAGRAPH}){{1,4000}}+)\$(?!\d)"
    rf"|(?P<macro>{MACRO.pattern})"
)
DISPLAYED = re.compile(rf"\\begin\{{(?:{_BLOCKS})\*?\}}|\\tag\b")
SPELLINGS = [
    (re.compile(r"&\s*([=<>]|\\[lg]eq?|\\approx)\s*&(?=.*\\end\{eqnarray)", re.S), r"&\1 "),
    (re.compile(r"(\\(?:begin|end)\{)(?:eqnarray|flalign)"), r"\1align"),
    (re.compile(r"(\\(?:begin|end)\{)multline"), r"\1gather"),
    (re.compile(r"\\(?:begin|end)\{displaymath\}|\\require\{\w+\}"), ""),
    (re.compile(r"\\mbox\b"), r"\\text"),
    (re.compile(r"\n\s*\n"), "\n"),
]


def formula(found: re.Match[str], state: State) -> str | None:
    """A match of FORMULA as Pandoc reads it, or None if it is not mathematics after all."""
    inline = found["inline"] or found["round"]
    if found["inline"] and _is_prose(inline):
        return None
    tex = inline or found["block"] or found["square"] or found["macro"] or found["display"][2:-2]
    for macro in MACRO.findall(tex):  # in a notebook, a macro holds for every later cell
        state.macros.append(re.sub(r"^\\newcommand", r"\\renewcommand", macro))
    tex = MACRO.sub("", tex)
    for pattern, replacement in SPELLINGS:
        tex = pattern.sub(replacement, tex)
    if not tex.strip():
        return ""
    return f"${tex.strip()}$" if inline and not DISPLAYED.search(tex) else f"$${tex}$$"


def _is_prose(text: str) -> bool:
    """Whether the text between two dollar signs lies between two prices."""
    if text == text.strip() or re.search(r"[\\^_={}]", text):
        return False
    if text[0].isspace() and text[-1].isspace():
        return bool(re.search(r"[a-zA-Z]{3,},? \w|^ \| ", text))
    return text[0].isdigit() or bool(re.search(r"[a-zA-Z]{3,}|\|", text))
