"""A post's title, authors, date and categories as HTML. All are text, and are escaped here."""

from datetime import date
from html import escape
from urllib.parse import quote

from coursekit.posts.publishing.summary import Summary
from coursekit.posts.text import FORMULA


def with_maths(text: str) -> str:
    return FORMULA.sub(r'<span class="math inline">\1</span>', escape(text))


def byline(post: Summary) -> str:
    parts = [escape(", ".join(post.authors))] if post.authors else []
    if post.date:
        day = date.fromisoformat(post.date)
        parts.append(f'<time datetime="{day}">{day.day} {day:%B} {day.year}</time>')
    return f'<p class="post-byline">{" · ".join(parts)}</p>'


def categories(post: Summary, blog: str) -> str:
    """Links that open the page at `blog` on one category."""
    links = (
        f'<a class="quarto-category" href="{blog}#category={quote(name, "")}">{escape(name)}</a>'
        for name in post.categories
    )
    return f'<p class="post-categories">{" ".join(links)}</p>' if post.categories else ""
