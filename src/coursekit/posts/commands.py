"""`course post add`, `check` and `remove`. Each prints its report and returns the exit status."""

import argparse
import os
import tempfile
from pathlib import Path

from coursekit.posts.intake.discover import discover
from coursekit.posts.intake.post_date import read_date
from coursekit.posts.sanitizing.tokens import refuse_tokens
from coursekit.posts.storage.collection import Collection
from coursekit.posts.storage.post import load
from coursekit.project.post_folders import POSTS, candidates, rendered_entries
from coursekit.project.site import Site
from coursekit.util.errors import CourseError
from coursekit.util.files import matching
from coursekit.util.terminal import printable


def add(site: Site, args: argparse.Namespace) -> int:
    from coursekit.posts.conversion.convert import Settings, convert_each  # slow to import

    if args.post and not args.replace:
        raise CourseError("--post names the post to replace, so it needs --replace.")
    given = Settings(args.title, tuple(args.author or ()), read_date(args.date or ""), site.macros)
    # A pattern that matches nothing stays, to be refused.
    paths = [path for typed in dict.fromkeys(args.paths) for path in matching(typed) or [typed]]
    refused = 0
    with tempfile.TemporaryDirectory() as scratch, site.lock("post-folders"):
        posts = Collection(site)
        found = [one for path in paths for one in discover(path, Path(scratch))]
        if (args.title or args.post) and len(found) > 1:
            raise CourseError(f"--title and --post are for one hand-in, not {len(found)}.")
        if args.post and (name := posts.name(args.post)) in rendered_entries(site):
            raise CourseError(f"{POSTS}/{name} is a page of the site, not an imported post.")
        for handin, converting in convert_each(found, given):
            try:
                new = converting.result()
                done, slug = posts.add(new.post, new.dated, args.replace, args.post)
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
            if done != "Already there":
                for note in new.notes:
                    _say(f"  {note}")
            elif not args.replace:
                _say("  note: to change its title, author or date, use --replace")
    if len(found) > 1:
        _say(f"{len(found) - refused} of {len(found)} hand-ins are posts.")
    return 1 if refused else 0


def check(site: Site, args: argparse.Namespace) -> int:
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
    return 1 if unsafe else 0


def remove(site: Site, args: argparse.Namespace) -> int:
    with site.lock("post-folders"):
        posts = Collection(site)
        for name in dict.fromkeys([posts.name(typed) for typed in args.names]):
            kept = posts.remove(name)
            _say(f"Removed {POSTS}/{name}. A copy is in {os.path.relpath(kept)}.")
    return 0


def _say(text: str) -> None:
    """Print a line without the terminal codes that a file's name could hold."""
    print(printable(text), flush=True)
