"""`search.json`, the index behind Quarto's search box."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from coursekit.util.files import write

Entry = dict[str, Any]


def page_of(entry: Entry) -> str:
    """The built page that an entry leads to. Each section of a page has an entry."""
    return entry["href"].partition("#")[0]


def update(output: Path, change: Callable[[list[Entry]], list[Entry]]) -> None:
    """Change a built site's entries. An index that was cut short counts as empty."""
    index, entries = output / "search.json", list[Entry]()
    with suppress(FileNotFoundError, ValueError):
        entries = json.loads(index.read_bytes())
    if (entries := change(entries)) or index.is_file():
        write(index, json.dumps(entries, ensure_ascii=False).replace("<", "\\u003c").encode())
