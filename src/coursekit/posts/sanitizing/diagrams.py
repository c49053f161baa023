"""Removes configuration and click actions from a Mermaid diagram."""

import json
import re

FRONT_MATTER = re.compile(r"\A\s*+---\s*?\n(.*?)\n\s*---\s*?(?:\n|\Z)", re.DOTALL)
TITLE = re.compile(r"""^ *title: *["']?([^"'\\\n]*)""", re.MULTILINE)
DIRECTIVE = re.compile(r"%%\{.*?(?:\}%%|\Z)", re.DOTALL)
TAG = re.compile(r"</?(?:a|img|style|script|iframe|form|input)\b[^<>]*>", re.IGNORECASE)
ACTION = re.compile(
    r"""(?:^|(?<=;))[ \t]*(?:click\s+\S+\s+["\w]|(?:callback|links?)\s+[\w-]+\s*[:"]).*""", re.M
)
# In these a line is a label, and "click through rate" is a valid one.
NO_ACTIONS = re.compile(r"\s*(?:mindmap|timeline|journey|kanban)\s")


def clean_diagram(source: str) -> str:
    title, before = "", None
    while source != before:  # removing one match could join the parts of another
        before = source
        if found := FRONT_MATTER.match(source):
            title = title or "".join(TITLE.findall(found[1])[:1])
        source = TAG.sub("", DIRECTIVE.sub("", FRONT_MATTER.sub("", source)))
        source = source if NO_ACTIONS.match(source) else ACTION.sub("", source)
    title = re.sub(r"[%<>]", "", title).strip()
    front = f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\n---\n" if title else ""
    return front + source.strip("\n")
