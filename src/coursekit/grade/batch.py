"""Grades a batch of submissions, from the files named to the table of grades."""

import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from coursekit.grade import folder, notes, preparation, process, report, submissions, table
from coursekit.grade.answers import Reader
from coursekit.grade.assignment import find
from coursekit.grade.experiments import without_experiments
from coursekit.grade.marking import Run
from coursekit.grade.reading import KINDS
from coursekit.grade.report import Result
from coursekit.grade.worker import Setting
from coursekit.project.site import Site
from coursekit.util.errors import CourseError
from coursekit.util.programs import most_processes
from coursekit.util.text import first_few


def grade(
    site: Site,
    name: str,
    paths: list[Path],
    csv: Path | None,
    seconds: float | None,
    gigabytes: float,
    sandboxed: bool = True,
) -> None:
    """The steps for a class."""
    assignment = find(site, name)
    if not all(limit is None or 0 < limit < 1e6 for limit in (seconds, gigabytes)):
        raise CourseError("A limit on time or memory must be a number above 0.")
    limits = seconds or assignment.time_limit, gigabytes
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary)
        found, others = submissions.collect(paths, assignment, scratch)
        if csv:
            report.require_place(site, csv, "--csv")
            if csv.exists():
                table.read_any(csv)  # marks that cannot be kept are a reason to stop now
        results = [Result(submission) for submission in found]
        try:
            with preparation.prepared(
                site, assignment, paths, scratch, limits, sandboxed
            ) as setting:
                _mark_all(results, setting)
            if csv and assignment.questions:
                _read_all(results, Reader(assignment, site.macros))
        except KeyboardInterrupt:
            raise CourseError("Interrupted. No grades were written.") from None
        if csv:
            lines = [_headed(r.submission.name, note) for r in results for note in r.notes]
            lines += report.save(site, assignment, results, csv)
        else:
            lines = [report.feedback(assignment, result) for result in results]
    if others:
        lines.append(f"Not graded, and used by no submission: {first_few([*map(str, others)])}")
    print(report.printable("\n".join(lines)))


def mark(result: Result, setting: Setting) -> None:
    """The steps for one student."""
    submission, main = result.submission, result.submission.main
    if main.problem or not main.is_code:
        no_code = f"{main.path.name} came with no {', '.join(KINDS)} file."
        result.notes.append(main.problem or no_code)
        return
    placed = folder.layout(submission)
    files = {name: file.path for name, file in placed.items()}
    cells, on_modules = folder.with_modules(main, placed)
    needed = without_experiments(cells, main.assignment)
    run = Run(needed, files, main.unzipped, setting).finish()
    if len(needed) < len(cells) and any(notes.differences(submission, run)):
        run = Run(cells, files, main.unzipped, setting).finish()  # an experiment may be the cause
    result.marks, result.errors = run.marks, run.errors
    result.notes += notes.differences(submission, run)
    result.notes += notes.on_run(run)
    result.notes += [*on_modules, *notes.on_files(submission)]
    result.notes += notes.on_copying(submission)


def _mark_all(results: list[Result], setting: Setting) -> None:
    with tqdm(total=len(results), desc="Grading", unit="row", disable=len(results) == 1) as bar:
        pool = ThreadPoolExecutor(most_processes(setting.gigabytes))
        try:
            tasks = {pool.submit(mark, result, setting): result for result in results}
            for task in as_completed(tasks):
                try:
                    task.result()
                except Exception as error:  # one student's files must not cost the class its grades
                    tasks[task].notes.append(f"{table.NOT_GRADED} {error}")
                bar.update()
        finally:
            process.stopping.set()
            pool.shutdown(cancel_futures=True)


def _read_all(results: list[Result], reader: Reader) -> None:
    with ThreadPoolExecutor(most_processes(1)) as pool:
        works = pool.map(reader.read, [result.submission for result in results])
        for result, work in zip(results, works, strict=True):
            result.work = work
            result.notes += filter(None, [work.problem])


def _headed(name: str, note: str) -> str:
    return note if note.startswith(name) else f"{name}: {note}"
