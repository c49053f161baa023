"""The blog's Atom feed (RFC 4287), whose links may be relative if the site's address is unknown."""

import uuid

from lxml import etree
from lxml.builder import ElementMaker

from coursekit.posts.publishing.summary import Summary

ATOM = "http://www.w3.org/2005/Atom"
E = ElementMaker(namespace=ATOM, nsmap={None: ATOM})


def feed(posts: list[Summary], title: str, address: str, blog: str, name: str) -> bytes:
    """`posts` has the newest first. `address` is the site's, or empty."""

    def identity(path: str) -> str:
        return address + path if address else uuid.uuid5(uuid.NAMESPACE_URL, title + path).urn

    def time(day: str) -> str:
        return f"{day or '1970-01-01'}T12:00:00Z"  # the same day nearly everywhere

    entries = (
        E.entry(
            E.id(identity(post.href)),
            E.title(post.title),
            E.link(href=address + post.href),
            E.updated(time(post.date)),
            E.summary(post.description),
            *(E.author(E.name(author)) for author in post.authors),
            *(E.category(term=category) for category in post.categories),
        )
        for post in posts
    )
    root = E.feed(
        E.id(identity(blog)),
        E.title(title),
        E.author(E.name(title)),
        E.link(href=address + blog),
        E.link(href=address + name, rel="self"),
        E.updated(time(posts[0].date if posts else "")),
        *entries,
    )
    return etree.tostring(root, xml_declaration=True, encoding="utf-8", pretty_print=True)
