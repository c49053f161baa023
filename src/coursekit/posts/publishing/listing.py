"""The list of posts on the blog page. browser/blog.js searches and filters it."""

from collections import Counter
from html import escape

from coursekit.posts.publishing import bylines
from coursekit.posts.publishing.summary import Summary

MOST_CATEGORIES = 20  # offered above the list; every category is on its posts


def listing(posts: list[Summary], blog: str, feed: str) -> str:
    names: dict[str, str] = {}
    counts = Counter(names.setdefault(c.lower(), c) for post in posts for c in post.categories)
    buttons = " ".join(
        f'<button type="button" aria-pressed="false" value="{escape(name)}">'
        f"{escape(name)} <span>{count}</span></button>"
        for name, count in counts.most_common(MOST_CATEGORIES)
    )
    cards = "\n".join(_card(post, blog) for post in posts)
    return f"""\
<div class="post-tools">
<input type="search" aria-label="Search the posts" placeholder="Search the posts">
<span role="status">{len(posts) or "No"} post{"" if len(posts) == 1 else "s"}</span>
<a href="{feed}">Feed</a>
</div>
<div class="post-categories" role="group" aria-label="Categories">{buttons}</div>
<ul class="post-cards">
{cards}
</ul>"""


def _card(post: Summary, blog: str) -> str:
    picture = f'<span aria-hidden="true">{escape(post.title[:1].upper())}</span>'
    if post.image:
        picture = f'<img src="{escape(post.image)}" alt="" role="presentation" loading="lazy">'
    return (
        f'<li data-page="{escape(post.href)}"><div class="post-thumbnail">{picture}</div><div>'
        f'<h2><a href="{escape(post.href)}">{bylines.with_maths(post.title)}</a></h2>'
        f"{bylines.byline(post)}<p>{bylines.with_maths(post.description)}</p>"
        f"{bylines.categories(post, blog)}</div></li>"
    )
