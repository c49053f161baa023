"""Reads `course.yml`, keeping every value as text with its line number.

YAML's usual types would turn `10:30` into 630 and `no` into false, and would hide a repeated key.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from coursekit.util.errors import CourseError
from coursekit.util.text import read_text

FILE = "course.yml"
LARGEST = 100_000  # bytes
SITE_KEYS = ("title", "repository", "data-mirror", "lectures", "drop", "solutions")
TERM_KEYS = ("term", "first-day", "last-day", "days", "time", "time-zone", "room")
DAY_KEYS = ("holidays", "events")
DUE_KEYS = ("due", "due-time", "assignment-days")
POLICY_KEYS = ("staff", "office-hours", "grades", "group-size", "late-days", "late-penalty")
KEYS = SITE_KEYS + TERM_KEYS + DAY_KEYS + DUE_KEYS + POLICY_KEYS


class Text(str):
    """A value from the file."""

    line = 0

    def part(self, text: str) -> "Text":
        """Other text from the same line."""
        return _text(text, self.line)


def _text(text: str, line: int) -> Text:
    made = Text(text)
    made.line = line
    return made


def line_of(value: object) -> int:
    """Where a value that was read from the file begins, or 0."""
    if isinstance(value, list | dict):
        return line_of(next(iter(value), None))
    return value.line if isinstance(value, Text) else 0


def fault(value: object, message: str) -> CourseError:
    """An error that names the value's line."""
    line = line_of(value)
    return CourseError(f"{FILE}{f':{line}' if line else ''}: {message}")


def normalize(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def suggest(typed: str, names: Iterable[str], otherwise: str, cutoff: float = 0.7) -> str:
    spelt = {normalize(name): name for name in names}
    close = get_close_matches(normalize(typed), spelt, n=1, cutoff=cutoff)
    return f"Did you mean `{spelt[close[0]]}`?" if close else otherwise


def known_keys(value: object, keys: tuple[str, ...], where: str) -> dict[str, Any]:
    """Refuse unknown keys. Return the non-empty settings, with their keys spelt as in `keys`."""
    listed = ", ".join(keys)
    if not isinstance(value, dict):
        raise fault(value, f"{where} takes lines of the form `key: value`. Its keys are {listed}.")
    spelt = {normalize(key): key for key in keys}
    for key in value:
        if normalize(key) not in spelt:
            hint = suggest(str(key), keys, f"Its keys are {listed}.")
            if keys != KEYS and normalize(key) in map(normalize, KEYS):
                hint = "Start it at the left margin."
            raise fault(key, f"{where} has no key `{key}`. {hint}")
    return {key.part(spelt[normalize(key)]): item for key, item in value.items() if item != ""}


def one_text(value: object, key: str) -> Text:
    if not isinstance(value, Text):
        raise fault(value, f"`{key}` takes one line of text. Put it in quotes, after `{key}:`.")
    return value


def read(root: Path) -> dict[str, Any]:
    """The file's settings. A missing file has none."""
    path = root / FILE
    if not path.is_file():
        return {}
    if path.stat().st_size > LARGEST:
        raise CourseError(f"{FILE}: this is larger than the limit of {LARGEST // 1000} kB.")
    # Text that is pasted from a web page may be indented with non-breaking spaces.
    text = read_text(path, FILE).replace("\xa0", " ")
    try:
        node = yaml.compose(text, yaml.BaseLoader)
        value = _value(node, text, set()) if node else ""
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in str(error.context) else None
        mark = mark or error.problem_mark
        raise CourseError(
            f"{FILE}:{mark.line + 1 if mark else 1}: bad YAML: {error.problem}. Indent with spaces,"
            " put one after each key's colon, and put text in quotes if it has a colon or starts"
            " with a symbol."
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise CourseError(f"{FILE}:{line}: delete the control character here.") from None
    except RecursionError:
        raise CourseError(f"{FILE}: its lists are nested too deeply to read.") from None
    return known_keys(value or {}, KEYS, "the file")


def _value(node: yaml.Node, source: str, seen: set[int]) -> Any:
    line = node.start_mark.line + 1
    if isinstance(node, yaml.ScalarNode):
        if not node.style and re.match(r" #\d", source[node.end_mark.index :]):
            raise CourseError(f"{FILE}:{line}: # starts a comment. Put the whole value in quotes.")
        empty = not node.style and node.value in ("~", "null")
        # An escape in double quotes can make any character at all.
        words = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", node.value).split()
        return _text("" if empty else " ".join(words), line)
    if id(node) in seen:
        raise CourseError(
            f"{FILE}:{line}: YAML aliases are not supported. Write it without & and *."
        )
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        return [item for child in node.value if (item := _value(child, source, seen)) != ""]
    settings: dict[Text, Any] = {}
    first: dict[str, int] = {}
    for left, right in node.value:
        key = _value(left, source, seen)
        if not isinstance(key, Text):
            raise CourseError(f"{FILE}:{line}: put this in quotes, since it has brackets in it.")
        name = re.sub(r"(?<=\D)[ _-]|[ _-](?=\D)", "", key.casefold())
        if name in first:
            raise fault(key, f"`{key}` is already set on line {first[name]}. Keep one of the two.")
        first[name], settings[key] = key.line, _value(right, source, seen)
    return settings
