"""Time building the site, side by side with Quarto alone. Leave the machine otherwise idle.

python -m benchmarks.builds [stored] [preview] [first] [whole] [growth] [book]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.builds import copies, measure
from benchmarks.builds.copies import FROGS
from benchmarks.builds.measure import Cost, add_prose, command

HAND_IN = "---\ntitle: A new post\nauthor: Course staff\ndate: 2026-03-14\n---\n\nSome prose.\n"


def row(work: str, baseline: Cost, ours: Cost) -> None:
    print(f"| {work} | {baseline} | {ours} | {baseline.seconds / ours.seconds:.1f} |", flush=True)


def append(path: Path, text: str) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def stored(folder: Path) -> None:
    """Against plain `quarto render` with our engine, which renders every page whatever changed."""
    plain, site = copies.ours(folder / "plain"), copies.ours(folder / "course")
    baseline = command(plain, "quarto render")
    row("Every page from stored results", baseline, command(site, "course build"))
    row("Nothing changed", baseline, command(site, "course build"))
    add_prose(site / FROGS)
    row("A lecture's prose edited", baseline, command(site, "course build"))
    append(site / "warmups/eigenvalues.qmd", "\n```{python}\nprint(2 + 2)\n```\n")
    row("A warmup's code edited", baseline, command(site, "course build"))
    (hand_in := folder / "hand-in.qmd").write_text(HAND_IN)
    command(site, f"course post add {hand_in}")
    row("A post added", baseline, command(site, "course build"))


def preview(folder: Path) -> None:
    site = copies.ours(folder / "course")
    stock = copies.as_if_rendered(copies.stock(folder / "stock", site), site)
    baseline = measure.previews(stock, "quarto preview", FROGS)
    ours = measure.previews(site, "course preview", FROGS)
    row("A preview started, until it serves a lecture", baseline[0], ours[0])
    row("Its prose edited, until the browser shows it", baseline[1], ours[1])
    plain = copies.as_if_rendered(copies.ours(folder / "plain"), site)
    edit = measure.previews(plain, "quarto preview", FROGS)[1]
    row("The same edit, under plain `quarto preview`", baseline[1], edit)


def afresh(folder: Path, work: str, last_lecture: int | None) -> tuple[Cost, Path]:
    site = copies.ours(folder / "course", last_lecture)
    baseline = command(copies.stock(folder / "stock", site), "quarto render")
    shutil.rmtree(site / "_freeze")
    row(work, baseline, command(site, "course build"))
    return baseline, site


def first(folder: Path) -> None:
    baseline, site = afresh(folder, "The first course, executed afresh", last_lecture=12)
    append(site / "src/mlcourse/regression.py", "\nEDITED = True\n")
    row("The same, after `regression.py` is edited", baseline, command(site, "course build"))
    shutil.rmtree((plain := copies.ours(folder / "plain", 12)) / "_freeze")
    row("The first course afresh, by plain `quarto`", baseline, command(plain, "quarto render"))


def whole(folder: Path) -> None:
    afresh(folder, "The whole course, executed afresh", last_lecture=None)


def growth(folder: Path) -> None:
    print("\n| Small pages | Executed afresh | Nothing changed | One page edited |")
    print("|--:|--:|--:|--:|")
    for count in (100, 1000):
        site = copies.generated(folder / str(count), count)
        costs = [command(site, "course build") for _ in range(2)]
        add_prose(site / "page-0.qmd")
        costs.append(command(site, "course build"))
        print(f"| {count:,} | {' | '.join(map(str, costs))} |", flush=True)


def book(folder: Path) -> None:
    print("\n| Lectures | `course book` |\n|--:|--:|")
    for count in (3, 30, 300):
        site = copies.ours(folder / str(count), last_lecture=min(count, 30))
        copies.repeat_lectures(site, count // 30)
        print(f"| {count} | {command(site, 'course book')} |", flush=True)


PARTS = {part.__name__: part for part in (stored, preview, first, whole, growth, book)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= PARTS.keys():
        sys.exit(__doc__)
    print("| Work | Baseline | `course` | Times faster |\n|---|--:|--:|--:|")
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory(prefix="builds-") as scratch:
            PARTS[name](Path(scratch).resolve())
