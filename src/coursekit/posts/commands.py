"""`course post add`, `check` and `remove`, and `course new`. Each imports only what it needs."""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Any

from coursekit.errors import CourseError
from coursekit.files import matching
from coursekit.posts.folders import POSTS, candidates, own_entries
from coursekit.site import Site
from coursekit.util.terminal import printable


def add(site: Site, args: argparse.Namespace) -> int:
    from coursekit.posts import shelf
    from coursekit.posts.batch import convert_each
    from coursekit.posts.convert import Overrides
    from coursekit.posts.dates import read_date
    from coursekit.posts.discover import discover

    if args.post and not args.replace:
        raise CourseError("--post names the post to replace, so it needs --replace.")
    given = Overrides(args.title, tuple(args.author or ()), read_date(args.date or ""), site.macros)
    refused = 0
    with tempfile.TemporaryDirectory() as scratch, shelf.opened(site) as posts:
        found = [one for path in _expanded(args.paths) for one in discover(path, Path(scratch))]
        if (args.title or args.post) and len(found) > 1:
            raise CourseError(
                f"--title and --post are for one hand-in, and there are {len(found)}."
            )
        if args.post:
            _require_imported(site, posts.name(args.post))
        for handin, converting in convert_each(found, given):
            try:
                new = converting.result()
                done, slug = posts.add(new, args.replace, args.post)
            except Exception as error:  # whatever is wrong with one hand-in, the rest go on
                expected = isinstance(error, CourseError | OSError)
                cause = error if expected else f"it could not be read ({error!r:.200})."
                _say(f"Refused {handin.label}: {cause}")
                refused += 1
                continue
            details = posts.posts[slug]
            by = f" by {', '.join(details.authors)}" if details.authors else ""
            about = f'"{details.title}"{by}, {details.date}'
            _say(f"{done}: {POSTS}/{slug}, {about}, from {handin.label}")
            unchanged = ["note: to change its title, author or date, use --replace"]
            for note in new.notes if done != "Already there" else unchanged * (not args.replace):
                _say(f"  {note}")
    if len(found) > 1:
        _say(f"{len(found) - refused} of {len(found)} hand-ins are posts.")
    _update_built_site(site)
    return int(bool(refused))


def check(site: Site, args: argparse.Namespace) -> int:
    from coursekit.posts.store import load
    from coursekit.posts.tokens import refuse_tokens

    paths = [p if os.path.lexists(p) else site.root / POSTS / p for p in args.paths]
    folders: list[Path] = []
    for path in paths or [site.root / POSTS]:
        folders += candidates(site) if path.resolve() == site.root / POSTS else [path.absolute()]
    unsafe = 0
    for folder in folders:
        try:
            if not os.path.lexists(folder):
                raise CourseError("there is no such folder.")
            refuse_tokens(load(folder).texts())
        except CourseError as error:
            _say(f"{os.path.relpath(folder)}: {error}")
            unsafe += 1
    _say(f"{len(folders) - unsafe} of {len(folders)} safe to merge.")
    return int(bool(unsafe))


def remove(site: Site, args: argparse.Namespace) -> int:
    from coursekit.posts import shelf

    with shelf.opened(site) as posts:
        for name in dict.fromkeys([posts.name(typed) for typed in args.names]):
            kept = posts.remove(name)
            _say(f"Removed {POSTS}/{name}. A copy is in {os.path.relpath(kept)}.")
    _update_built_site(Site(site.root))
    return 0


def new(args: argparse.Namespace) -> int:
    from coursekit.posts.blog import make_blog

    make_blog(args.folder, args.title, args.author)
    _say(f"Made a blog in {args.folder}. Go there and run `course preview`, then see README.md.")
    return 0


def _expanded(paths: list[Path]) -> list[Path]:
    """One that matches nothing stays, to be refused."""
    return [path for typed in dict.fromkeys(paths) for path in matching(typed) or [typed]]


def _require_imported(site: Site, name: str) -> None:
    if name in own_entries(site):
        raise CourseError(f"{POSTS}/{name} is one of the site's own pages, not an imported post.")


def _update_built_site(site: Site) -> None:
    """So that a running preview shows the change, and a removed post is gone at once."""
    from coursekit import preview
    from coursekit.posts.publish import publish
    from coursekit.record import Manifest

    with site.lock("render"):
        built = Manifest.stored(site)
        for output in filter(Path.is_dir, (site.root / preview.FOLDER, site.output)):
            publish(site, output)
        if built:  # the next build need not start again for this
            built.store(site)


def _say(text: str) -> None:
    """A file's name could hold codes for the terminal."""
    print(printable(text), flush=True)


def register(commands: Any) -> None:
    def command(under: Any, name: str, about: str, **defaults: Any) -> argparse.ArgumentParser:
        parser = under.add_parser(name, help=about, description=about)
        parser.set_defaults(**defaults)
        return parser

    post = command(commands, "post", "add, check or remove student posts")
    actions = post.add_subparsers(title="commands", metavar="COMMAND", required=True)

    parser = command(
        actions, "add", "import hand-ins as posts, running none of their code", run=add
    )
    about = "a notebook, .qmd, .md, folder or zip: one student's, or a class's"
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=about)
    parser.add_argument("--author", action="append", help="instead of the file's; may be repeated")
    parser.add_argument("--title", help="instead of the file's")
    parser.add_argument("--date", metavar="YYYY-MM-DD", help="instead of the file's")
    about = "let a revision replace its post, at the same address"
    parser.add_argument("--replace", action="store_true", help=about)
    parser.add_argument("--post", metavar="NAME", help="with --replace, the post to replace")

    parser = command(actions, "check", "say whether posts are safe to merge", run=check)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FOLDER", help="only these")

    parser = command(actions, "remove", "take posts out of the site, search and feed", run=remove)
    parser.add_argument("names", nargs="+", metavar="NAME", help="a folder in posts/")

    parser = command(commands, "new", "start your own blog, with the course's look", run=new)
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--title", default="My machine learning blog")
    parser.add_argument("--author", default="", help="your name, for the first posts")
