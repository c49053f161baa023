"""The `{{< source package.module.name >}}` shortcode, which shows the library's source code."""

import ast
import textwrap
from pathlib import Path

from coursekit.util.errors import CourseError
from coursekit.util.text import read_text

DEFINITION = ast.ClassDef | ast.FunctionDef


def listing(root: Path, dotted_names: list[str]) -> str:
    """One code block of the named definitions. They are read from `src/`, and nothing runs."""
    if not dotted_names:
        raise CourseError("name what to show, as in {{< source package.module.function >}}")
    found = [_find(root / "src", dotted) for dotted in dotted_names]
    code = "\n\n".join(code for _, code in found)
    files = ", ".join(dict.fromkeys(file for file, _ in found))
    return f'````{{.python .library-source filename="{files}"}}\n{code}\n````'


def _find(src: Path, dotted: str) -> tuple[str, str]:
    parts = dotted.split(".")
    for cut in range(len(parts) - 1, 0, -1):
        file = "/".join(parts[:cut]) + ".py"
        if (src / file).is_file():
            break
    else:
        raise CourseError(f"no module in src/ defines {dotted}")
    text = read_text(src / file, file)
    try:
        scope = ast.parse(text, file).body
    except SyntaxError as error:
        raise CourseError(f"src/{file}:{error.lineno}: SyntaxError: {error.msg}") from None
    for name in parts[cut:]:
        defined = {node.name: node for node in scope if isinstance(node, DEFINITION)}
        if name not in defined:
            raise CourseError(f"src/{file} has no {name}. It has: {', '.join(defined)}")
        node = defined[name]
        scope = node.body
    first = min(part.lineno for part in [node, *node.decorator_list])
    return file, textwrap.dedent("\n".join(text.split("\n")[first - 1 : node.end_lineno]))
