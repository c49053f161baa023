"""`course build`: execute what is out of date, render what has changed, and swap the site in."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock, Timeout

from coursekit.assets import browser_files
from coursekit.build import book_copy, manifest, post_render, quarto_render, side_by_side
from coursekit.build.manifest import Manifest
from coursekit.build.quarto_render import START_COST_IN_PAGES
from coursekit.execute import results, staleness
from coursekit.execute.page_queue import Execution
from coursekit.project import unpublished
from coursekit.project.site import Site
from coursekit.render import revision
from coursekit.term.prepare import prepare
from coursekit.util.errors import CourseError

MOST_ROUNDS = 8  # of pages that write what other pages read


def build(site: Site, fresh: bool, only: list[str] | None = None) -> None:
    """With `only`, update those pages in the built site and leave the rest."""
    if site.root not in site.output.resolve().parents:
        raise CourseError(
            "_quarto.yml: a build replaces `output-dir`, so it must be inside the site."
        )
    lock = site.lock("render")
    if not _is_free(lock):
        print("Waiting for another build of this site to end.", file=sys.stderr, flush=True)
    with lock:
        site = Site(site.root)  # read again, in case it changed during the wait
        prepare(site)  # or Quarto would use the last render's list of pages
        book_copy.drop_if_stale(site)  # here, since a render of one page hides what scripts print
        Build(site, fresh, only).run()


class Build:
    def __init__(self, site: Site, fresh: bool, only: list[str] | None) -> None:
        self.site, self.fresh, self.only = site, fresh, only
        self.names = only or site.executed_names
        self.published = unpublished.to_render(site, only) if only else site.page_names
        self.new = site.root / ".course" / "new-site"
        self.digests: dict[str, str] = {}
        self.failures: dict[str, CourseError] = {}

    def run(self) -> None:
        site = self.site
        scripts = str(site.quarto.get("project", {}).get("post-render"))
        has_post_render = "coursekit.finish" in scripts
        if has_post_render:
            browser_files.node_modules(site)  # now, so that a missing Node wastes no long build
        stale = [name for name in self.names if self._must_execute(name)]
        execution = Execution(site, stale, self.fresh)
        if self.failures:
            self._execute(execution)
        old, now = Manifest.stored(site), Manifest.now(site)
        from_scratch = self.fresh and not self.only
        built = old.pages if old and not (from_scratch or now.changes_every_page(site, old)) else {}
        shutil.rmtree(self.new, ignore_errors=True)
        if not self.only and START_COST_IN_PAGES * len(self._changed(built)) > len(self.published):
            self._render_all(execution, list(now.files))
        else:
            self._execute(execution)
            if site.output.is_dir():
                shutil.copytree(site.output, self.new)
            quarto_render.render_again(
                site, self.new, self.published if self.only else self._changed(built)
            )
            self.new.mkdir(exist_ok=True)
            if has_post_render:
                post_render.refresh(site, self.new)
        if stale:
            self._catch_up(list(execution.seconds))
        _swap(self.new, site.output)
        if built or not self.only:
            # A listing may show the pages that a partial build has changed.
            outdated = self._listings() if self.only else []
            now.pages = {n: d for n, d in (built | self.digests).items() if n not in outdated}
            now.store(site)
        if not self.only:
            results.prune(site)
        for line in execution.slowest():
            print(line)

    def _render_all(self, execution: Execution, files: list[str]) -> None:
        """One run of Quarto follows the pages as they execute. If none must, several share them."""
        if not execution.waiting and side_by_side.is_quicker(self.site, files):
            if side_by_side.render(self.site, self.new, files):
                return
            print("That failed in a copy of the site. Trying the site itself.", file=sys.stderr)
            shutil.rmtree(self.new, ignore_errors=True)
        with quarto_render.running(self.site, self.new) as render:
            self._execute(execution, on_failure=render.stop)
            render.wait()

    def _catch_up(self, executed: list[str]) -> None:
        """Execute and render again each page whose input a later page has written."""
        early = staleness.ran_too_early(self.site, executed)
        for _ in range(MOST_ROUNDS):
            late = staleness.changed_since_execution(self.site, self.names)
            if not (late or early):
                return
            before = dict(self.digests)
            copies = (name for name in self.names if name.startswith("revision/"))
            self._execute(Execution(self.site, sorted({*late, *early, *copies}), fresh=False))
            early = []
            quarto_render.render_again(self.site, self.new, self._changed(before))
        raise CourseError(
            "These pages keep changing one another's inputs, so the site was left as it was:\n"
            + "\n".join(f"{name}: {reason}" for name, reason in late.items())
        )

    def _must_execute(self, name: str) -> bool:
        """Whether the page is out of date. If it is not, record its digest."""
        try:
            page = self.site.page(name)
            for source in (page, *revision.computed_from(self.site, page)):
                if (self.fresh and source.steps) or staleness.why_stale(self.site, source):
                    return True
            self.digests[name] = manifest.digest_of_page(self.site, page)
        except CourseError as error:
            self.failures[name] = error
        return False

    def _changed(self, built: dict[str, str]) -> list[str]:
        changed = [n for n in self.published if self.digests.get(n, "stale") != built.get(n)]
        listings = self._listings() if changed else []
        return [name for name in changed if name not in listings] + listings

    def _listings(self) -> list[str]:
        return [name for name in self.site.page_names if manifest.lists_pages(self.site, name)]

    def _execute(self, execution: Execution, on_failure: Callable[[], None] | None = None) -> None:
        """Execute every waiting page, and then report all the failures together."""
        for name, failure in execution:
            try:
                if failure:
                    raise failure
                self.digests[name] = manifest.digest_of_page(self.site, self.site.page(name))
            except CourseError as error:
                self.failures[name] = error
                if on_failure:
                    on_failure()
        if self.failures:
            count = f"{len(self.failures)} of {len(self.names)} pages failed"
            messages = dict.fromkeys(map(str, self.failures.values()))
            raise CourseError("\n\n".join([*messages, f"{count}. The site was left as it was."]))


def _swap(new: Path, output: Path) -> None:
    old = new.with_name("old-site")
    shutil.rmtree(old, ignore_errors=True)
    output.mkdir(parents=True, exist_ok=True)
    try:
        output.rename(old)
        new.rename(output)
    finally:
        if not output.exists():
            old.rename(output)
    shutil.rmtree(old, ignore_errors=True)


def _is_free(lock: BaseFileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return True
    except Timeout:
        return False
