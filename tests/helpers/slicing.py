"""Takes from a warmup's page the statements that one answer needs, to spare the tests the rest."""

import ast
import re

from coursekit.grade.code import names, statements


def code_for(sources, name):
    """Code that leaves in `name` the answer that the sources last check, or else last assign."""
    lines = [line for source in sources for line in statements(source)]
    checks = [n for n, line in enumerate(lines) if line.startswith(f"check('{name}', ")]
    answer = ast.unparse(ast.parse(lines[checks[-1]]).body[0].value.args[1]) if checks else name
    lines = lines[: checks[-1]] if checks else lines
    wanted, later, needed = names(answer).read | names(answer).in_functions, set(), []
    for line in reversed(lines):
        found = names(line)
        changed = {*re.findall(r"(?m)^\s*(\w+)(?:\[.*\] \S?= |\.(?:append|\w+_|\w*seed)\()", line)}
        if (found.assigned | (set() if found.defined else changed)) & (wanted | later):
            needed.insert(0, line)
            if not re.match(r"(for|while|if|with|try)\b", line):
                wanted -= found.assigned
            wanted |= found.read
            later |= found.in_functions
    return "\n".join([*needed, f"{name} = {answer}"])


def evaluate(code, name):
    namespace = {"__name__": "__main__"}
    exec(code, namespace)
    return namespace[name]
