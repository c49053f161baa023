"""Shortening and classifying a post's plain text."""

import re

FORMULA = re.compile(r"\$(?=\S)([^$]+)(?<=\S)\$(?!\d)")  # in a title or a description
SENTENCE_END = re.compile(r"[.!?:…。！？][\W\d]*$")
BYLINE = re.compile(r"(?i:(?:authors?|name|student|by) ?:)|(?:\w+ by|[Bb]y) [A-Z]")


def shorten(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1].rsplit(' ', 1)[0]}…"


def is_prose(text: str) -> bool:
    """Whether a paragraph is made of sentences, unlike a line that gives an author or a course."""
    words = text.split()[1:]
    names = sum(word[0].isupper() or word[0].isdigit() for word in words)
    finished = bool(SENTENCE_END.search(text)) or len(text) > 120
    return finished and 2 * names < max(len(words), 1) and not BYLINE.match(text.strip())
